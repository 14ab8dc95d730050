-- Resolved servers that can change something, and do not say so
--
-- Of the resolved servers; the rest are left out. with_mutating has a tool that writes, deletes, sends or executes,
-- judged by name and description. Of those, annotate_nothing has no hint by the author on any tool, mutating_bare
-- none on any mutating tool, and some_bare none on at least one.
SELECT iif(total, 'total', "group") AS "group",
  count(*) AS servers, sum(resolved) AS resolved, sum(resolved AND mutating_tools > 0) AS with_mutating,
  sum(resolved AND mutating_tools > 0 AND declares = 'no') AS annotate_nothing,
  sum(resolved AND mutating_tools > 0 AND bare_mutating_tools = mutating_tools) AS mutating_bare,
  sum(resolved AND bare_mutating_tools > 0) AS some_bare
FROM servers JOIN "groups" USING (run_id, "group") CROSS JOIN (SELECT 0 AS total UNION ALL SELECT 1)
WHERE run_id = :run
GROUP BY iif(total, NULL, position) ORDER BY total, position;
