-- The flat views. Each has a run_id, and `mcpcensus query` narrows them to one run.

CREATE VIEW runs AS -- A census, finished or not.
SELECT
  r.run_id,
  r.rule,
  r.date,
  CASE
    WHEN r.digest IS NULL THEN 'unfinished'
    WHEN total(k.hole) > 0 THEN 'holes'
    ELSE 'complete'
  END AS state, -- complete; holes, if it failed to read some servers; or unfinished, in which case it has no servers.
  count(s.server) AS sampled, -- Servers in the sample.
  count(s.scan_id) AS servers, -- Servers that were read: the denominator.
  count(*) FILTER (WHERE k.hole) AS holes, -- Servers that the census failed to read.
  count(*) FILTER (WHERE s.provisional) AS provisional, -- Pins from a mirror that ends before the census date.
  count(*) FILTER (WHERE s.pin_source = 'mirror') AS mirror_pins, -- Pins that came from a mirror.
  r.source,
  r.extractor,
  r.digest,
  r.description,
  r.rule_digest,
  r.started_at,
  r.finished_at
FROM raw_runs r LEFT JOIN raw_servers s USING (run_id) LEFT JOIN statuses k USING (status)
GROUP BY r.run_id;

CREATE VIEW "groups" AS -- A group of a run's rule.
SELECT * FROM raw_groups;

CREATE VIEW entries AS -- An entry of a group's frame, whether or not it was sampled.
SELECT * FROM raw_entries;

CREATE VIEW sample AS -- A sampled server, read or not.
SELECT
  s.run_id, s.server, s."group", s.name, s.url, s.repo, s.moved_to, s.path,
  s."commit", s.committed_at, s.pin_source, s.provisional, s.status, k.meaning, k.hole, k.link_resolves, s.detail
FROM raw_servers s JOIN statuses k USING (status);

CREATE VIEW servers AS -- A server that was read. These rows are the denominator of every figure by server.
SELECT
  s.run_id, s.server, s."group", s.name, s.url, s.repo, s.moved_to, s.path,
  lower(substr(s.repo, 1, instr(s.repo, '/') - 1)) AS owner, -- The account that owns the repository.
  s."commit", s.committed_at, s.pin_source, s.provisional,
  c.inventory, c.language, t.sdk,
  t.mention_files > 0 AS mentions_hints, -- 1 if a text search of its source, without tests, docs and vendored code, finds a hint.
  CASE
    WHEN t.declaring_tools > 0 THEN 'yes'
    WHEN c.inventory = 'complete' AND t.tools > 0 AND t.unknown_tools = 0 THEN 'no'
    ELSE 'unknown'
  END AS declares, -- Whether the author wrote a hint on any tool: yes; no, which needs every tool resolved; or unknown.
  t.advertising_tools > 0 AS advertises_hints, -- 1 if a client would receive a hint with any tool.
  c.inventory = 'complete' AND t.tools > 0 AND t.unknown_tools = 0 AS resolved, -- 1 if every tool is listed, and it is known of each whether it declares a hint.
  CASE
    WHEN t.declaring_tools > 0 AND t.declaring_tools + t.unknown_tools < t.tools THEN 'some'
    WHEN c.inventory != 'complete' OR t.tools = 0 OR t.unknown_tools > 0 THEN iif(t.declaring_tools > 0, 'some or all', 'unknown')
    WHEN t.declaring_tools > 0 THEN 'all'
    ELSE 'none'
  END AS coverage, -- How many of its tools the author annotates: none, some, all, some or all, or unknown.
  t.tools, t.mutating_tools, t.declaring_tools, t.unknown_tools, t.advertising_tools, t.bare_mutating_tools,
  t.injected_tools, t.dropped_tools, t.contradictions, t.mention_files, t.exact_mention_files,
  c.readme,
  EXISTS (SELECT 1 FROM raw_findings WHERE scan_id = s.scan_id AND kind = 'confirmation') AS confirmation, -- 1 if its README documents a confirmation step, before review.
  EXISTS (SELECT 1 FROM raw_findings WHERE scan_id = s.scan_id AND kind = 'least_privilege') AS least_privilege, -- 1 if its README gives least-privilege guidance, before review.
  EXISTS (SELECT 1 FROM raw_findings WHERE scan_id = s.scan_id AND kind = 'read_only_mode') AS read_only_mode, -- 1 if its README documents a read-only mode, before review.
  EXISTS (SELECT 1 FROM raw_findings WHERE scan_id = s.scan_id AND kind = 'annotation_table') AS annotation_table, -- 1 if its README states the hints tool by tool, before review.
  EXISTS (SELECT 1 FROM raw_findings WHERE scan_id = s.scan_id AND kind = 'destructive_warning') AS destructive_warning, -- 1 if its README warns plainly of what the tools can do, before review.
  EXISTS (SELECT 1 FROM raw_findings WHERE scan_id = s.scan_id AND kind = 'filters_on_hints') AS filters_on_hints, -- 1 if it filters its tools on their hints, before review.
  EXISTS (SELECT 1 FROM raw_findings WHERE scan_id = s.scan_id AND kind = 'tests_assert_hints') AS tests_assert_hints, -- 1 if its tests assert hints, before review.
  EXISTS (SELECT 1 FROM raw_findings WHERE scan_id = s.scan_id AND kind = 'security_policy') AS security_policy, -- 1 if it has a security policy, before review.
  c.digest AS facts_digest, -- A hash of its facts.
  s.scan_id
