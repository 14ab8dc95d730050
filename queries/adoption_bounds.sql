-- How far the share that declares hints could be off
--
-- Of the servers that were read. The lower bound counts no unresolved server as declaring hints, and the upper bound
-- counts them all. A random slice also gets a 95% Wilson interval, from below the lower bound to above the upper
-- one.
WITH counted AS (
  SELECT iif(total, 'total', "group") AS label, total, position, count(*) AS n,
    sum(declares = 'yes') AS low, sum(declares != 'no') AS high,
    iif(min(position) = max(position) OR min(slice) = 'all' AND max(slice) = 'all', min(slice), 'mixed') AS design
  FROM servers JOIN "groups" USING (run_id, "group") CROSS JOIN (SELECT 0 AS total UNION ALL SELECT 1)
  WHERE run_id = :run GROUP BY iif(total, NULL, position)
)
SELECT label AS "group", n AS servers, low AS lower, high AS upper,
  round(100.0 * low / n, 1) AS lower_pct, round(100.0 * high / n, 1) AS upper_pct,
  iif(design = 'random', round(100 * max(0, low + 1.9208 - 1.96 * sqrt(1.0 * low * (n - low) / n + 0.9604)) / (n + 3.8416), 1), NULL) AS wilson_low_pct,
  iif(design = 'random', round(100 * (high + 1.9208 + 1.96 * sqrt(1.0 * high * (n - high) / n + 0.9604)) / (n + 3.8416), 1), NULL) AS wilson_high_pct,
  CASE design
    WHEN 'random' THEN '95% Wilson interval of a random sample'
    WHEN 'all' THEN 'none: the whole frame was counted'
    WHEN 'alphabetical' THEN 'none: an alphabetical slice is not a random sample'
    ELSE 'none: the groups together are not one random sample'
  END AS interval
FROM counted ORDER BY total, position;
