-- Hints that are declared and never sent
--
-- One row for each place where a tool's hint is lost, by the project's code or by its SDK.
SELECT server, tool, hint, role, file, line
FROM evidence WHERE run_id = :run AND role IN ('dropped', 'dropped_by_sdk')
  AND server IN (SELECT server FROM servers WHERE run_id = :run AND dropped_tools > 0)
ORDER BY server, tool, tool_position, hint, step;
