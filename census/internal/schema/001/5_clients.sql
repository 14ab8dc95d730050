-- How clients read the hints. A later reading is a new migration that changes these rows.

CREATE TABLE clients ( -- A client whose approval rule was read in its source, beside the two lawful extremes.
  client   TEXT PRIMARY KEY, -- The client.
  position INTEGER NOT NULL, -- The row's place in its list, from 1.
  mode     TEXT NOT NULL, -- The setting in which the rule applies.
  rule     TEXT NOT NULL, -- The rule in words.
  source   TEXT NOT NULL, -- The repository and file that were read.
  "commit" TEXT NOT NULL, -- The commit that was read.
  as_of    TEXT NOT NULL -- When this row was written, as YYYY-MM-DD.
) STRICT, WITHOUT ROWID;
INSERT INTO clients VALUES
  ('strict', 1, '', 'applies the defaults: asks unless read-only, or destructive is false',
    'modelcontextprotocol/modelcontextprotocol schema/2026-07-28/schema.ts', 'b0f60ba', '2026-12-25'),
  ('lenient', 2, '', 'asks only when destructive is true and the tool is not read-only',
    '', '', '2026-12-25'),
  ('VS Code', 3, 'default', 'asks unless read-only',
    'microsoft/vscode src/vs/workbench/contrib/mcp/common/mcpLanguageModelToolContribution.ts', '027907c', '2026-12-25'),
  ('Codex', 4, 'default', 'asks when destructive is true; else allows if read-only, or if destructive and open-world are both false; else asks',
    'openai/codex codex-rs/core/src/mcp_tool_call.rs', '002500f', '2026-12-25'),
  ('Gemini CLI', 5, 'plan', 'asks if read-only; denies any other tool',
    'google-gemini/gemini-cli packages/core/src/policy/policies/plan.toml', '5411f11', '2026-12-25'),
  ('Goose', 6, 'smart approve', 'allows if read-only; leaves an unmarked tool to a model',
    'aaif-goose/goose crates/goose/src/permission/permission_inspector.rs', '2c8e1f1', '2026-12-25');

CREATE TABLE client_rules ( -- One line of a client's rule. The first that matches a tool decides, and null matches anything.
  client      TEXT NOT NULL REFERENCES clients, -- The client.
  position    INTEGER NOT NULL, -- The row's place in its list, from 1.
  read_only   TEXT, -- The readOnlyHint that it matches.
  destructive TEXT, -- The destructiveHint that it matches.
  open_world  TEXT, -- The openWorldHint that it matches.
  action      TEXT NOT NULL, -- What the client does: allows, asks, denies, or judges (a model or another setting decides).
  PRIMARY KEY (client, position)
) STRICT, WITHOUT ROWID;
INSERT INTO client_rules VALUES
  ('strict',     1, 'true', NULL,    NULL,    'allows'),
  ('strict',     2, NULL,   'false', NULL,    'allows'),
  ('strict',     3, NULL,   NULL,    NULL,    'asks'),
  ('lenient',    1, 'true', NULL,    NULL,    'allows'),
  ('lenient',    2, NULL,   'true',  NULL,    'asks'),
  ('lenient',    3, NULL,   NULL,    NULL,    'allows'),
  ('VS Code',    1, 'true', NULL,    NULL,    'allows'),
  ('VS Code',    2, NULL,   NULL,    NULL,    'asks'),
  ('Codex',      1, NULL,   'true',  NULL,    'asks'),
  ('Codex',      2, 'true', NULL,    NULL,    'allows'),
  ('Codex',      3, NULL,   'false', 'false', 'allows'),
  ('Codex',      4, NULL,   NULL,    NULL,    'asks'),
  ('Gemini CLI', 1, 'true', NULL,    NULL,    'asks'),
  ('Gemini CLI', 2, NULL,   NULL,    NULL,    'denies'),
  ('Goose',      1, 'true', NULL,    NULL,    'allows'),
  ('Goose',      2, NULL,   NULL,    NULL,    'judges');

CREATE VIEW client_decisions AS -- What a client does with each combination of advertised hints.
-- An unknown hint stands for each of the three known states, and the action is known if they all agree.
WITH states (seen, meant) AS (
  VALUES ('true', 'true'), ('false', 'false'), ('unset', 'unset'), ('unknown', 'true'), ('unknown', 'false'), ('unknown', 'unset')
), cases AS (
  SELECT c.client, r.seen AS read_only, d.seen AS destructive, o.seen AS open_world, (
    SELECT action FROM client_rules
    WHERE client = c.client AND coalesce(read_only = r.meant, 1)
      AND coalesce(destructive = d.meant, 1) AND coalesce(open_world = o.meant, 1)
    ORDER BY position LIMIT 1
  ) AS action
  FROM clients c, states r, states d, states o
)
SELECT
  client,
  read_only, -- The advertised readOnlyHint.
  destructive, -- The advertised destructiveHint.
  open_world, -- The advertised openWorldHint.
  iif(min(action) = max(action), min(action), 'unknown') AS action -- allows, asks, denies, judges or unknown.
FROM cases
GROUP BY client, read_only, destructive, open_world;

CREATE VIEW client_readings AS -- What one client does with one tool.
SELECT t.run_id, t.server, t.tool, t.program, t.effect, t.mutating, d.client, d.action
FROM tools t JOIN client_decisions d USING (read_only, destructive, open_world);
