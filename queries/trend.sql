-- Adoption over time
--
-- Of the servers that were read on each date, with the columns of adoption. It takes the finished runs of the same
-- rule up to this one's date, and for a date with several the one that finished last. The sample may differ between
-- dates.
WITH chosen AS MATERIALIZED (
  SELECT r.run_id, r.date, r.extractor,
    row_number() OVER (PARTITION BY r.date ORDER BY r.run_id = :run DESC, r.finished_at DESC) AS rank
  FROM raw_runs r JOIN raw_runs this ON this.run_id = :run
  WHERE r.rule = this.rule AND r.date <= this.date AND r.digest IS NOT NULL
)
SELECT date,
  count(*) AS servers, sum(mentions_hints) AS mention_hints, sum(declares = 'yes') AS declare_hints,
  sum(declares = 'no') AS declare_none, sum(declares = 'unknown') AS unresolved, sum(advertises_hints) AS advertise_hints,
  sum(provisional) AS provisional, extractor
FROM chosen CROSS JOIN main.servers USING (run_id)
WHERE rank = 1 GROUP BY date ORDER BY date;
