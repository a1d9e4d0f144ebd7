-- A role learns nothing of rows that it may not read: 'hidden' must not appear in any result.
SET client_min_messages = warning;
CREATE ROLE bob;
CREATE TABLE t (k int PRIMARY KEY, v text CHECK (v <> 'bad'), secret text NOT NULL) DISTRIBUTED BY (k);
CREATE UNIQUE INDEX ON t (v, secret);
CREATE TABLE allowed (k int, who name) DISTRIBUTED RANDOMLY;
INSERT INTO t VALUES (1, 'one', '10'), (2, 'two', 'hidden'), (3, 'three', 'hidden');
INSERT INTO allowed VALUES (1, 'bob');
CREATE VIEW filtered AS SELECT * FROM t WHERE md5(v) = md5('one');
CREATE VIEW joined AS SELECT t.* FROM t JOIN allowed a USING (k) WHERE a.who = current_user;
CREATE VIEW nested AS SELECT * FROM t WHERE k IN (SELECT k FROM allowed WHERE who = current_user);
CREATE VIEW asking AS SELECT * FROM t WHERE has_table_privilege(CASE k WHEN 1 THEN 'asking' ELSE 't' END, 'SELECT');
CREATE VIEW narrow AS SELECT k, v FROM t;
CREATE VIEW invoked WITH (security_invoker) AS TABLE t;
GRANT ALL ON filtered, joined, nested, asking, narrow, invoked TO bob;
SET ROLE bob;

-- An error in a condition would quote the value.
SELECT * FROM filtered WHERE secret::int = 10;
SELECT * FROM joined WHERE secret::int = 10;
SELECT * FROM nested WHERE secret::int = 10;
SELECT * FROM asking WHERE secret::int = 10;
SELECT * FROM joined j JOIN (VALUES (10)) x (n) ON j.secret::int = x.n;
SELECT * FROM nested n WHERE EXISTS (SELECT FROM generate_series(1, n.secret::int));
SELECT (SELECT v FROM nested WHERE secret::int = n) FROM (VALUES (10)) x (n);
SELECT * FROM joined WHERE k = 2 AND set_config('loot.x', secret, false) <> '';
CREATE TEMP VIEW mine AS SELECT * FROM joined WHERE secret::int = 10;
TABLE mine;
UPDATE filtered SET v = v WHERE secret::int = 10;
UPDATE nested SET v = v WHERE secret::int = 10;
UPDATE nested SET v = secret::int::text WHERE false;
UPDATE nested n SET v = v WHERE EXISTS (SELECT FROM generate_series(1, n.secret::int));
UPDATE nested n SET v = v FROM (VALUES (10)) x (i) WHERE n.secret::int = x.i;
DELETE FROM nested WHERE secret::int = 11;
INSERT INTO filtered VALUES (2, 'two', '0') ON CONFLICT (k) DO UPDATE SET v = filtered.secret::int::text RETURNING secret;
SELECT * FROM invoked;

-- A comparison still finds its index and its segment, and a view that hides no row is no obstacle.
EXPLAIN (COSTS OFF) SELECT * FROM filtered WHERE k = 1 AND secret::int = 10;
EXPLAIN (COSTS OFF) SELECT * FROM narrow WHERE v::int = 10;

-- A broken constraint does not show the row.
UPDATE narrow SET v = 'bad' WHERE k = 2;
UPDATE narrow SET v = 'three' WHERE k = 2;
UPDATE narrow SET k = NULL WHERE k = 2;
WITH u AS (UPDATE narrow SET v = 'bad' WHERE k = 2 RETURNING k) SELECT * FROM u;
EXPLAIN ANALYZE UPDATE narrow SET v = 'bad' WHERE k = 2;
PREPARE spoil AS UPDATE narrow SET v = 'bad' WHERE k = 2;
EXECUTE spoil;

-- Nor do statistics tell of a table.
SELECT reltuples, pg_relation_size(oid), pg_total_relation_size(oid) FROM pg_class WHERE relname IN ('t', 't_pkey');

-- What only a superuser may do
SELECT gp_inject_fault('dtm_broadcast_prepare', 'error', 1);
SELECT gp_wait_until_triggered_fault('dtm_broadcast_prepare', 1, 1);
SET allow_segment_dml = on;
RESET allow_segment_dml;
SELECT set_config('debug_dtm_action', 'delay', true);
SET log_min_duration_statement = 0;
ALTER ROLE bob SET allow_segment_dml = on;
SELECT sequence_last_value('t');

-- What nobody may do
RESET ROLE;
COPY t TO '/dev/null';
COPY t FROM '/dev/null';
COPY t TO PROGRAM 'true';
\set VERBOSITY sqlstate
SELECT pg_read_file('password');
SELECT pg_ls_dir('.');
SELECT lo_import('password');
LOAD 'x';
ALTER SYSTEM SET work_mem = '1MB';
CREATE EXTENSION file_fdw;
CREATE FUNCTION f() RETURNS int AS 'x' LANGUAGE c;
CREATE TABLESPACE x LOCATION '/nowhere';
\set VERBOSITY default
ALTER ROLE postgres NOLOGIN;
ALTER ROLE postgres NOSUPERUSER;
CREATE ROLE old PASSWORD 'md5a3556571e93b0d20722ba62be61e8c2d';
GRANT SELECT (v) ON t TO bob;
