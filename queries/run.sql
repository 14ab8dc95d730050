-- The run
--
-- One row. servers is the denominator: the sampled servers that were read. A provisional pin came from a mirror that
-- ends before the date.
SELECT rule, date, description, state, sampled, servers, holes, source, mirror_pins, provisional, extractor, digest
FROM runs WHERE run_id = :run;
