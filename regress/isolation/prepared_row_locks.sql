-- Rows 2, 3, 4 and 7 are on segment 0, and row 1 is on segment 1.
CREATE TABLE t (id int PRIMARY KEY, v int) DISTRIBUTED BY (id);
INSERT INTO t VALUES (1, 0), (2, 0), (3, 0), (4, 0), (7, 0);

-- The transaction updates 2, only locks 3, rolls back its update of 4, and releases that of 7.
SELECT gp_inject_fault('after_xlog_xact_distributed_commit', 'suspend', 1);
1: BEGIN; UPDATE t SET v = 1 WHERE id IN (1, 2); SELECT id FROM t WHERE id = 3 FOR SHARE;
1: SAVEPOINT a; UPDATE t SET v = 1 WHERE id = 4; ROLLBACK TO a;
1: UPDATE t SET v = 1 WHERE id = 7; RELEASE a;
1&: COMMIT;
!kill seg0
!start

-- The restarted segment holds the same locks.
0U: SELECT count(*) FROM pg_prepared_xacts;
0U: SELECT relation::regclass, mode, granted FROM pg_locks WHERE relation = 't'::regclass AND mode = 'RowExclusiveLock';
2: BEGIN;
2: SELECT * FROM t WHERE gp_segment_id = 0 ORDER BY id FOR SHARE SKIP LOCKED;
2: SELECT * FROM t WHERE gp_segment_id = 0 ORDER BY id FOR UPDATE SKIP LOCKED;
2: ROLLBACK;
2&: UPDATE t SET v = v + 10 WHERE id = 2;
3&: UPDATE t SET v = v + 10 WHERE id = 3;
4&: UPDATE t SET v = v + 10 WHERE id = 7;
SELECT gp_inject_fault('after_xlog_xact_distributed_commit', 'resume', 1);
1<:
2<:
3<:
4<:
SELECT * FROM t ORDER BY id;
DROP TABLE t;
