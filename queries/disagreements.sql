-- Where text search and the evaluator disagree
--
-- Of the servers that were read, those where a search of the source for the hints' names gives another answer than
-- the evaluator does for what is declared or for what is advertised. The place is the first sign of the cause.
WITH differing AS MATERIALIZED (
  SELECT "group", server, scan_id, inventory, mentions_hints, declares, advertises_hints, CASE
    WHEN declares = 'yes' AND NOT advertises_hints AND dropped_tools > 0 THEN 'dropped'
    WHEN declares = 'yes' AND NOT mentions_hints THEN 'unspelled'
    WHEN declares = 'yes' THEN 'values'
    WHEN advertises_hints THEN 'injected'
    WHEN EXISTS (SELECT 1 FROM raw_misspelt m WHERE m.scan_id = servers.scan_id) THEN 'misspelt'
    WHEN declares = 'no' THEN 'unused'
    ELSE 'unresolved'
  END AS cause
  FROM servers
  WHERE run_id = :run AND (mentions_hints != (declares = 'yes') OR mentions_hints != advertises_hints)
)
SELECT "group", server, iif(mentions_hints, 'yes', 'no') AS text_search, declares, iif(advertises_hints, 'yes', 'no') AS advertises,
  CASE cause
    WHEN 'dropped' THEN 'hints are declared, and lost before they reach the client'
    WHEN 'unspelled' THEN 'hints are set without their names appearing in the server''s own source'
    WHEN 'values' THEN 'hints are declared, but what is sent could not be worked out'
    WHEN 'injected' THEN 'the SDK sends hints that the author never wrote'
    WHEN 'misspelt' THEN 'the keys are spelled in a way that the SDK does not send'
    WHEN 'unused' THEN 'the source mentions hints, but no tool sets one'
    ELSE 'the source mentions hints, and the tools were not resolved (inventory: ' || inventory || ')'
  END AS reason,
  CASE
    WHEN cause = 'misspelt' THEN (SELECT file || ':' || line FROM raw_misspelt WHERE scan_id = d.scan_id ORDER BY tool_position, position)
    WHEN cause IN ('unused', 'unresolved') THEN
      (SELECT file || ':' || line FROM raw_hint_mentions WHERE scan_id = d.scan_id AND class = 'source' ORDER BY position)
    ELSE (
      SELECT file || ':' || line FROM raw_evidence WHERE scan_id = d.scan_id
      ORDER BY role NOT IN ('dropped', 'dropped_by_sdk'), role NOT IN ('written', 'injected'), tool_position, hint, step
    )
  END AS place
FROM differing d ORDER BY "group", server;
