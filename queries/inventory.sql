-- How much of each tool list is known
--
-- Of the servers that were read. The five kinds add up to servers. resolved is complete, with at least one tool, and
-- with no tool of which it is unknown whether it declares a hint.
SELECT iif(total, 'total', "group") AS "group",
  count(*) AS servers, sum(inventory = 'complete') AS complete, sum(inventory = 'partial') AS partial, sum(inventory = 'dynamic') AS dynamic,
  sum(inventory = 'unsupported') AS unsupported, sum(inventory = 'none') AS no_source, sum(resolved) AS resolved
FROM servers JOIN "groups" USING (run_id, "group") CROSS JOIN (SELECT 0 AS total UNION ALL SELECT 1)
WHERE run_id = :run
GROUP BY iif(total, NULL, position) ORDER BY total, position;
