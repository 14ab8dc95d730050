-- Other facts about the source
--
-- Of the servers that were read. automatic is what the rules found, and reviewed the same after verdicts and audits;
-- unreviewed counts the servers with evidence that has no verdict yet.
SELECT kind AS finding, meaning, (SELECT servers FROM runs WHERE run_id = :run) AS servers,
  coalesce(sum(automatic), 0) AS automatic, coalesce(sum(reviewed), 0) AS reviewed, count(*) FILTER (WHERE unreviewed > 0) AS unreviewed
FROM finding_kinds LEFT JOIN (
  SELECT kind, automatic, reviewed, unreviewed FROM facts WHERE run_id = :run AND about = 'source'
) USING (kind)
WHERE about = 'source' GROUP BY position ORDER BY position;
