-- Each hint: what is sent, and who set it
--
-- Of the tools that were found. true, false, unknown, unset and not_needed add up to tools: not_needed is unset on a
-- read-only tool, where the hint means nothing, so it is no gap. The last four columns give the origins.
WITH kinds AS MATERIALIZED (
  SELECT read_only, destructive, idempotent, open_world, origin_read_only, origin_destructive, origin_idempotent, origin_open_world,
    sum(tools) AS n
  FROM profiles WHERE run_id = :run GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
), cells (position, hint, value, origin, moot, n) AS (
  SELECT 1, 'readOnlyHint', read_only, origin_read_only, 0, n FROM kinds
  UNION ALL SELECT 2, 'destructiveHint', destructive, origin_destructive, read_only = 'true', n FROM kinds
  UNION ALL SELECT 3, 'idempotentHint', idempotent, origin_idempotent, read_only = 'true', n FROM kinds
  UNION ALL SELECT 4, 'openWorldHint', open_world, origin_open_world, 0, n FROM kinds
)
SELECT hint, sum(n) AS tools, sum(n * (value = 'true')) AS "true", sum(n * (value = 'false')) AS "false",
  sum(n * (value = 'unknown')) AS unknown, sum(n * (value = 'unset' AND NOT moot)) AS unset, sum(n * (value = 'unset' AND moot)) AS not_needed,
  sum(n * (origin = 'author')) AS author, sum(n * (origin = 'preset')) AS preset,
  sum(n * (origin = 'sdk_default')) AS sdk_default, sum(n * (origin = 'dropped')) AS dropped
FROM cells GROUP BY position ORDER BY position;