FROM raw_servers s CROSS JOIN raw_scans c USING (scan_id) CROSS JOIN raw_totals t USING (scan_id);

CREATE VIEW tools AS -- A predicted entry of a server's tools/list.
SELECT
  s.run_id, s.server, s."group", t.tool, t.program, t.effect, t.mutating,
  t.read_only, t.destructive, t.idempotent, t.open_world,
  t.declared_read_only, t.declared_destructive, t.declared_idempotent, t.declared_open_world,
  t.origin_read_only, t.origin_destructive, t.origin_idempotent, t.origin_open_world,
  t.declares, t.advertises, t.injected, t.dropped,
  t.effective_read_only, t.effective_destructive, t.effective_idempotent, t.effective_open_world,
  t.strict_client, t.lenient_client, t.contradiction,
  t.language, t.sdk, t.file, t.line, t.name_resolved, t.conditional, t.assumed, t.effect_reason,
  -- Subqueries, since a figure that reads none of the three would still pay for a join.
  (SELECT title FROM raw_tool_texts WHERE scan_id = t.scan_id AND tool_position = t.position) AS title,
  (SELECT description FROM raw_tool_texts WHERE scan_id = t.scan_id AND tool_position = t.position) AS description,
  (SELECT condition FROM raw_tool_texts WHERE scan_id = t.scan_id AND tool_position = t.position) AS condition,
  t.text_hash,
  t.position AS tool_position, -- The position of the tool among the server's tools.
  s.scan_id
FROM raw_servers s CROSS JOIN raw_judged_tools t USING (scan_id);

CREATE VIEW profiles AS -- The tools of a server that are alike in all but name and place, as one row. It sums faster than tools.
SELECT s.run_id, s.server, s."group", p.*
FROM raw_servers s CROSS JOIN raw_profiles p USING (scan_id);

CREATE VIEW hints AS -- One hint of one tool. Every tool has four rows.
WITH names (position, hint) AS (
  VALUES (1, 'readOnlyHint'), (2, 'destructiveHint'), (3, 'idempotentHint'), (4, 'openWorldHint')
)
SELECT
  t.run_id, t.server, t."group", t.tool, t.program, t.effect,
  n.hint, -- The hint, as the protocol spells it.
  CASE n.position WHEN 1 THEN declared_read_only WHEN 2 THEN declared_destructive WHEN 3 THEN declared_idempotent ELSE declared_open_world
  END AS declared, -- What the author wrote: true, false, unset or unknown.
  CASE n.position WHEN 1 THEN read_only WHEN 2 THEN destructive WHEN 3 THEN idempotent ELSE open_world
  END AS advertised, -- What a client would receive: true, false, unset or unknown.
  CASE n.position WHEN 1 THEN effective_read_only WHEN 2 THEN effective_destructive WHEN 3 THEN effective_idempotent ELSE effective_open_world
  END AS effective, -- The value under the specification's defaults; n/a where it means nothing on a read-only tool.
  CASE n.position WHEN 1 THEN origin_read_only WHEN 2 THEN origin_destructive WHEN 3 THEN origin_idempotent ELSE origin_open_world
  END AS origin, -- Where it comes from: author, preset, sdk_default, dropped, or empty.
  t.tool_position,
  t.scan_id
FROM tools t CROSS JOIN names n;

CREATE VIEW evidence AS -- A step on a hint's way from where it is written to the registration.
SELECT s.run_id, s.server, t.tool, t.program, e.hint, e.step, e.role, e.file, e.line, e.tool_position
FROM raw_servers s CROSS JOIN raw_tools t USING (scan_id)
CROSS JOIN raw_evidence e ON e.scan_id = t.scan_id AND e.tool_position = t.position;

CREATE VIEW variants AS -- A value of a hint that depends on a mode.
SELECT s.run_id, s.server, t.tool, t.program, v.hint, v.value, v.negated, v.condition, v.file, v.line, v.tool_position
FROM raw_servers s CROSS JOIN raw_variants v USING (scan_id)
CROSS JOIN raw_tools t ON t.scan_id = v.scan_id AND t.position = v.tool_position;

CREATE VIEW misspelt AS -- A key that looks like a hint, but that the SDK will not send as one.
SELECT s.run_id, s.server, t.tool, t.program, m.key, m.hint, m.file, m.line, m.tool_position
FROM raw_servers s CROSS JOIN raw_misspelt m USING (scan_id)
CROSS JOIN raw_tools t ON t.scan_id = m.scan_id AND t.position = m.tool_position;

