-- The tools
--
-- One row for each tool that was found, with the hints that a client would receive. The parameter server keeps those
-- whose key holds that text.
SELECT server, tool, effect, read_only, destructive, idempotent, open_world, declares, file, line
FROM tools WHERE run_id = :run AND instr(lower(server), lower(:server)) ORDER BY server, tool, tool_position;
