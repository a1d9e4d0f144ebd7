-- Rows 2 and 3 share a segment; 1 and 5 each have their own. The victim is whoever began to write last.
CREATE TABLE t (id int PRIMARY KEY, v int) DISTRIBUTED BY (id);
CREATE TABLE u (id int) DISTRIBUTED BY (id);
INSERT INTO t VALUES (1, 0), (2, 0), (3, 0), (5, 0);

-- On one segment.
1: BEGIN; UPDATE t SET v = v + 1 WHERE id = 2;
2: BEGIN; UPDATE t SET v = v + 10 WHERE id = 3;
1&: UPDATE t SET v = v + 1 WHERE id = 3;
2: UPDATE t SET v = v + 10 WHERE id = 2;
1<:
1: COMMIT;
2: COMMIT;

-- Across three segments, none of which sees a cycle.
1: BEGIN; UPDATE t SET v = v + 1 WHERE id = 1;
2: BEGIN; UPDATE t SET v = v + 1 WHERE id = 2;
3: BEGIN; UPDATE t SET v = v + 10 WHERE id = 5;
1&: UPDATE t SET v = v + 1 WHERE id = 2;
2&: UPDATE t SET v = v + 1 WHERE id = 5;
3: UPDATE t SET v = v + 10 WHERE id = 1;
2<:
2: COMMIT;
1<:
1: COMMIT;
3: COMMIT;

-- Through a table lock on the QD and a row on a segment.
1: BEGIN; UPDATE t SET v = v + 1 WHERE id = 1;
2: BEGIN; LOCK u;
1&: SELECT * FROM u;
2: UPDATE t SET v = v + 10 WHERE id = 1;
1<:
1: COMMIT;
2: COMMIT;

-- Two sharers both go on to write.
1: BEGIN; SELECT id FROM t WHERE id = 5 FOR SHARE;
2: BEGIN; SELECT id FROM t WHERE id = 5 FOR SHARE;
1&: UPDATE t SET v = v + 1 WHERE id = 5;
2: UPDATE t SET v = v + 10 WHERE id = 5;
1<:
1: COMMIT;
2: COMMIT;

-- Two upserts of new keys cross on two segments.
DELETE FROM t WHERE id IN (1, 2) RETURNING v > 0 AND v < 10 AS only_survivors_wrote;
1: BEGIN; INSERT INTO t VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET v = t.v + 1;
2: BEGIN; INSERT INTO t VALUES (2, 10) ON CONFLICT (id) DO UPDATE SET v = t.v + 10;
1&: INSERT INTO t VALUES (2, 1) ON CONFLICT (id) DO UPDATE SET v = t.v + 1;
2: INSERT INTO t VALUES (1, 10) ON CONFLICT (id) DO UPDATE SET v = t.v + 10;
1<:
1: COMMIT;
2: COMMIT;

-- A victim inside a savepoint loses only that, and can try again.
1: BEGIN; UPDATE t SET v = v + 1 WHERE id = 1;
2: BEGIN; UPDATE t SET v = v + 100 WHERE id = 5; SAVEPOINT a; UPDATE t SET v = v + 10 WHERE id = 2;
1&: UPDATE t SET v = v + 1 WHERE id = 2;
2: UPDATE t SET v = v + 10 WHERE id = 1;
1<:
2: ROLLBACK TO a;
2&: UPDATE t SET v = v + 100 WHERE id = 1;
1: COMMIT;
2<:
2: COMMIT;

-- A cycle that runs through the order of a queue is no deadlock: the order yields.
1: BEGIN; SELECT * FROM u;
2: BEGIN;
2&: LOCK u;
3: BEGIN; UPDATE t SET v = v + 1 WHERE id = 3;
3&: SELECT * FROM u;
1>: UPDATE t SET v = v + 1 WHERE id = 3;
3<:
3: COMMIT;
1<:
1: COMMIT;
2<:
2: COMMIT;
SELECT * FROM t ORDER BY id;
DROP TABLE t, u;
