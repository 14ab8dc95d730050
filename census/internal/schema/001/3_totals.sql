-- Judgements about one tool, and their sums per scan. Sums are stored when a scan is saved, so that a figure over
-- 30,000 servers reads no tool. A migration that changes a definition refills them from the raw_computed_ views.

CREATE VIEW raw_judged_tools AS -- A stored tool, with what follows from its effect and hints.
SELECT
  *,
  effect IN ('write', 'delete', 'send', 'execute') AS mutating, -- 1 if it writes, deletes, sends or executes.
  CASE
    WHEN declared_read_only IN ('true', 'false') OR declared_destructive IN ('true', 'false')
      OR declared_idempotent IN ('true', 'false') OR declared_open_world IN ('true', 'false')
      OR origin_read_only IN ('author', 'preset') OR origin_destructive IN ('author', 'preset')
      OR origin_idempotent IN ('author', 'preset') OR origin_open_world IN ('author', 'preset') THEN 'yes'
    WHEN 'unknown' IN (declared_read_only, declared_destructive, declared_idempotent, declared_open_world,
      read_only, destructive, idempotent, open_world) THEN 'unknown'
    ELSE 'no'
  END AS declares, -- Whether the author wrote any hint: yes, no or unknown.
  CASE
    WHEN read_only IN ('true', 'false') OR destructive IN ('true', 'false')
      OR idempotent IN ('true', 'false') OR open_world IN ('true', 'false') THEN 'yes'
    WHEN 'unknown' IN (read_only, destructive, idempotent, open_world) THEN 'unknown'
    ELSE 'no'
  END AS advertises, -- Whether a client would receive any hint: yes, no or unknown.
  'sdk_default' IN (origin_read_only, origin_destructive, origin_idempotent, origin_open_world) AS injected, -- 1 if the SDK fills in a hint.
  'dropped' IN (origin_read_only, origin_destructive, origin_idempotent, origin_open_world) AS dropped, -- 1 if a declared hint never reaches the client.
  iif(read_only = 'unset', 'false', read_only) AS effective_read_only, -- readOnlyHint under the specification's default.
  CASE
    WHEN read_only = 'true' THEN 'n/a'
    WHEN destructive = 'unset' THEN iif(read_only = 'unknown', 'unknown', 'true')
    ELSE destructive
  END AS effective_destructive, -- destructiveHint under the default; n/a on a read-only tool.
  CASE
    WHEN read_only = 'true' THEN 'n/a'
    WHEN idempotent = 'unset' THEN 'false'
    ELSE idempotent
  END AS effective_idempotent, -- idempotentHint under the default; n/a on a read-only tool.
  iif(open_world = 'unset', 'true', open_world) AS effective_open_world, -- openWorldHint under the default.
  CASE
    WHEN read_only = 'true' OR destructive = 'false' THEN 'allows'
    WHEN 'unknown' IN (read_only, destructive) THEN 'unknown'
    ELSE 'asks'
  END AS strict_client, -- What a client that applies the defaults does: asks, allows or unknown.
  CASE
    WHEN read_only = 'true' OR destructive IN ('false', 'unset') THEN 'allows'
    WHEN 'unknown' IN (read_only, destructive) THEN 'unknown'
    ELSE 'asks'
  END AS lenient_client, -- What a client that asks only when told destructive does: asks, allows or unknown.
  CASE
    WHEN read_only = 'true' AND effect IN ('write', 'delete', 'send', 'execute') THEN effect || ' tool marked read-only'
    WHEN read_only = 'true' AND destructive = 'true' AND origin_destructive != 'sdk_default' THEN 'marked both read-only and destructive'
    WHEN effect = 'delete' AND destructive = 'false' THEN 'delete tool marked not destructive'
    WHEN effect = 'read' AND destructive = 'true' AND read_only IN ('false', 'unset') THEN 'read tool marked destructive'
    ELSE ''
  END AS contradiction -- How its advertised hints go against its effect or each other; empty if they do not.
FROM raw_tools;

