CREATE TABLE t (k int PRIMARY KEY, g int, v int) DISTRIBUTED BY (k);
CREATE TABLE s (g int, v int) DISTRIBUTED BY (g);
INSERT INTO t VALUES (1, 1, 0), (2, 1, 0), (5, 2, 0);
INSERT INTO s VALUES (1, 10), (2, 20);

-- After a wait, the newest version is paired with the same row of the other table.
1: BEGIN;
1: UPDATE t SET v = 1 WHERE k = 1;
1: UPDATE t SET g = 2 WHERE k = 2;
2&: UPDATE t SET v = t.v + s.v FROM s WHERE s.g = t.g;
1: COMMIT;
2<:
2: SELECT * FROM t ORDER BY k;
1: BEGIN;
1: UPDATE t SET v = 100 WHERE k = 5;
1: UPDATE t SET g = 1 WHERE k = 2;
2&: SELECT k, t.v, s.v FROM t JOIN s USING (g) ORDER BY k FOR UPDATE OF t;
1: COMMIT;
2<:

-- A subquery is not run again: its answer stands if the columns that it read do.
1: BEGIN;
1: UPDATE t SET v = 7 WHERE k = 1;
2&: UPDATE t SET v = v + 1 WHERE k = 1 AND g IN (SELECT g FROM s) RETURNING v;
1: COMMIT;
2<:
1: BEGIN;
1: UPDATE t SET g = 9 WHERE k = 1;
2&: DELETE FROM t WHERE k = 1 AND g IN (SELECT g FROM s);
1: COMMIT;
2<:

-- Two workers claim different jobs.
1: BEGIN;
1: WITH u AS (UPDATE t SET v = -1 WHERE k IN (SELECT k FROM t ORDER BY k LIMIT 2 FOR UPDATE SKIP LOCKED) RETURNING k) SELECT * FROM u ORDER BY k;
2: UPDATE t SET v = -2 WHERE k = (SELECT k FROM t ORDER BY k LIMIT 1 FOR UPDATE SKIP LOCKED) RETURNING k;
1: COMMIT;
