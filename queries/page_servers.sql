-- The list of servers on the report's page
--
-- One row for each sampled server, read or not. tool_names is what the page's search looks through.
SELECT server, name, "group", NULL AS meaning, repo, path, "commit", provisional,
  language, sdk, inventory, declares, tools, mutating_tools, declaring_tools, mention_files,
  (SELECT group_concat(tool, ' ' ORDER BY position) FROM raw_tools WHERE scan_id = s.scan_id) AS tool_names
FROM servers s WHERE run_id = :run
UNION ALL
SELECT server, name, "group", meaning, repo, path, "commit", provisional, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
FROM sample WHERE run_id = :run AND status != 'read'
ORDER BY server;
