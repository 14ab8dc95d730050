-- Tools that carry a hint, by group, language and SDK
--
-- Of the tools that were found, in any kind of inventory. author_set, unknown and the tools without a hint by the
-- author add up to tools. sdk_only carries nothing but what its SDK fills in, and dropped has a declared hint that
-- never reaches the client.
WITH cells AS MATERIALIZED (
  SELECT "group", language, sdk, sum(tools) AS tools, sum(tools * (declares = 'yes')) AS author_set,
    sum(tools * (declares = 'unknown')) AS unknown, sum(tools * (injected AND declares = 'no')) AS sdk_only,
    sum(tools * dropped) AS dropped, sum(tools * (advertises = 'yes')) AS advertised
  FROM profiles WHERE run_id = :run GROUP BY "group", language, sdk
), cuts (position, cut) AS (
  VALUES (1, 'group'), (2, 'language'), (3, 'sdk'), (4, 'total')
)
SELECT cut AS "by", CASE cut WHEN 'group' THEN "group" WHEN 'language' THEN language WHEN 'sdk' THEN sdk ELSE '' END AS value,
  sum(tools) AS tools, sum(author_set) AS author_set, sum(unknown) AS unknown, sum(sdk_only) AS sdk_only,
  sum(dropped) AS dropped, sum(advertised) AS advertised
FROM cells, cuts GROUP BY position, value ORDER BY position, sum(tools) DESC, value;
