-- The list of servers on the report's page
--
-- One row for each sampled server, read or not. tool_names is what the page's search looks through.
SELECT m.server, m.name, m."group", m.meaning, m.repo, m.path, m."commit", m.provisional,
  s.language, s.sdk, s.inventory, s.declares, s.tools, s.mutating_tools, s.declaring_tools, s.mention_files,
  (SELECT group_concat(tool, ' ' ORDER BY position) FROM raw_tools WHERE scan_id = s.scan_id) AS tool_names
FROM sample m LEFT JOIN servers s ON s.run_id = :run AND s.server = m.server
WHERE m.run_id = :run ORDER BY m.server;
