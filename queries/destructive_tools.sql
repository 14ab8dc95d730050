-- Tools that are marked destructive
--
-- Of the tools that were found, those whose author set destructiveHint to true, and what a client would receive. The
-- parameter server keeps those whose key holds that text.
SELECT server, tool, effect, destructive AS advertised, origin_destructive AS origin, file, line
FROM tools WHERE run_id = :run AND declared_destructive = 'true' AND instr(lower(server), lower(:server)) ORDER BY server, tool, tool_position;