CREATE VIEW mentions AS -- The text search: one term in one file.
SELECT s.run_id, s.server, s."group", m.term, m.class, m.count, m.exact_count, m.file, m.line
FROM raw_servers s CROSS JOIN raw_mentions m USING (scan_id);

CREATE VIEW unexplained AS -- A mention of a hint in source for which no tool accounts.
SELECT s.run_id, s.server, u.file, u.line
FROM raw_servers s CROSS JOIN raw_unexplained u USING (scan_id);

CREATE VIEW reasons AS -- Something that stopped the evaluator.
SELECT s.run_id, s.server, r.position, r.code, r.detail, r.file, r.line
FROM raw_servers s CROSS JOIN raw_reasons r USING (scan_id);

CREATE VIEW sdks AS -- An MCP library that a server uses.
SELECT s.run_id, s.server, k.position, k.sdk, k.version, k.manifest
FROM raw_servers s CROSS JOIN raw_sdks k USING (scan_id);

CREATE VIEW findings AS -- A finding's evidence, and the verdict on it.
SELECT
  s.run_id, s.server, s."group", f.kind, k.about, f.rule, f.tool, f.file, f.line, f.text, f.evidence,
  coalesce(v.verdict, 'unreviewed') AS verdict, -- accept, reject or unreviewed.
  v.reviewer, v.reason, f.position
FROM raw_servers s CROSS JOIN raw_findings f USING (scan_id) CROSS JOIN finding_kinds k USING (kind)
LEFT JOIN raw_reviews v ON v.server = s.server AND v.kind = f.kind AND v.evidence = f.evidence AND v.audit = '';

CREATE VIEW audits AS -- An auditor's answer that holds in a run, beside the automatic one.
SELECT
  s.run_id, s.server, s."group", v.kind,
  iif(v.kind = 'declares_hints', s.declares,
    iif(EXISTS (SELECT 1 FROM raw_findings WHERE scan_id = s.scan_id AND kind = v.kind), 'yes', 'no')
  ) AS automatic, -- What the extractor said: yes, no or unknown.
  v.verdict, v.reviewer, v.reason, v.audit, v.evidence
FROM raw_reviews v CROSS JOIN raw_runs r CROSS JOIN servers s
  ON s.run_id = r.run_id AND s.server = v.server AND s."commit" = v.evidence
WHERE v.audit != '';

CREATE VIEW facts AS -- A kind of finding that a server has, before or after review.
SELECT
  run_id, server, "group", kind, about,
  max(found) AS automatic, -- 1 if the extractor found evidence.
  coalesce(max(audited), max(stands)) AS reviewed, -- An audit's answer, if any; else 1 if some evidence was not rejected.
  sum(open) AS unreviewed -- Pieces of evidence without a verdict.
FROM (
  SELECT run_id, server, "group", kind, about, 1 AS found, verdict != 'reject' AS stands, verdict = 'unreviewed' AS open, NULL AS audited
  FROM findings
  UNION ALL
  SELECT run_id, server, "group", kind, 'readme', 0, 0, 0, verdict = 'yes'
  FROM audits WHERE kind != 'declares_hints'
)
GROUP BY run_id, server, kind, about;

CREATE VIEW observed AS -- One hint of one tool of a probed server: declared, predicted and observed.
WITH names (position, hint) AS (
  VALUES (1, 'readOnlyHint'), (2, 'destructiveHint'), (3, 'idempotentHint'), (4, 'openWorldHint')
), wire AS (
  SELECT o.run_id, o.server, o.tool, n.hint,
    CASE n.position WHEN 1 THEN read_only WHEN 2 THEN destructive WHEN 3 THEN idempotent ELSE open_world END AS observed
  FROM raw_observed o CROSS JOIN names n
), source AS (
  SELECT h.* FROM raw_probes p CROSS JOIN hints h USING (run_id, server)
)
SELECT
  run_id, server, tool, hint,
  source.declared, -- What the author wrote; null for a tool that was not predicted.
  source.advertised AS predicted, -- What a client was predicted to receive; null for a tool that was not predicted.
  wire.observed, -- What the server sent; null for a tool that it did not list.
  CASE
    WHEN wire.observed IS NULL THEN 'not listed'
    WHEN source.advertised = 'unknown' THEN 'unknown'
    WHEN source.advertised = wire.observed THEN 'same'
    ELSE 'different'
  END AS outcome -- same, different, unknown, not predicted or not listed.
FROM source LEFT JOIN wire USING (run_id, server, tool, hint)
UNION ALL
SELECT run_id, server, tool, hint, NULL, NULL, observed, 'not predicted'
FROM wire WHERE (run_id, server, tool) NOT IN (SELECT run_id, server, tool FROM source);