CREATE VIEW raw_computed_profiles AS -- What raw_profiles stores.
SELECT scan_id, language, sdk, effect, mutating, read_only, destructive, idempotent, open_world,
  origin_read_only, origin_destructive, origin_idempotent, origin_open_world, declares, advertises, injected, dropped, contradiction,
  count(*) AS tools -- How many tools are alike in these ways.
FROM raw_judged_tools
GROUP BY scan_id, language, sdk, effect, read_only, destructive, idempotent, open_world,
  origin_read_only, origin_destructive, origin_idempotent, origin_open_world, declares;

CREATE TABLE raw_profiles ( -- The tools of a scan that are alike, and how many they are.
  scan_id INTEGER, language TEXT, sdk TEXT, effect TEXT, mutating INTEGER,
  read_only TEXT, destructive TEXT, idempotent TEXT, open_world TEXT,
  origin_read_only TEXT, origin_destructive TEXT, origin_idempotent TEXT, origin_open_world TEXT,
  declares TEXT, advertises TEXT, injected INTEGER, dropped INTEGER, contradiction TEXT,
  tools INTEGER -- How many tools are alike in these ways.
) STRICT;
CREATE INDEX profiles_of_scan ON raw_profiles (scan_id);

CREATE VIEW raw_computed_totals AS -- What raw_totals stores.
SELECT
  s.scan_id,
  count(t.position) AS tools,
  count(*) FILTER (WHERE t.mutating) AS mutating_tools,
  count(*) FILTER (WHERE t.declares = 'yes') AS declaring_tools,
  count(*) FILTER (WHERE t.declares = 'unknown') AS unknown_tools,
  count(*) FILTER (WHERE t.advertises = 'yes') AS advertising_tools,
  count(*) FILTER (WHERE t.mutating AND t.declares = 'no') AS bare_mutating_tools,
  count(*) FILTER (WHERE t.injected) AS injected_tools,
  count(*) FILTER (WHERE t.dropped) AS dropped_tools,
  count(*) FILTER (WHERE t.contradiction != '') AS contradictions,
  (SELECT count(DISTINCT file) FROM raw_hint_mentions WHERE scan_id = s.scan_id AND class = 'source') AS mention_files,
  (SELECT count(DISTINCT file) FROM raw_hint_mentions WHERE scan_id = s.scan_id AND class = 'source' AND exact_count > 0) AS exact_mention_files,
  coalesce((SELECT sdk FROM raw_sdks WHERE scan_id = s.scan_id AND position = 1), '') AS sdk
FROM raw_scans s LEFT JOIN raw_judged_tools t USING (scan_id)
GROUP BY s.scan_id;

CREATE VIEW raw_hint_mentions AS -- The stored mentions that the published method searches for.
SELECT * FROM raw_mentions
WHERE term IN ('readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint', 'ToolAnnotations');

CREATE TABLE raw_totals ( -- Sums over a scan.
  scan_id             INTEGER PRIMARY KEY, -- The scan.
  tools               INTEGER NOT NULL, -- How many tools were found.
  mutating_tools      INTEGER NOT NULL, -- Tools that write, delete, send or execute.
  declaring_tools     INTEGER NOT NULL, -- Tools for which the author wrote a hint.
  unknown_tools       INTEGER NOT NULL, -- Tools for which that could not be worked out.
  advertising_tools   INTEGER NOT NULL, -- Tools with which a client would receive a hint.
  bare_mutating_tools INTEGER NOT NULL, -- Mutating tools for which the author wrote no hint.
  injected_tools      INTEGER NOT NULL, -- Tools on which the SDK fills in a hint.
  dropped_tools       INTEGER NOT NULL, -- Tools with a declared hint that never reaches the client.
  contradictions      INTEGER NOT NULL, -- Tools whose hints go against their effect or each other.
  mention_files       INTEGER NOT NULL, -- Source files that mention a hint, in any spelling.
  exact_mention_files INTEGER NOT NULL, -- Source files that a case-sensitive search finds.
  sdk                 TEXT NOT NULL -- The MCP library that serves most tools.
) STRICT;
