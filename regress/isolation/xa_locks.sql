-- set: gp_dtx_recovery_interval=1 gp_dtx_recovery_prepared_period=0
CREATE TABLE t (k int PRIMARY KEY, v int) DISTRIBUTED BY (k);
CREATE TABLE names (k int, name text UNIQUE) DISTRIBUTED BY (k);
CREATE TABLE locked (k int) DISTRIBUTED BY (k);
INSERT INTO t VALUES (1, 0), (2, 0), (5, 0);
1: BEGIN;
1: UPDATE t SET v = 1 WHERE k = 1;
1: SELECT v FROM t WHERE k = 2 FOR UPDATE;
1: INSERT INTO t VALUES (6, 1);
1: INSERT INTO names VALUES (1, 'plum');
1: LOCK TABLE locked IN SHARE MODE;
1: PREPARE TRANSACTION 'held';

-- The locks are no longer the session's: 2 waits for them and 1 waits for 2, which is no deadlock.
SELECT mode, pid FROM pg_locks WHERE relation = 'locked'::regclass;
2: BEGIN;
2: UPDATE t SET v = 2 WHERE k = 5;
2&: UPDATE t SET v = 2 WHERE k = 1;
1&: UPDATE t SET v = 3 WHERE k = 5;
-- Nor does a sweep for orphans touch the transaction.
SELECT pg_sleep(1.1);
SELECT count(pg_cancel_backend(pid)) FROM pg_stat_activity WHERE query LIKE 'UPDATE t SET v = 2%';
2<:
1<:
1q:
2q:

-- All is as it was after every node has crashed, after a clean stop, and after VACUUM.
!kill qd
!kill seg0
!kill seg1
!kill seg2
!start
!stop
!start
!ls qd/pg_twophase
1: VACUUM t;
1: SELECT gid FROM pg_prepared_xacts;
1: SELECT state FROM gp_distributed_xacts;
1: SELECT * FROM t ORDER BY k;
2&: UPDATE t SET v = v + 10 WHERE k = 1;
3&: DELETE FROM t WHERE k = 2;
4&: INSERT INTO t VALUES (6, 4);
5&: INSERT INTO locked VALUES (1);
7&: INSERT INTO names VALUES (2, 'plum');
6: BEGIN;
6: LOCK TABLE t NOWAIT;
6: ROLLBACK;
6: BEGIN ISOLATION LEVEL REPEATABLE READ;
6: SELECT count(*) FROM t;
1: COMMIT PREPARED 'held';
2<:
3<:
4<:
5<:
7<:
1: SELECT * FROM t ORDER BY k;
6: SELECT * FROM t ORDER BY k;
6: COMMIT;
!settle

-- A rollback frees the same locks.
1: BEGIN;
1: UPDATE t SET v = -1;
1: PREPARE TRANSACTION 'held';
1&: UPDATE t SET v = v + 1;
2: ROLLBACK PREPARED 'held';
1<:
1: SELECT * FROM t ORDER BY k;
!settle
