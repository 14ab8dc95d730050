-- How the prediction held against the wire
--
-- Of the servers that were probed. The first three counts are of tools; same, different and unknown are of the four
-- hints of the tools on both sides.
SELECT server, count(DISTINCT tool) FILTER (WHERE observed IS NOT NULL) AS observed_tools,
  count(DISTINCT tool) FILTER (WHERE outcome = 'not predicted') AS not_predicted,
  count(DISTINCT tool) FILTER (WHERE outcome = 'not listed') AS not_listed,
  sum(outcome = 'same') AS same, sum(outcome = 'different') AS different, sum(outcome = 'unknown') AS unknown
FROM observed WHERE run_id = :run GROUP BY server ORDER BY server;
