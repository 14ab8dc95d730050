-- Servers that annotate none, some or all of their tools
--
-- Of the servers that were read, counting what the author wrote. some_or_all has hints on every tool that was
-- resolved, but not every tool was.
SELECT iif(total, 'total', "group") AS "group",
  count(*) AS servers, sum(coverage = 'none') AS "none", sum(coverage = 'some') AS some, sum(coverage = 'all') AS "all",
  sum(coverage = 'some or all') AS some_or_all, sum(coverage = 'unknown') AS unknown
FROM servers JOIN "groups" USING (run_id, "group") CROSS JOIN (SELECT 0 AS total UNION ALL SELECT 1)
WHERE run_id = :run
GROUP BY iif(total, NULL, position) ORDER BY total, position;
