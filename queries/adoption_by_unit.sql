-- The same question, asked of other units
--
-- Of the servers that were read, and their tools. An owner, repository or source declares hints if any of its
-- servers does, and declares none if none does and all are resolved. A distinct source is a folder at a commit,
-- however many entries or forks lead to it.
WITH read AS MATERIALIZED (
  SELECT server, owner, lower(iif(moved_to = '', repo, moved_to)) AS repository, "commit" || ':' || path AS source,
    declares = 'yes' AS yes, declares = 'no' AS no, tools, declaring_tools, unknown_tools
  FROM servers WHERE run_id = :run
), units (position, unit, yes, no) AS (
  SELECT 1, 'server', yes, no FROM read
  UNION ALL SELECT 2, 'distinct source', max(yes), min(no) FROM read GROUP BY source
  UNION ALL SELECT 3, 'repository', max(yes), min(no) FROM read GROUP BY repository
  UNION ALL SELECT 4, 'owner', max(yes), min(no) FROM read GROUP BY owner
), counted (position, unit, total, declare_hints, declare_none) AS (
  SELECT position, unit, count(*), sum(yes), sum(no) FROM units GROUP BY position
  UNION ALL
  SELECT 5, 'tool', sum(tools), sum(declaring_tools), sum(tools - declaring_tools - unknown_tools) FROM read HAVING sum(tools) > 0
)
SELECT unit, total, declare_hints, declare_none, total - declare_hints - declare_none AS unresolved,
  round(100.0 * declare_hints / total, 1) AS lower_pct, round(100.0 * (total - declare_none) / total, 1) AS upper_pct
FROM counted ORDER BY position;
