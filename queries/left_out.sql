-- Frame entries outside the sample
--
-- Of the entries in each group's frame, those that were not sampled, by reason.
SELECT "group", left_out AS reason, count(*) AS entries
FROM entries WHERE run_id = :run AND left_out != ''
GROUP BY "group", left_out ORDER BY min(position);
