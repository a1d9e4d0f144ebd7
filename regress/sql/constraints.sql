-- PRIMARY KEY, UNIQUE and CHECK in CREATE TABLE, their names, and CREATE INDEX.
CREATE TABLE t (a int PRIMARY KEY, b int CHECK (b > 0), c text NOT NULL, UNIQUE (a, c), CHECK (b < a), CHECK (b <> 7), CONSTRAINT short CHECK (length(c) < 3));
INSERT INTO t VALUES (10, 1, 'x'), (11, NULL, 'y');
INSERT INTO t VALUES (10, 2, 'z');
INSERT INTO t VALUES (NULL, 2, 'z');
INSERT INTO t VALUES (12, 0, 'z');
INSERT INTO t VALUES (12, 7, 'z');
INSERT INTO t VALUES (12, 13, 'z');
INSERT INTO t VALUES (12, 0, 'long');
UPDATE t SET b = -1 WHERE a = 10;
SELECT 't_a_c_key'::regclass, 't_pkey'::regclass;

-- Repeated keys share an index, which takes the name that was given.
CREATE TABLE u (a int CONSTRAINT named UNIQUE PRIMARY KEY, UNIQUE (a) NOT DEFERRABLE);
INSERT INTO u VALUES (1), (1);
DROP INDEX u_a_key;

CREATE TABLE bad (a int PRIMARY KEY, b int PRIMARY KEY);
CREATE TABLE bad (a int, PRIMARY KEY (b));
CREATE TABLE bad (a int, UNIQUE (a, a));
CREATE TABLE bad (a int CHECK (a));
CREATE TABLE bad (a int CHECK (sum(a) > 0));
CREATE TABLE bad (a int CHECK (nope > 0));
CREATE TABLE bad (a int CONSTRAINT t PRIMARY KEY);
CREATE TABLE bad (a int CONSTRAINT bad PRIMARY KEY);
CREATE TABLE bad (a int CONSTRAINT x CHECK (a > 0) CONSTRAINT x UNIQUE);
CREATE TABLE t_pkey (a int);
CREATE TABLE IF NOT EXISTS t_pkey (a int);

-- A date in a CHECK is read once.
SET datestyle = 'ISO, DMY';
CREATE TABLE dated (d date PRIMARY KEY CHECK (dated.d > '01/02/2020'));
RESET datestyle;
INSERT INTO dated VALUES ('2020-01-15');

-- Indexes
CREATE INDEX ON t (b);
CREATE INDEX ON t (b);
CREATE INDEX mixed ON t USING btree (c DESC NULLS LAST, b NULLS FIRST) WITH (fillfactor = 80);
CREATE INDEX mixed ON t (b);
CREATE INDEX IF NOT EXISTS mixed ON t (b);
CREATE INDEX ON t (nope);
CREATE INDEX ON nope (a);
CREATE INDEX ON t USING nope (a);
CREATE INDEX ON t (a) WITH (nope = 1);
SELECT * FROM t WHERE c = 'y';
ALTER INDEX mixed RENAME TO t_b_idx1;
ALTER INDEX mixed RENAME TO renamed;
ALTER INDEX IF EXISTS mixed RENAME TO renamed;
DROP INDEX t_b_idx, t_b_idx1, renamed;
DROP INDEX renamed;
DROP INDEX IF EXISTS renamed;
DROP INDEX t_pkey;
DROP INDEX t;
DROP TABLE t_pkey;
ALTER INDEX t_pkey RENAME TO key_of_t;
INSERT INTO t VALUES (10, 2, 'z');

CREATE TABLE twice (a int, b int) DISTRIBUTED BY (a);
INSERT INTO twice VALUES (1, 1), (1, 2), (2, NULL), (2, NULL);
CREATE UNIQUE INDEX ON twice (a, b);
DELETE FROM twice WHERE a = 2;
CREATE UNIQUE INDEX ON twice (a);
INSERT INTO twice VALUES (1, 2);

-- TRUNCATE empties the indexes, and a rollback brings them back.
BEGIN;
TRUNCATE twice;
INSERT INTO twice VALUES (1, 2);
ROLLBACK;
INSERT INTO twice VALUES (1, 1);
SELECT * FROM twice WHERE a = 1 ORDER BY b;

-- The catalog follows savepoints.
BEGIN;
CREATE TABLE kept (a int PRIMARY KEY);
INSERT INTO kept VALUES (1);
SAVEPOINT s;
DROP TABLE kept, twice;
CREATE TABLE twice (z text PRIMARY KEY);
ALTER TABLE t RENAME TO kept;
ROLLBACK TO s;
CREATE INDEX ON kept (a DESC);
COMMIT;
SELECT * FROM kept WHERE a = 1;
SELECT count(*) FROM twice;
SELECT count(*) FROM t;
