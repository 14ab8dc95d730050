-- What tools do, and whether they say so
--
-- Of the tools that were found. The effect is judged from the name and the description, never from the hints.
SELECT effect, sum(tools) AS tools, sum(tools * (declares = 'yes')) AS declare_hints, sum(tools * (declares = 'no')) AS declare_none,
  sum(tools * (declares = 'unknown')) AS unresolved, sum(tools * (read_only = 'true')) AS marked_read_only,
  sum(tools * (destructive = 'true')) AS marked_destructive, sum(tools * (contradiction != '')) AS contradictions
FROM profiles WHERE run_id = :run
GROUP BY effect ORDER BY instr('read write delete send execute unknown', effect);
