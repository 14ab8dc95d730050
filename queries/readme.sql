-- What READMEs tell the reader
--
-- Of the servers that were read. automatic is what the rules found, and reviewed the same after verdicts and audits;
-- unreviewed counts the servers with evidence that has no verdict yet. A server without a README counts as saying
-- nothing.
SELECT kind AS finding, meaning, (SELECT servers FROM runs WHERE run_id = :run) AS servers,
  coalesce(sum(automatic), 0) AS automatic, coalesce(sum(reviewed), 0) AS reviewed, count(*) FILTER (WHERE unreviewed > 0) AS unreviewed
FROM finding_kinds LEFT JOIN (
  SELECT kind, automatic, reviewed, unreviewed FROM facts WHERE run_id = :run AND about = 'readme'
) USING (kind)
WHERE about = 'readme' GROUP BY position ORDER BY position;
