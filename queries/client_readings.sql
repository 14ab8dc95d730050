-- Each tool as clients read it
--
-- One row for each tool that was found: its hints under the specification's defaults, and what each client does. The
-- parameter server keeps those whose key holds that text.
WITH actions AS MATERIALIZED (
  SELECT read_only, destructive, open_world,
    max(iif(client = 'VS Code', action, '')) AS vs_code, max(iif(client = 'Codex', action, '')) AS codex,
    max(iif(client = 'Gemini CLI', action, '')) AS gemini_cli, max(iif(client = 'Goose', action, '')) AS goose
  FROM client_decisions GROUP BY read_only, destructive, open_world
)
SELECT server, tool, effect, effective_read_only, effective_destructive, effective_idempotent, effective_open_world,
  strict_client, lenient_client, vs_code, codex, gemini_cli, goose
FROM tools JOIN actions USING (read_only, destructive, open_world)
WHERE run_id = :run AND instr(lower(server), lower(:server)) ORDER BY server, tool, tool_position;
