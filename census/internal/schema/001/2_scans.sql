-- What the extractor found. A scan is stored once, and shared by every run and server that reads the same source.

CREATE TABLE raw_scans ( -- One reading of one folder of one tree.
  scan_id   INTEGER PRIMARY KEY, -- The scan's number in this database.
  extractor TEXT NOT NULL, -- The extractor version that read the source.
  digest    TEXT NOT NULL, -- A hash of the scan's facts.
  inventory TEXT NOT NULL, -- How much of the tool list is known: complete, partial, dynamic, unsupported or none.
  language  TEXT NOT NULL, -- The language of most tools, else of most source.
  readme    TEXT NOT NULL -- The README that was read; empty if there is none.
) STRICT;

CREATE TABLE raw_scan_keys ( -- The cache of scans.
  key     BLOB PRIMARY KEY, -- A hash of the content or the commit, the folder, the extractor version and the searches.
  scan_id INTEGER NOT NULL REFERENCES raw_scans -- The scan.
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_sdks ( -- An MCP library that a server uses.
  scan_id  INTEGER NOT NULL, -- The scan.
  position INTEGER NOT NULL, -- The row's place in its list, from 1.
  sdk      TEXT NOT NULL, -- The MCP library.
  version  TEXT NOT NULL, -- The version that the manifests select; empty if they state none.
  manifest TEXT NOT NULL, -- The file that gave the version.
  PRIMARY KEY (scan_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_reasons ( -- Something that stopped the evaluator.
  scan_id  INTEGER NOT NULL, -- The scan.
  position INTEGER NOT NULL, -- The row's place in its list, from 1.
  code     TEXT NOT NULL, -- The kind of obstacle.
  detail   TEXT NOT NULL, -- The obstacle in words.
  file     TEXT NOT NULL, -- The file, from the root of the repository.
  line     INTEGER NOT NULL, -- The line, from 1; 0 for the whole file.
  PRIMARY KEY (scan_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_tools ( -- A predicted entry of tools/list.
  scan_id                INTEGER NOT NULL, -- The scan.
  position               INTEGER NOT NULL, -- The row's place in its list, from 1.
  effect                 TEXT NOT NULL, -- What its name and description say it does: read, write, delete, send, execute or unknown.
  read_only              TEXT NOT NULL, -- The readOnlyHint that a client would receive: true, false, unset or unknown.
  destructive            TEXT NOT NULL, -- The destructiveHint that a client would receive.
  idempotent             TEXT NOT NULL, -- The idempotentHint that a client would receive.
  open_world             TEXT NOT NULL, -- The openWorldHint that a client would receive.
  declared_read_only     TEXT NOT NULL, -- The readOnlyHint that the author wrote: true, false, unset or unknown.
  declared_destructive   TEXT NOT NULL, -- The destructiveHint that the author wrote.
  declared_idempotent    TEXT NOT NULL, -- The idempotentHint that the author wrote.
  declared_open_world    TEXT NOT NULL, -- The openWorldHint that the author wrote.
  origin_read_only       TEXT NOT NULL, -- Where readOnlyHint comes from: author, preset, sdk_default, dropped, or empty.
  origin_destructive     TEXT NOT NULL, -- Where destructiveHint comes from.
  origin_idempotent      TEXT NOT NULL, -- Where idempotentHint comes from.
  origin_open_world      TEXT NOT NULL, -- Where openWorldHint comes from.
  tool                   TEXT NOT NULL, -- The tool's name.
  name_resolved          INTEGER NOT NULL, -- 0 if the name is a stand-in, such as that of the tool's class.
  program                TEXT NOT NULL, -- The folder of the package that registers it.
  language               TEXT NOT NULL, -- The language that it is written in.
  sdk                    TEXT NOT NULL, -- The MCP library.
  file                   TEXT NOT NULL, -- The file, from the root of the repository.
  line                   INTEGER NOT NULL, -- The line, from 1; 0 for the whole file.
  conditional            INTEGER NOT NULL, -- 1 if it is listed only under some condition.
  assumed                INTEGER NOT NULL, -- 1 if its definition could not be followed to a registration.
  effect_reason          TEXT NOT NULL, -- The rule that gave the effect.
  text_hash              TEXT NOT NULL, -- A hash of its title and description; empty if it has neither.
  PRIMARY KEY (scan_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_tool_texts ( -- A tool's own words. They are not exported, so an imported run has none.
  scan_id       INTEGER NOT NULL, -- The scan.
  tool_position INTEGER NOT NULL, -- The position of the tool among the server's tools.
  title         TEXT NOT NULL, -- The tool's title.
  description   TEXT NOT NULL, -- The tool's description.
  condition     TEXT NOT NULL -- The source text of the condition.
) STRICT;
CREATE UNIQUE INDEX text_of_tool ON raw_tool_texts (scan_id, tool_position);

CREATE TABLE raw_evidence ( -- A step on a hint's way from where it is written to the registration.
  scan_id       INTEGER NOT NULL, -- The scan.
  tool_position INTEGER NOT NULL, -- The position of the tool among the server's tools.
  hint          TEXT NOT NULL, -- The hint, as the protocol spells it.
  step          INTEGER NOT NULL, -- The step's place in the chain, from 1.
  role          TEXT NOT NULL, -- What happens here: written, used, passed, dropped, dropped_by_sdk, injected or registered.
  file          TEXT NOT NULL, -- The file, from the root of the repository.
  line          INTEGER NOT NULL, -- The line, from 1; 0 for the whole file.
  PRIMARY KEY (scan_id, tool_position, hint, step)
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_variants ( -- A value of a hint that depends on a mode.
  scan_id       INTEGER NOT NULL, -- The scan.
  tool_position INTEGER NOT NULL, -- The position of the tool among the server's tools.
  hint          TEXT NOT NULL, -- The hint, as the protocol spells it.
  position      INTEGER NOT NULL, -- The row's place in its list, from 1.
  value         TEXT NOT NULL, -- The hint's value in this mode.
  negated       INTEGER NOT NULL, -- 1 if the value holds when the condition fails.
  file          TEXT NOT NULL, -- The file, from the root of the repository.
  line          INTEGER NOT NULL, -- The line, from 1; 0 for the whole file.
  condition     TEXT NOT NULL DEFAULT '', -- The source text of the condition. It is not exported.
  PRIMARY KEY (scan_id, tool_position, hint, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_misspelt ( -- A key that looks like a hint, but that the SDK will not send as one.
  scan_id       INTEGER NOT NULL, -- The scan.
  tool_position INTEGER NOT NULL, -- The position of the tool among the server's tools.
  position      INTEGER NOT NULL, -- The row's place in its list, from 1.
  key           TEXT NOT NULL, -- The key as it is written.
  hint          TEXT NOT NULL, -- The hint, as the protocol spells it.
  file          TEXT NOT NULL, -- The file, from the root of the repository.
  line          INTEGER NOT NULL, -- The line, from 1; 0 for the whole file.
  PRIMARY KEY (scan_id, tool_position, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_mentions ( -- The text search: one term in one file.
  scan_id     INTEGER NOT NULL, -- The scan.
  position    INTEGER NOT NULL, -- The row's place in its list, from 1.
  term        TEXT NOT NULL, -- A hint, ToolAnnotations, or the name of one of the rule's searches.
  class       TEXT NOT NULL, -- The kind of file: source, test, vendored or docs.
  count       INTEGER NOT NULL, -- Hits in any letter case, the snake-case spelling included.
  exact_count INTEGER NOT NULL, -- Hits spelled exactly as the term is.
  file        TEXT NOT NULL, -- The file, from the root of the repository.
  line        INTEGER NOT NULL, -- The line of the first hit.
  PRIMARY KEY (scan_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_unexplained ( -- A mention of a hint in source for which no tool accounts.
  scan_id  INTEGER NOT NULL, -- The scan.
  position INTEGER NOT NULL, -- The row's place in its list, from 1.
  file     TEXT NOT NULL, -- The file, from the root of the repository.
  line     INTEGER NOT NULL, -- The line, from 1; 0 for the whole file.
  PRIMARY KEY (scan_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_findings ( -- Evidence for a README finding, a fact about the source, or a lead from a description.
  scan_id  INTEGER NOT NULL, -- The scan.
  position INTEGER NOT NULL, -- The row's place in its list, from 1.
  kind     TEXT NOT NULL, -- The kind of finding; see finding_kinds.
  rule     TEXT NOT NULL, -- The phrase rule or check that fired.
  tool     TEXT NOT NULL, -- The tool whose description it concerns, if any.
  file     TEXT NOT NULL, -- The file, from the root of the repository.
  line     INTEGER NOT NULL, -- The line, from 1; 0 for the whole file.
  evidence TEXT NOT NULL, -- A hash of the file's name, the tool's name and the text, to which a verdict is tied.
  text     TEXT NOT NULL DEFAULT '', -- The sentence that matched. It is not exported.
  PRIMARY KEY (scan_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE finding_kinds ( -- The kinds of finding.
  kind     TEXT PRIMARY KEY, -- The kind of finding.
  position INTEGER NOT NULL, -- The row's place in its list, from 1.
  about    TEXT NOT NULL, -- What was read: readme, source or description. A description finding is only a lead.
  meaning  TEXT NOT NULL -- The finding in words.
) STRICT, WITHOUT ROWID;
INSERT INTO finding_kinds VALUES
  ('confirmation',          1,  'readme',      'the README documents a confirmation step'),
  ('least_privilege',       2,  'readme',      'the README gives least-privilege guidance'),
  ('read_only_mode',        3,  'readme',      'the README documents a read-only mode'),
  ('annotation_table',      4,  'readme',      'the README states the hints tool by tool'),
  ('destructive_warning',   5,  'readme',      'the README warns plainly of what the tools can do'),
  ('filters_on_hints',      6,  'source',      'the server filters its tools on their hints'),
  ('tests_assert_hints',    7,  'source',      'its tests assert hints'),
  ('security_policy',       8,  'source',      'it has a security policy'),
  ('description_instructs', 9,  'description', 'a description may instruct the model'),
  ('description_overrides', 10, 'description', 'a description may try to override the model''s rules'),
  ('description_solicits',  11, 'description', 'a description may ask for cookies, tokens or prompts');
