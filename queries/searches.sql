-- The rule's own text searches
--
-- Of the servers that were read, those with a hit in source, in docs, and in any file, tests and vendored code
-- included.
SELECT search, terms, (SELECT servers FROM runs WHERE run_id = :run) AS servers,
  count(DISTINCT server) FILTER (WHERE class = 'source') AS in_source, count(DISTINCT server) FILTER (WHERE class = 'docs') AS in_docs,
  count(DISTINCT server) AS anywhere, coalesce(sum(count), 0) AS mentions
FROM raw_searches r LEFT JOIN mentions m ON m.run_id = :run AND m.term = r.search
WHERE r.run_id = :run GROUP BY search ORDER BY search;
