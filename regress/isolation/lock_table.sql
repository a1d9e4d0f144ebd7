CREATE TABLE t (id int) DISTRIBUTED BY (id);
CREATE TABLE u (id int) DISTRIBUTED BY (id);

-- SHARE admits readers and other sharers, but no writer and no vacuum.
1: BEGIN; LOCK t IN SHARE MODE;
2: BEGIN; LOCK t IN SHARE MODE NOWAIT; LOCK t IN ROW SHARE MODE NOWAIT;
2: LOCK u, t IN SHARE ROW EXCLUSIVE MODE NOWAIT;
2: ROLLBACK;
2: VACUUM (SKIP_LOCKED) t, u;
2: ANALYZE (SKIP_LOCKED) t;
2&: INSERT INTO t VALUES (1);
-- VACUUM lets go of one table before it waits for the next.
3&: VACUUM u, t;
1: LOCK u NOWAIT;
1: COMMIT;
2<:
3<:

-- EXCLUSIVE admits only plain readers.
1: BEGIN; LOCK t IN EXCLUSIVE MODE;
2: SELECT * FROM t;
2&: SELECT * FROM t FOR KEY SHARE;
1: COMMIT;
2<:

-- LOCK takes no snapshot, so REPEATABLE READ sees the work of whoever it waited for.
1: BEGIN; INSERT INTO t VALUES (2);
2: BEGIN ISOLATION LEVEL REPEATABLE READ;
2&: LOCK t;
1: COMMIT;
2<:
2: SELECT count(*) FROM t;
2: COMMIT;

-- ANALYZE in a block keeps its lock, which writers do not mind.
1: BEGIN; ANALYZE t;
2: INSERT INTO t VALUES (3);
2&: VACUUM t;
1: COMMIT;
2<:

-- The table goes away during the wait.
1: BEGIN; DROP TABLE t;
2: BEGIN;
2&: LOCK t;
3&: VACUUM t;
1: COMMIT;
2<:
3<:
2: ROLLBACK;
DROP TABLE u;
