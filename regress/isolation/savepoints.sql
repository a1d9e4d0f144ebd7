-- Rows 1, 2 and 5 are on three segments.
CREATE TABLE t (id int PRIMARY KEY, v int) DISTRIBUTED BY (id);
INSERT INTO t VALUES (1, 0), (2, 0), (5, 0);

-- One segment joins before both savepoints, one between them, and one after.
1: BEGIN; UPDATE t SET v = v + 1 WHERE id = 1;
1: SAVEPOINT a; UPDATE t SET v = v + 10 WHERE id IN (1, 2);
1: SAVEPOINT b; UPDATE t SET v = v + 100;
2&: UPDATE t SET v = v + 1000 WHERE id = 5;
3&: UPDATE t SET v = v + 1000 WHERE id = 2;
4&: UPDATE t SET v = v + 1000 WHERE id = 1;
-- Each rollback frees just the rows that were first locked since its savepoint.
1: ROLLBACK TO b;
2<:
1: SELECT * FROM t ORDER BY id;
1: ROLLBACK TO a;
3<:
1: SELECT * FROM t ORDER BY id;
1: UPDATE t SET v = v + 2 WHERE id = 2;
1: COMMIT;
4<:
SELECT * FROM t ORDER BY id;

-- An error frees the innermost savepoint's locks before the client says anything.
UPDATE t SET v = 0;
1: BEGIN; SAVEPOINT a; UPDATE t SET v = 1 WHERE id = 1;
1: SAVEPOINT b; UPDATE t SET v = 1 WHERE id = 2; INSERT INTO t VALUES (7, 1); LOCK t IN SHARE MODE;
2&: UPDATE t SET v = 2 WHERE id = 2; INSERT INTO t VALUES (7, 2);
1: UPDATE t SET v = 1 / (id - 5);
2<:
2: SELECT id FROM t WHERE id = 1 FOR UPDATE NOWAIT;
1: ROLLBACK TO b;
1: COMMIT;
SELECT * FROM t ORDER BY id;

-- A lock that a savepoint made stronger goes back to what it was.
1: BEGIN; SELECT id FROM t WHERE id = 1 FOR SHARE;
1: SAVEPOINT a; DELETE FROM t WHERE id = 1;
2&: SELECT id FROM t WHERE id = 1 FOR SHARE;
1: ROLLBACK TO a;
2<:
2: SELECT id FROM t WHERE id = 1 FOR UPDATE NOWAIT;
1: COMMIT;

-- A released savepoint's work belongs to its parent: hidden, locked, and undone with it.
1: BEGIN; SAVEPOINT a; SAVEPOINT b; UPDATE t SET v = 9; RELEASE b;
SELECT sum(v) FROM t;
2&: DELETE FROM t WHERE id = 7 RETURNING v;
1: ROLLBACK TO a;
2<:
1: SAVEPOINT b; UPDATE t SET v = 8; RELEASE b;
-- A snapshot from before the commit never sees it.
2: BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1;
1: COMMIT;
2: SELECT sum(v) FROM t;
2: COMMIT;
SELECT sum(v) FROM t;

-- A serialization failure is undone like any error, and the snapshot stays.
1: BEGIN ISOLATION LEVEL REPEATABLE READ; UPDATE t SET v = 1 WHERE id = 1; SAVEPOINT a;
UPDATE t SET v = 2 WHERE id = 2;
1: UPDATE t SET v = 1;
1: ROLLBACK TO a;
1: SELECT * FROM t ORDER BY id;
1: COMMIT;
SELECT * FROM t ORDER BY id;
DROP TABLE t;
