-- Four ways to count the servers that set a hint
--
-- Of the servers that were read. The two searches look in source, without tests, docs and vendored code. The other
-- two come from the evaluator, and count no unresolved server.
WITH counted AS (
  SELECT count(*) AS servers, sum(exact_mention_files > 0) AS exact, sum(mentions_hints) AS loose,
    sum(declares = 'yes') AS declared, sum(advertises_hints) AS advertised
  FROM servers WHERE run_id = :run
), methods (position, method) AS (
  VALUES (1, 'Text search, exact spelling'), (2, 'Text search, any spelling'), (3, 'Written by the author'), (4, 'Received by a client')
)
SELECT method, servers,
  coalesce(CASE position WHEN 1 THEN exact WHEN 2 THEN loose WHEN 3 THEN declared ELSE advertised END, 0) AS with_hints
FROM methods, counted ORDER BY position;
