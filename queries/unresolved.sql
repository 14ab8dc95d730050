-- Why servers are not resolved
--
-- Of the servers that were read, those whose inventory is not complete or whose hints are not all known, with the
-- first thing that stopped the evaluator.
SELECT "group", server, inventory, tools, unknown_tools, declares, r.code, r.detail, r.file, r.line
FROM servers s LEFT JOIN raw_reasons r ON r.scan_id = s.scan_id AND r.position = 1
WHERE run_id = :run AND NOT resolved ORDER BY "group", server;
