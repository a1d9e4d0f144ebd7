-- A view locks what it reads, and a definition what it is going to depend on.
1: CREATE TABLE t (a int PRIMARY KEY);
1: CREATE SCHEMA s;
1: BEGIN;
1: CREATE VIEW s.v AS SELECT a FROM t;
2&: DROP TABLE t;
3&: DROP SCHEMA s;
1: COMMIT;
2<:
3<:
1: BEGIN;
1: CREATE OR REPLACE VIEW s.v AS SELECT 7 AS a;
2&: SELECT * FROM s.v;
1: COMMIT;
2<:

-- A writer that waited for a renaming reads its labels anew.
1: CREATE TYPE mood AS ENUM ('sad', 'ok');
1: CREATE TABLE m (a int PRIMARY KEY, m mood);
2: INSERT INTO m VALUES (1, 'ok');
1: BEGIN;
1: ALTER TYPE mood RENAME VALUE 'ok' TO 'fine';
2&: INSERT INTO m VALUES (2, 'ok');
1: COMMIT;
2<:
2: SELECT * FROM m;

-- pg_catalog shows a transaction's snapshot, and its own changes.
1: BEGIN ISOLATION LEVEL REPEATABLE READ;
1: SELECT 1;
2: CREATE TABLE late (a int PRIMARY KEY);
2: DROP TABLE t;
1: CREATE TABLE own (a int PRIMARY KEY);
1: SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1;
2: SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1;
1: ROLLBACK;
