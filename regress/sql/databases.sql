-- Databases, and comments.
CREATE DATABASE first TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C';
CREATE DATABASE first;
CREATE DATABASE bad TEMPLATE nothing;
CREATE DATABASE bad OWNER nobody;
CREATE DATABASE bad colour 'red';
BEGIN;
CREATE DATABASE bad;
ROLLBACK;
COMMENT ON DATABASE first IS 'The first';
SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = 'first';
CREATE TABLE outside (a int PRIMARY KEY);
SELECT 'outside'::regclass::oid AS outside \gset

\c first
SELECT current_database(), to_regclass('outside'), :outside::regclass::text = :'outside' AS nameless;
SELECT datname FROM pg_stat_activity WHERE pid = pg_backend_pid();
CREATE SCHEMA s;
CREATE TYPE s.size AS ENUM ('small', 'large');
CREATE TABLE s.t (id serial PRIMARY KEY, size s.size DEFAULT 'large' CHECK (size > 'small'));
INSERT INTO first.s.t SELECT FROM generate_series(1, 9);
CREATE UNIQUE INDEX ON s.t ((id * 2)) WHERE size = 'large';
ALTER TABLE s.t ADD late int DEFAULT 7;
CREATE VIEW v AS SELECT size, count(*), max(id), sum(late) FROM s.t WHERE size = 'large' GROUP BY size;
COMMENT ON VIEW v IS 'Large ones';
COMMENT ON COLUMN v.max IS 'The latest';
COMMENT ON TABLE v IS 'x';
COMMENT ON COLUMN s.t.nope IS 'x';
COMMENT ON CONSTRAINT nope ON s.t IS 'x';
COMMENT ON SCHEMA nope IS 'x';
BEGIN;
COMMENT ON VIEW v IS NULL;
SELECT obj_description('v'::regclass), col_description('v'::regclass, 3);
ROLLBACK;
SELECT pg_relation_size('s.t') > 0 AS has_rows, pg_total_relation_size('s.t') = pg_table_size('s.t') + pg_indexes_size('s.t') AS adds_up,
    pg_relation_size('s.t_pkey') < pg_indexes_size('s.t') AS two_indexes, pg_relation_size('v'), pg_database_size('first') >= pg_total_relation_size('s.t') AS holds;
ANALYZE s.t;
SELECT reltuples FROM pg_class WHERE oid = 's.t'::regclass;
DROP DATABASE first;
ALTER DATABASE first RENAME TO other;

-- A copy shares nothing with its template.
\c postgres
CREATE DATABASE second TEMPLATE first;
DROP DATABASE first;
ALTER DATABASE second RENAME TO third;
\c third
DROP DATABASE postgres;
ALTER DATABASE postgres RENAME TO other;
INSERT INTO s.t DEFAULT VALUES;
INSERT INTO s.t VALUES (3);
INSERT INTO s.t (size) VALUES ('small');
SELECT *, obj_description('v'::regclass) FROM v;
DROP TYPE s.size;
\c postgres
DROP DATABASE third;
DROP DATABASE third;
DROP DATABASE IF EXISTS third;
DROP DATABASE template1;
