-- Servers that expose a mutating tool and annotate none of it
--
-- Of the resolved servers, those with a tool that writes, deletes, sends or executes, and no hint by the author on
-- any such tool.
SELECT "group", server, tools, mutating_tools, declaring_tools, advertising_tools
FROM servers WHERE run_id = :run AND resolved AND mutating_tools > 0 AND bare_mutating_tools = mutating_tools
ORDER BY mutating_tools DESC, server;
