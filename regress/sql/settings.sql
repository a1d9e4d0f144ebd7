\set VERBOSITY verbose
SHOW server_encoding;
SHOW timezone;
SHOW TRANSACTION ISOLATION LEVEL;
SET statement_timeout = '90s';
SHOW statement_timeout;
SET statement_timeout TO 120000;
SELECT current_setting('statement_timeout');
SET statement_timeout TO DEFAULT;
SET TIME ZONE 'europe/paris';
SHOW TIME ZONE;
SET TIME ZONE -3;
SELECT timestamptz '2024-01-01 00:00+00';
SET DateStyle = DMY;
SHOW DateStyle;
RESET ALL;
SELECT current_setting('TimeZone'), current_setting('DateStyle'), current_setting('statement_timeout');

-- SET follows its transaction. SET LOCAL ends with it.
BEGIN; SET application_name = 'undone'; ROLLBACK;
SHOW application_name;
BEGIN; SET application_name = 'kept'; SET LOCAL application_name = 'brief'; SHOW application_name; COMMIT;
SHOW application_name;
SET application_name = 'failed' \; SELECT 1 / 0;
SET LOCAL application_name = 'nowhere';
SELECT set_config('application_name', 'one statement', true);
SHOW application_name;

-- A query over a table sees the session's settings.
CREATE TABLE t (a int) DISTRIBUTED BY (a);
INSERT INTO t SELECT generate_series(1, 12);
SELECT DISTINCT current_setting('application_name') FROM t WHERE current_setting('application_name') || a <> '';
DROP TABLE t;

SET client_min_messages = warning;
DROP TABLE IF EXISTS missing;
RESET client_min_messages;

SHOW nothing;
SET nothing = 1;
SET statement_timeout = 'soon';
SET statement_timeout = -1;
SET TimeZone = 'Mars/Olympus';
SET default_transaction_read_only = maybe;
SET default_transaction_isolation = 'chaos';
SET max_connections = 5;
SET server_version = '1';
