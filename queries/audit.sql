-- The run's own error rate
--
-- Of the servers that were drawn from this run for an audit, negatives included. An automatic answer of unknown is
-- not an error, and is counted apart. The last row counts servers with any wrong answer. The interval is 95% Wilson.
WITH answers AS MATERIALIZED (
  SELECT server, kind, automatic = 'unknown' AS open, automatic = 'yes' AND verdict = 'no' AS extra, automatic = 'no' AND verdict = 'yes' AS missed
  FROM audits WHERE run_id = :run AND audit = (SELECT rule || '@' || date FROM raw_runs WHERE run_id = :run)
), cases AS (
  SELECT 0 AS last, kind, open, extra, missed FROM answers
  UNION ALL
  SELECT 1, 'any', min(open), max(extra), max(missed) FROM answers GROUP BY server
), counted AS (
  SELECT last, kind, sum(NOT open) AS n, sum(open) AS unknown, sum(extra) AS extra, sum(missed) AS missed, sum(extra OR missed) AS k
  FROM cases GROUP BY kind
)
SELECT kind AS question, n AS servers, unknown, extra AS false_positives, missed AS false_negatives, k AS errors,
  round(100.0 * k / n, 1) AS error_pct,
  round(100 * max(0, k + 1.9208 - 1.96 * sqrt(1.0 * k * (n - k) / n + 0.9604)) / (n + 3.8416), 1) AS wilson_low_pct,
  round(100 * (k + 1.9208 + 1.96 * sqrt(1.0 * k * (n - k) / n + 0.9604)) / (n + 3.8416), 1) AS wilson_high_pct
FROM counted ORDER BY last, kind;
