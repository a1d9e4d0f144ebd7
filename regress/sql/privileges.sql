-- GRANT, REVOKE, and what they allow. PostgreSQL prints the same.
SET client_min_messages = warning;
CREATE ROLE ann;
CREATE ROLE bob;
CREATE ROLE cy;
CREATE ROLE readers ROLE cy;
CREATE SCHEMA AUTHORIZATION ann;
SET ROLE ann;
CREATE TABLE public.t (a int);
CREATE SCHEMA other;
CREATE TABLE t (k int PRIMARY KEY, v text CHECK (v <> 'bad'), secret text NOT NULL DEFAULT 'hidden');
INSERT INTO t VALUES (1, 'one'), (2, 'two');
CREATE VIEW shown AS SELECT k, v FROM t WHERE k > 1;
CREATE SEQUENCE s;
CREATE TABLE numbered (k int GENERATED ALWAYS AS IDENTITY, n serial);
CREATE TYPE mood AS ENUM ('ok');

-- A new role cannot look into the schema.
SET ROLE bob;
SET search_path = ann;
\set VERBOSITY sqlstate
SELECT * FROM t;
SELECT * FROM ann.t;
SELECT 'ann.t'::regclass;
SELECT 'ok'::ann.mood;
CREATE TABLE u (a int);
\set VERBOSITY default
SELECT current_schemas(false);
SET ROLE ann;
GRANT USAGE ON SCHEMA ann TO PUBLIC;

-- Nor use what is in it.
SET ROLE bob;
SELECT * FROM t;
SELECT count(*) FROM t WHERE false;
SELECT (SELECT max(k) FROM t);
WITH w AS (DELETE FROM t) SELECT 1;
SELECT * FROM shown;
EXPLAIN SELECT * FROM t;
COPY t TO STDOUT;
COPY (TABLE t) TO STDOUT;
INSERT INTO t VALUES (3, 'three');
UPDATE t SET v = 'x';
DELETE FROM t;
TRUNCATE t;
ANALYZE t;
VACUUM t;
CREATE TEMP TABLE stolen AS TABLE t;
CREATE TEMP TABLE stolen (LIKE t);
CREATE TEMP VIEW mine AS TABLE t;
TABLE mine;
DELETE FROM mine;
BEGIN;
LOCK t IN ACCESS SHARE MODE;
ROLLBACK;
BEGIN;
LOCK mine;
ROLLBACK;
DROP VIEW mine;
BEGIN;
DECLARE c CURSOR FOR TABLE t;
ROLLBACK;
SELECT nextval('s');
SELECT setval('s', 5);
SELECT currval('s');
SELECT last_value FROM s;
GRANT SELECT ON t TO bob;

-- A prepared statement follows GRANT, REVOKE, membership and SET ROLE.
PREPARE q AS SELECT v FROM t WHERE k = 1;
EXECUTE q;
EXPLAIN EXECUTE q;
SET ROLE ann;
EXECUTE q;
GRANT SELECT ON t TO readers;
SET ROLE cy;
EXECUTE q;
SET ROLE bob;
EXECUTE q;
RESET ROLE;
ALTER ROLE cy NOINHERIT;
SET ROLE cy;
EXECUTE q;
RESET ROLE;
ALTER ROLE cy INHERIT;
BEGIN;
REVOKE readers FROM cy;
SET LOCAL ROLE cy;
EXECUTE q;
ROLLBACK;
SET ROLE cy;
EXECUTE q;
SELECT k FROM t FOR UPDATE;

-- To write is not to read.
SET ROLE ann;
GRANT INSERT, UPDATE, DELETE ON t TO bob;
SET ROLE bob;
INSERT INTO t VALUES (3, 'three') RETURNING 1;
INSERT INTO t VALUES (4, 'four') RETURNING k;
INSERT INTO t VALUES (1, 'again') ON CONFLICT DO NOTHING;
INSERT INTO t VALUES (1, 'again') ON CONFLICT (k) DO UPDATE SET v = 'x';
INSERT INTO t VALUES (1, 'again');
UPDATE t SET v = 'same';
UPDATE t SET v = secret;
UPDATE t SET v = (SELECT t::text);
UPDATE t SET v = 'x' WHERE secret = 'hidden';
UPDATE t SET v = 'x' RETURNING *;
DELETE FROM t USING (VALUES (1)) x (n) WHERE n = k;
DELETE FROM t USING (VALUES (1)) x (n) WHERE n = 2;

-- A view has its owner's rights.
SET ROLE ann;
REVOKE ALL ON t FROM bob;
GRANT SELECT, UPDATE ON shown TO bob;
SET ROLE bob;
SELECT * FROM shown ORDER BY k;
UPDATE shown SET v = 'seen' WHERE k = 2 RETURNING v;
DELETE FROM shown;
SELECT * FROM shown, t;
SET ROLE ann;
REVOKE SELECT ON t FROM ann;
SET ROLE bob;
SELECT * FROM shown;
UPDATE shown SET v = 'blind';
UPDATE shown SET v = v;
SET ROLE ann;
GRANT ALL ON t TO ann;

