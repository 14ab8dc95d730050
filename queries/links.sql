-- Links that resolve
--
-- Of the sampled servers. A link resolves if its repository and folder exist at the pin, also after a rename. It is
-- unknown if it leads outside GitHub, or the source could not be obtained.
SELECT iif(total, 'total', "group") AS "group",
  count(*) AS sampled, sum(link_resolves IS 1) AS resolves, sum(link_resolves IS 1 AND moved_to != '') AS renamed,
  sum(link_resolves IS 0) AS broken, sum(link_resolves IS NULL) AS unknown
FROM sample JOIN "groups" USING (run_id, "group") CROSS JOIN (SELECT 0 AS total UNION ALL SELECT 1)
WHERE run_id = :run
GROUP BY iif(total, NULL, position) ORDER BY total, position;
