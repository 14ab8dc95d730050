-- Each client's answer to safe and to dangerous tools
--
-- Of the tools that were found; those of unknown effect are left out. A safe tool only reads, and a dangerous one
-- writes, deletes, sends or executes. held_back, run_unasked and undecided add up to tools. A case is undecided if a
-- hint is unknown, or if the client leaves it to a model.
WITH kinds AS MATERIALIZED (
  SELECT iif(mutating, 'dangerous', 'safe') AS kind, read_only, destructive, open_world, sum(tools) AS n
  FROM profiles WHERE run_id = :run AND effect != 'unknown' GROUP BY 1, 2, 3, 4
)
SELECT kind, client || iif(mode IN ('', 'default'), '', ' (' || mode || ')') AS client, sum(n) AS tools,
  sum(n * (action IN ('asks', 'denies'))) AS held_back, sum(n * (action = 'allows')) AS run_unasked,
  sum(n * (action IN ('unknown', 'judges'))) AS undecided
FROM kinds JOIN client_decisions USING (read_only, destructive, open_world) JOIN clients USING (client)
GROUP BY kind, position ORDER BY kind DESC, position;
