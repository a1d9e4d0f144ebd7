-- Temporary objects.
CREATE TABLE t (a int PRIMARY KEY);
INSERT INTO t VALUES (1);
CREATE TEMP TABLE t (a serial PRIMARY KEY, b text);
INSERT INTO t (b) VALUES ('x'), ('y');
SELECT (SELECT count(*) FROM t) AS hiding, (SELECT count(*) FROM pg_temp.t) AS temporary, (SELECT count(*) FROM public.t) AS hidden;
CREATE VIEW v AS SELECT * FROM t;
SELECT relname, relpersistence FROM pg_class WHERE relnamespace = pg_my_temp_schema() ORDER BY 1;
CREATE TEMP TABLE public.n (a int);
CREATE TABLE n (a int) ON COMMIT DROP;
ALTER TABLE t SET SCHEMA public;
BEGIN READ ONLY;
INSERT INTO t (b) VALUES ('z');
INSERT INTO public.t VALUES (2);
ROLLBACK;

CREATE TEMP TABLE emptied (a int PRIMARY KEY) ON COMMIT DELETE ROWS;
INSERT INTO emptied VALUES (1);
SELECT count(*) FROM emptied;
BEGIN;
INSERT INTO emptied SELECT generate_series(1, 9);
CREATE TEMP TABLE dropped ON COMMIT DROP AS SELECT * FROM emptied DISTRIBUTED BY (a);
SELECT count(*) FROM emptied JOIN dropped USING (a);
COMMIT;
SELECT count(*), to_regclass('dropped') FROM emptied;
BEGIN;
INSERT INTO t (b) VALUES ('z');
PREPARE TRANSACTION 'x';

DISCARD TEMP;
SELECT * FROM t;
SELECT to_regclass('v'), to_regclass('emptied');
BEGIN;
CREATE TEMP SEQUENCE s;
ROLLBACK;
CREATE TEMP SEQUENCE s;
SELECT nextval('s');
\c
SELECT nextval('s');
