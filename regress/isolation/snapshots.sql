-- Keys 2, 3, 4, 7 and 8 live on segment 0; 1 and 12 on segment 1; 5, 6, 9, 10 and 11 on segment 2.
CREATE TABLE t (a int) DISTRIBUTED BY (a);

-- READ COMMITTED takes a snapshot for each statement, and REPEATABLE READ one at its first.
1: BEGIN;
2: BEGIN ISOLATION LEVEL REPEATABLE READ;
INSERT INTO t SELECT generate_series(1, 12);
1: SELECT count(*) FROM t;
2: SELECT count(*) FROM t;
INSERT INTO t SELECT generate_series(1, 12);
1: SELECT count(*) FROM t;
2: SELECT count(*) FROM t;
-- Each sees its own writes on top of that, and not the other's.
1: INSERT INTO t VALUES (1), (2);
2: INSERT INTO t SELECT a FROM t;
1: SELECT count(*) FROM t;
2: SELECT count(*) FROM t;
1: ROLLBACK;
2: COMMIT;
SELECT count(*) FROM t;

-- A writer that was running at the snapshot stays unseen, and a later one that had finished is seen.
TRUNCATE t;
1: BEGIN;
1: INSERT INTO t VALUES (1), (2), (5);
INSERT INTO t VALUES (3), (6), (12);
2: BEGIN ISOLATION LEVEL REPEATABLE READ;
2: SELECT a FROM t WHERE a = 3;
1: COMMIT;
2: SELECT a FROM t ORDER BY a;
2: COMMIT;

-- A one-phase commit lands on a segment that the snapshot has not visited yet.
TRUNCATE t;
2: BEGIN ISOLATION LEVEL REPEATABLE READ;
2: SELECT count(*) FROM t WHERE a = 2;
INSERT INTO t VALUES (1);
2: SELECT count(*) FROM t;
-- It stays unseen after that segment has crashed.
!kill seg1
!start
2: SELECT count(*) FROM t;
2: COMMIT;

-- One that is durable and not yet answered is unseen, and seen as soon as it has returned.
SELECT gp_inject_fault('after_xlog_xact_commit_onephase', 'suspend', 3);
1>: INSERT INTO t VALUES (12);
SELECT gp_wait_until_triggered_fault('after_xlog_xact_commit_onephase', 1, 3);
SELECT state FROM gp_distributed_xacts;
2: SELECT a FROM t ORDER BY a;
SELECT gp_inject_fault('after_xlog_xact_commit_onephase', 'reset', 3);
1<:
2: SELECT a FROM t ORDER BY a;

-- A client that vanishes leaves nothing behind.
1: BEGIN;
1: INSERT INTO t SELECT generate_series(1, 12);
1q:
!settle
SELECT count(*) FROM t;
DROP TABLE t;
