-- What each client would do with these tools
--
-- Of the tools that were found, by their advertised hints; tools of unknown effect are left out. A safe tool only
-- reads, and is gated if the client asks or denies. A dangerous one writes, deletes, sends or executes, and is let
-- through if the client allows it unasked. undecided has an unknown hint, or is left to a model.
WITH kinds AS MATERIALIZED (
  SELECT read_only, destructive, open_world, sum(tools * (effect = 'read')) AS reads, sum(tools * mutating) AS mutates,
    sum(tools * (effect = 'delete')) AS deletes
  FROM profiles WHERE run_id = :run GROUP BY read_only, destructive, open_world
)
SELECT client, mode, sum(reads) AS safe_tools, sum(reads * (action IN ('asks', 'denies'))) AS safe_gated,
  sum(mutates) AS dangerous_tools, sum(mutates * (action = 'allows')) AS dangerous_let_through,
  sum(deletes) AS delete_tools, sum(deletes * (action = 'allows')) AS delete_let_through,
  sum((reads + mutates) * (action IN ('unknown', 'judges'))) AS undecided
FROM kinds JOIN client_decisions USING (read_only, destructive, open_world) JOIN clients USING (client)
GROUP BY position ORDER BY position;
