-- Races that have given wrong results in clusters like this one. Rows 1, 2 and 5 are on three segments.
CREATE TABLE t (id int PRIMARY KEY, v int) DISTRIBUTED BY (id);
INSERT INTO t VALUES (1, 0), (2, 0), (5, 0);

-- A waiter cannot overtake the writer that it waited for, so readers always see one version
-- of the row. And the waiter then sees its own write, once.
SELECT gp_inject_fault('dtm_broadcast_commit_prepared', 'suspend', 1);
1: BEGIN; UPDATE t SET v = v + 1;
2: BEGIN;
2&: UPDATE t SET v = v + 10 WHERE id = 1;
1&: COMMIT;
SELECT * FROM t ORDER BY id;
3: BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1;
SELECT gp_inject_fault('dtm_broadcast_commit_prepared', 'resume', 1);
2<:
2: SELECT * FROM t ORDER BY id;
2: COMMIT;
1<:
3: SELECT * FROM t ORDER BY id;
3: COMMIT;
SELECT * FROM t ORDER BY id;

-- The same when the first commits in one phase, and is durable before anyone knows.
SELECT gp_inject_fault('after_xlog_xact_commit_onephase', 'suspend', 2);
1&: UPDATE t SET v = v + 100 WHERE id = 2;
2&: UPDATE t SET v = v + 1000 WHERE id = 2;
SELECT * FROM t WHERE id = 2;
SELECT gp_inject_fault('after_xlog_xact_commit_onephase', 'resume', 2);
2<:
2: SELECT * FROM t WHERE id = 2;
1<:

-- Vacuum keeps the rows of a snapshot that has not visited their segments yet.
1: BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT * FROM t WHERE id = 1;
UPDATE t SET v = -1;
DELETE FROM t WHERE id = 5;
VACUUM t;
1: SELECT * FROM t ORDER BY id;
1: SELECT * FROM t WHERE id = 5;
1: COMMIT;
VACUUM t;
SELECT * FROM t ORDER BY id;

-- A rewrite that waited for its lock behind a writer keeps the writer's rows, even if its own snapshot is older.
1: BEGIN; UPDATE t SET v = 7; INSERT INTO t VALUES (5, 7);
2: BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1;
2&: ALTER TABLE t ALTER v TYPE text;
1: COMMIT;
2<:
2: COMMIT;
SELECT * FROM t ORDER BY id;
ALTER TABLE t ALTER v TYPE int USING v::int;

-- A row moves to another segment while others wait to write it. They fail, rather than miss or repeat it.
DELETE FROM t WHERE id = 2;
1: BEGIN; UPDATE t SET id = 2 WHERE id = 1;
2&: UPDATE t SET v = v + 1;
3&: DELETE FROM t WHERE id = 1;
SELECT * FROM t ORDER BY id;
1: COMMIT;
2<:
3<:
SELECT * FROM t ORDER BY id;

-- A move that waits takes the newest version along.
1: BEGIN; UPDATE t SET v = 8 WHERE id = 2;
2&: UPDATE t SET id = 1 WHERE id = 2;
1: COMMIT;
2<:
SELECT * FROM t ORDER BY id;

-- An upsert waits for the inserter of its key, and then updates or inserts.
1: BEGIN; INSERT INTO t VALUES (2, 1); SAVEPOINT a; INSERT INTO t VALUES (3, 1);
2&: INSERT INTO t VALUES (2, 10) ON CONFLICT (id) DO UPDATE SET v = t.v + excluded.v RETURNING *;
3&: INSERT INTO t VALUES (3, 10) ON CONFLICT (id) DO UPDATE SET v = t.v + excluded.v RETURNING *;
4&: INSERT INTO t VALUES (2, 100);
1: ROLLBACK TO a;
3<:
1: COMMIT;
2<:
4<:

-- Writers of a replicated table take turns, so its copies stay equal.
CREATE TABLE r (v float8) DISTRIBUTED REPLICATED;
INSERT INTO r VALUES (0);
1: BEGIN; UPDATE r SET v = v + 1;
2&: UPDATE r SET v = v * 10;
1: COMMIT;
2<:
0U: SELECT * FROM r;
1U: SELECT * FROM r;
2U: SELECT * FROM r;
DROP TABLE t, r;
