-- What became of the sampled servers
--
-- Of the sampled servers. Only those that were read are in other figures. A hole is the census's own failure, and is
-- tried again.
SELECT status, meaning, hole, count(*) AS servers, sum(count(*)) OVER () AS sampled
FROM sample WHERE run_id = :run
GROUP BY status ORDER BY status != 'read', count(*) DESC, status;
