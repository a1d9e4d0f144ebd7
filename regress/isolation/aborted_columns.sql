-- Vacuum does not take the values of a column that was rolled back for those of a later one.
CREATE TABLE t (id int PRIMARY KEY) DISTRIBUTED BY (id);
CREATE TABLE other (a int) DISTRIBUTED REPLICATED;
INSERT INTO t SELECT generate_series(1, 10);

-- An old snapshot keeps vacuum away until the new columns are there.
1: BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM other;
2: BEGIN;
2: ALTER TABLE t ADD a text;
2: INSERT INTO t SELECT g, 'x' || g FROM generate_series(11, 1000) g;
2: UPDATE t SET a = 'y' WHERE id < 20;
2: ROLLBACK;
2: BEGIN; SAVEPOINT s;
2: ALTER TABLE t ADD a float8;
2: INSERT INTO t SELECT g, g FROM generate_series(11, 1000) g;
2: ROLLBACK TO s;
2: ALTER TABLE t ADD a numeric, ADD b text;
2: CREATE INDEX ON t (a, b);
2: COMMIT;
1: COMMIT;
VACUUM t;
UPDATE t SET a = id, b = 'z' WHERE id < 4;
SELECT * FROM t WHERE a > 0 ORDER BY a;
SELECT count(*) FROM t;
DROP TABLE t, other;
