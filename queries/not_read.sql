-- Sampled servers that were not read
--
-- These are outside every denominator but that of the sample itself.
SELECT "group", server, status, meaning, hole
FROM sample WHERE run_id = :run AND status != 'read' ORDER BY "group", server;
