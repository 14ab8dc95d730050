-- How each client reads the hints
--
-- Each real client's rule is that of its source at the commit shown. Other versions differ, and settings can
-- override it. It is the same for every run.
SELECT client, mode, rule, source, "commit", as_of FROM clients ORDER BY position;
