-- Schemas and search_path.
CREATE SCHEMA a;
CREATE SCHEMA b;
CREATE SCHEMA a;
CREATE SCHEMA IF NOT EXISTS a;
CREATE SCHEMA pg_mine;
CREATE SCHEMA information_schema;
CREATE TABLE a.t (id serial PRIMARY KEY, v text DEFAULT 'in a');
CREATE TABLE b.t (id serial PRIMARY KEY, v text DEFAULT 'in b');
INSERT INTO a.t DEFAULT VALUES;
INSERT INTO b.t DEFAULT VALUES;
SELECT a.t.v, b.t.v FROM a.t, b.t;
SELECT t.v FROM a.t, b.t;
SELECT * FROM t;
SELECT * FROM other.t;
SELECT * FROM elsewhere.a.t;
CREATE TABLE other.n (a int);
CREATE TABLE pg_catalog.n (a int);
DROP TABLE other.t;
DROP TABLE IF EXISTS other.t;
DROP TABLE pg_catalog.t;
DROP TABLE pg_prepared_xacts;
TRUNCATE other.t;
SELECT a.lower('X');

-- A cached plan follows the path, and a table that comes to hide another.
SET search_path = nowhere, a, b;
SELECT current_schema, current_schemas(false), current_schemas(true);
PREPARE p AS SELECT v FROM t;
EXECUTE p;
SET search_path = public, b, a;
EXECUTE p;
BEGIN;
CREATE TABLE t AS SELECT 'in public' AS v DISTRIBUTED RANDOMLY;
EXECUTE p;
ROLLBACK;
EXECUTE p;
SELECT 'a.t'::regclass, 't'::regclass, pg_get_serial_sequence('t', 'id'), pg_table_is_visible('a.t'::regclass);
CREATE VIEW v AS SELECT v FROM t;
SET search_path = '';
SELECT current_schema;
CREATE TABLE n (a int);
TABLE public.v;
RESET search_path;

ALTER TABLE a.t SET SCHEMA b;
ALTER TABLE a.t SET SCHEMA public;
ALTER SEQUENCE t_id_seq SET SCHEMA a;
INSERT INTO t DEFAULT VALUES RETURNING *;
SELECT 't_pkey'::regclass, 't_id_seq'::regclass;
ALTER SCHEMA b RENAME TO a;
ALTER SCHEMA b RENAME TO c;
SELECT pg_get_viewdef('v');
DROP SCHEMA a;
DROP SCHEMA c;
DROP SCHEMA c CASCADE;
DROP SCHEMA IF EXISTS c;
DROP SCHEMA pg_catalog;

-- What test suites do to start afresh.
DROP SCHEMA public CASCADE;
CREATE TABLE n (a int);
CREATE SCHEMA public;
CREATE TABLE n (a int PRIMARY KEY);