-- Sequences: an identity column needs no privilege on its own, and a serial one does.
GRANT INSERT ON numbered TO bob;
GRANT USAGE ON s TO bob;
GRANT INSERT ON s TO bob;
GRANT INSERT ON SEQUENCE s TO bob;
GRANT USAGE ON t TO bob;
GRANT SELECT ON SEQUENCE t TO bob;
SET ROLE bob;
INSERT INTO numbered (n) VALUES (1);
INSERT INTO numbered DEFAULT VALUES;
SELECT nextval('numbered_k_seq');
SELECT nextval('s'), currval('s'), lastval();
SELECT setval('s', 5);
SET ROLE ann;
REVOKE ALL ON ALL SEQUENCES IN SCHEMA ann FROM bob;
SET ROLE bob;
SELECT lastval();

-- Grant options
SET ROLE ann;
GRANT SELECT ON t TO PUBLIC WITH GRANT OPTION;
GRANT SELECT ON t TO bob WITH GRANT OPTION;
GRANT FLY ON t TO bob;
GRANT SELECT ON t TO nobody;
GRANT SELECT ON nothing TO bob;
REVOKE SELECT ON t FROM readers;
SET ROLE bob;
GRANT SELECT, UPDATE ON t TO cy WITH GRANT OPTION;
GRANT DELETE ON t TO cy;
REVOKE DELETE ON t FROM cy;
SET ROLE cy;
GRANT SELECT ON t TO bob WITH GRANT OPTION;
GRANT SELECT ON t TO readers;
SET ROLE ann;
REVOKE SELECT ON t FROM bob;
REVOKE GRANT OPTION FOR SELECT ON t FROM bob CASCADE;
SELECT who, has_table_privilege(who, 't', 'SELECT') AS reads, has_table_privilege(who, 't', 'select with grant option') AS grants
FROM unnest('{ann,bob,cy,readers,public}'::name[]) who;

-- ALL IN SCHEMA, and default privileges
GRANT SELECT ON ALL TABLES IN SCHEMA ann TO readers;
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA ann TO readers;
ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO readers;
ALTER DEFAULT PRIVILEGES IN SCHEMA ann GRANT INSERT ON TABLES TO bob;
ALTER DEFAULT PRIVILEGES GRANT USAGE ON SEQUENCES TO bob;
ALTER DEFAULT PRIVILEGES REVOKE USAGE ON TYPES FROM PUBLIC;
ALTER DEFAULT PRIVILEGES FOR ROLE bob GRANT SELECT ON TABLES TO ann;
ALTER DEFAULT PRIVILEGES IN SCHEMA ann GRANT USAGE ON SCHEMAS TO bob;
CREATE TABLE later (n serial);
CREATE TYPE private AS ENUM ('x');
SET ROLE bob;
INSERT INTO later DEFAULT VALUES;
TABLE later;
CREATE TEMP TABLE typed (m mood);
CREATE TEMP TABLE untyped (p private);
DROP TABLE typed;
SET ROLE cy;
TABLE later;
SELECT count(*) FROM shown;

-- The inquiries
SELECT has_table_privilege('t', 'INSERT, SELECT'), has_table_privilege('t'::regclass, 'INSERT'), has_table_privilege(1::oid, 'SELECT');
SELECT has_column_privilege('t', 'v', 'SELECT'), has_column_privilege('t', 9::int2, 'SELECT'), has_any_column_privilege('bob', 't', 'UPDATE');
SELECT has_sequence_privilege('bob', 'later_n_seq', 'USAGE'), has_schema_privilege('ann', 'CREATE'), has_schema_privilege('public', 'USAGE');
SELECT has_database_privilege(current_database(), 'TEMP'), has_database_privilege(current_database(), 'CREATE');
SELECT has_type_privilege('private', 'USAGE'), has_type_privilege('text', 'USAGE');
SELECT has_table_privilege('t', 'USAGE');
SELECT has_table_privilege('nothing', 'SELECT');
SELECT has_sequence_privilege('t', 'SELECT');
SELECT has_schema_privilege('nothing', 'USAGE');
SELECT acldefault('r', 10), acldefault('d', 10), pg_get_userbyid(10), pg_get_userbyid(1);
SELECT * FROM aclexplode(acldefault('n', 10));

-- The database, and the roles that every cluster has
RESET ROLE;
REVOKE TEMP ON DATABASE postgres FROM PUBLIC;
GRANT CREATE ON DATABASE postgres TO bob;
GRANT pg_read_all_data TO bob;
SET ROLE bob;
\set VERBOSITY sqlstate
CREATE TEMP TABLE none (a int);
\set VERBOSITY default
CREATE SCHEMA bobs;
TABLE later;
DELETE FROM later;
