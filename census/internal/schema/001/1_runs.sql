-- What is named raw_* is storage, and may change in a migration; the rest is for reading. The comments inside each
-- statement stay in the database, and become the descriptions in an export.

CREATE TABLE raw_runs ( -- One census: a rule applied on a date.
  run_id      INTEGER PRIMARY KEY, -- The run's number in this database.
  rule        TEXT NOT NULL, -- The name of the sampling rule.
  date        TEXT NOT NULL, -- The census date, as YYYY-MM-DD.
  description TEXT NOT NULL, -- What the rule says of itself.
  rule_digest TEXT NOT NULL, -- A hash of the rule.
  extractor   TEXT NOT NULL, -- The extractor version that read the source.
  source      TEXT NOT NULL, -- Where the source came from: github, mirror or demo.
  digest      TEXT, -- A hash of the run's facts; null until it has finished.
  published   INTEGER NOT NULL DEFAULT 0, -- 1 if it is a built-in dataset, which a later edition replaces.
  started_at  TEXT NOT NULL, -- When it began, in UTC.
  finished_at TEXT -- When it finished or was imported, in UTC; null until then.
) STRICT;
CREATE UNIQUE INDEX one_unfinished_run ON raw_runs (rule, date) WHERE digest IS NULL;

CREATE TABLE raw_groups ( -- A group of a run's rule.
  run_id       INTEGER NOT NULL REFERENCES raw_runs ON DELETE CASCADE, -- The run.
  position     INTEGER NOT NULL, -- The row's place in its list, from 1.
  "group"      TEXT NOT NULL, -- The group of the rule.
  frame        TEXT NOT NULL, -- The kind of list that the group was drawn from.
  frame_repo   TEXT NOT NULL, -- The repository that holds that list, if any.
  frame_commit TEXT NOT NULL, -- The commit, or the snapshot's digest, at which the list was read.
  slice        TEXT NOT NULL CHECK (slice IN ('all', 'alphabetical', 'random')), -- How servers were taken from the list: all, alphabetical or random.
  size         INTEGER NOT NULL, -- How many the slice asks for; 0 for all.
  seed         TEXT NOT NULL, -- The seed of a random slice.
  PRIMARY KEY (run_id, "group")
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_searches ( -- A text search that a run's rule adds.
  run_id INTEGER NOT NULL REFERENCES raw_runs ON DELETE CASCADE, -- The run.
  search TEXT NOT NULL, -- The search's name, which is its term in mentions.
  terms  TEXT NOT NULL, -- The literals that it looks for, as a JSON array.
  PRIMARY KEY (run_id, search)
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_entries ( -- An entry of a group's frame, whether or not it was sampled.
  run_id   INTEGER NOT NULL REFERENCES raw_runs ON DELETE CASCADE, -- The run.
  position INTEGER NOT NULL, -- The row's place in its list, from 1.
  "group"  TEXT NOT NULL, -- The group of the rule.
  name     TEXT NOT NULL, -- The name under which the frame lists it.
  url      TEXT NOT NULL, -- The link that the frame gives.
  left_out TEXT NOT NULL, -- Why it is not in the sample; empty if it is.
  PRIMARY KEY (run_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_servers ( -- A sampled server of a run, and its pin.
  run_id       INTEGER NOT NULL REFERENCES raw_runs ON DELETE CASCADE, -- The run.
  server       TEXT NOT NULL, -- The server's key, which is the same in every run.
  "group"      TEXT NOT NULL, -- The group of the rule.
  name         TEXT NOT NULL, -- The name under which the frame lists it.
  url          TEXT NOT NULL, -- The link that the frame gives.
  repo         TEXT NOT NULL, -- Its repository, as owner/name.
  moved_to     TEXT NOT NULL, -- The repository's new name, if it was renamed.
  path         TEXT NOT NULL, -- Its folder in the repository.
  "commit"     TEXT NOT NULL, -- The pinned commit.
  committed_at TEXT NOT NULL, -- That commit's date, in UTC.
  pin_source   TEXT NOT NULL, -- Where the pin came from: github, mirror or demo.
  provisional  INTEGER NOT NULL, -- 1 if the pin came from a mirror that ends before the census date.
  status       TEXT NOT NULL REFERENCES statuses, -- read, or why it was not; see statuses.
  detail       TEXT NOT NULL, -- The message behind a status. It is not exported.
  scan_id      INTEGER REFERENCES raw_scans, -- Its facts; null unless it was read.
  PRIMARY KEY (run_id, server),
  CHECK ((status = 'read') = (scan_id IS NOT NULL))
) STRICT, WITHOUT ROWID;

CREATE TABLE statuses ( -- What can become of a sampled server.
  status        TEXT PRIMARY KEY, -- read, or why it was not.
  hole          INTEGER NOT NULL, -- 1 if the census failed to read the server, so that the next run tries again.
  link_resolves INTEGER, -- 1 if its link leads to a repository and folder that exist, 0 if not, null if unknown.
  meaning       TEXT NOT NULL -- The status in words.
) STRICT, WITHOUT ROWID;
INSERT INTO statuses VALUES
  ('read',        0, 1,    'its source was read'),
  ('deleted',     0, 0,    'the repository is gone or private'),
  ('empty',       0, 1,    'the repository has no commits'),
  ('blocked',     0, 0,    'the repository is disabled or taken down'),
  ('not_created', 0, 0,    'the repository had no commit by the date'),
  ('folder_gone', 0, 0,    'the linked folder is not in the pinned commit'),
  ('remote_only', 0, NULL, 'it is a hosted service and names no repository'),
  ('no_source',   0, NULL, 'it names no repository'),
  ('not_github',  0, NULL, 'its repository is not on GitHub'),
  ('over_limit',  0, 1,    'its archive is past a stated limit'),
  ('unavailable', 1, NULL, 'its source could not be obtained'),
  ('crashed',     1, 1,    'the extractor crashed on it'),
  ('timed_out',   1, 1,    'the extractor ran out of time on it');

CREATE TABLE raw_probes ( -- A tools/list answer that was observed for a server of a run. It is not part of the digest.
  run_id   INTEGER NOT NULL REFERENCES raw_runs ON DELETE CASCADE, -- The run.
  server   TEXT NOT NULL, -- The server's key, which is the same in every run.
  via      TEXT NOT NULL, -- How the answer was obtained: stdio, http or file.
  protocol TEXT NOT NULL, -- The protocol revision that was spoken, if known.
  version  TEXT NOT NULL, -- The version that the server gave for itself, if any.
  PRIMARY KEY (run_id, server)
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_observed ( -- A tool in an observed answer.
  run_id      INTEGER NOT NULL, -- The run.
  server      TEXT NOT NULL, -- The server's key, which is the same in every run.
  tool        TEXT NOT NULL, -- The tool's name.
  read_only   TEXT NOT NULL, -- The readOnlyHint that was sent: true, false or unset.
  destructive TEXT NOT NULL, -- The destructiveHint that was sent.
  idempotent  TEXT NOT NULL, -- The idempotentHint that was sent.
  open_world  TEXT NOT NULL, -- The openWorldHint that was sent.
  PRIMARY KEY (run_id, server, tool),
  FOREIGN KEY (run_id, server) REFERENCES raw_probes ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

CREATE TABLE raw_reviews ( -- A verdict. It holds in every run that has the same evidence, and lapses in any other.
  server   TEXT NOT NULL, -- The server's key, which is the same in every run.
  kind     TEXT NOT NULL, -- The kind of finding that was judged, or the question that an audit answered.
  evidence TEXT NOT NULL, -- A hash of what was judged: a finding's file and text, or for an audit the commit.
  audit    TEXT NOT NULL, -- For an audit, the run that it sampled, as RULE@DATE; empty for a finding.
  verdict  TEXT NOT NULL, -- accept or reject for a finding; yes or no for an audit.
  reviewer TEXT NOT NULL, -- Who judged.
  reason   TEXT NOT NULL, -- Why.
  origin   TEXT NOT NULL, -- Where the verdict was read: a file's path, built-in or import. It is not exported.
  PRIMARY KEY (server, kind, evidence, audit)
) STRICT, WITHOUT ROWID;
