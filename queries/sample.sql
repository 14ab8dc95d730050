-- How the sample was drawn
--
-- Of the entries in each group's frame. left_out and sampled add up to entries, and servers and not_read to sampled.
WITH listed AS (
  SELECT "group", count(*) AS entries, sum(left_out != '') AS left_out FROM entries WHERE run_id = :run GROUP BY "group"
), taken AS (
  SELECT "group", count(*) AS sampled, sum(status = 'read') AS servers, sum(status != 'read') AS not_read, sum(provisional) AS provisional
  FROM sample WHERE run_id = :run GROUP BY "group"
)
SELECT "group", frame, frame_repo, frame_commit, slice, seed, coalesce(entries, 0) AS entries, coalesce(left_out, 0) AS left_out,
  coalesce(sampled, 0) AS sampled, coalesce(servers, 0) AS servers, coalesce(not_read, 0) AS not_read, coalesce(provisional, 0) AS provisional
FROM "groups" LEFT JOIN listed USING ("group") LEFT JOIN taken USING ("group")
WHERE run_id = :run ORDER BY position;
