-- What migration tools and schema files commonly send.
CREATE EXTENSION IF NOT EXISTS plpgsql WITH SCHEMA pg_catalog;
CREATE EXTENSION IF NOT EXISTS hstore;
SET default_with_oids = false;

CREATE TABLE t (id int, a int, b text, PRIMARY KEY (id) INCLUDE (b));
CREATE UNIQUE INDEX CONCURRENTLY IF NOT EXISTS t_a ON t (a) INCLUDE (b);
CREATE INDEX ON t (a) INCLUDE (nothing);
CREATE INDEX ON t (a) INCLUDE ((a + 1));
ALTER TABLE t ADD UNIQUE (a) INCLUDE (nothing);
-- An included column is no part of the key.
INSERT INTO t VALUES (1, 1, 'x');
INSERT INTO t VALUES (1, 2, 'y');
INSERT INTO t VALUES (2, 1, 'y');
DROP INDEX CONCURRENTLY t_a;
INSERT INTO t VALUES (2, 1, 'y') RETURNING pg_try_advisory_xact_lock(id);

-- Settings that tune PostgreSQL are checked and shown.
SET maintenance_work_mem = '1024MB';
SET random_page_cost = 1.10;
SET random_page_cost = -1;
BEGIN;
SET jit = on;
SET LOCAL enable_seqscan = false;
COMMIT;
SELECT name, setting FROM pg_settings WHERE name IN ('jit', 'enable_seqscan', 'random_page_cost') ORDER BY 1;
SHOW maintenance_work_mem;
RESET maintenance_work_mem;
SHOW maintenance_work_mem;

-- A queue's worker locks only the jobs that it is given.
CREATE TABLE jobs (id int PRIMARY KEY);
INSERT INTO jobs SELECT generate_series(1, 5000);
BEGIN;
SELECT count(*) FROM (SELECT id FROM jobs WHERE pg_try_advisory_xact_lock(id) LIMIT 2) taken;
SELECT count(*) FROM pg_locks WHERE locktype = 'advisory';
COMMIT;
SELECT hashtext('plum');
