-- Servers that declare hints, before and after audit
--
-- Of the servers that were read. reviewed takes an auditor's answer where there is one, and the automatic answer
-- elsewhere.
WITH answers AS MATERIALIZED (
  SELECT server, max(verdict) AS verdict FROM audits WHERE run_id = :run AND kind = 'declares_hints' GROUP BY server
)
SELECT iif(total, 'total', "group") AS "group", count(*) AS servers, sum(declares = 'yes') AS automatic,
  count(verdict) AS audited, sum(coalesce(verdict, declares) = 'yes') AS reviewed
FROM servers JOIN "groups" USING (run_id, "group") LEFT JOIN answers USING (server) CROSS JOIN (SELECT 0 AS total UNION ALL SELECT 1)
WHERE run_id = :run
GROUP BY iif(total, NULL, position) ORDER BY total, position;
