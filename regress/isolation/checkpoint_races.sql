CREATE TABLE t (race text, a int) DISTRIBUTED BY (a);

-- Checkpoints come between the commit record and its delivery. Then everything crashes.
SELECT gp_inject_fault('after_xlog_xact_distributed_commit', 'suspend', 1);
1>: INSERT INTO t SELECT 'commit record', generate_series(1, 12);
SELECT gp_wait_until_triggered_fault('after_xlog_xact_distributed_commit', 1, 1);
CHECKPOINT;
0U: CHECKPOINT;
!kill qd
1<:
!kill seg0
!kill seg1
!kill seg2

-- A checkpoint comes before recovery has delivered the commit. Then another crash.
!launch qd
SELECT DISTINCT state FROM gp_distributed_xacts;
CHECKPOINT;
!kill qd
!start
!settle

-- A segment checkpoints during COMMIT_PREPARED, and crashes. Its file revives nothing.
SELECT gp_inject_fault('finish_prepared_start_of_function', 'suspend', 3);
1: INSERT INTO t SELECT 'commit prepared', generate_series(1, 12);
SELECT gp_wait_until_triggered_fault('finish_prepared_start_of_function', 1, 3);
1U: CHECKPOINT;
!ls seg1/pg_twophase
SELECT gp_inject_fault('finish_prepared_start_of_function', 'reset', 3);
!settle
!kill qd
!kill seg1
!launch seg1
1U: SELECT count(*) FROM pg_prepared_xacts;
!start

SELECT race, count(*) FROM t GROUP BY 1 ORDER BY 1;
DROP TABLE t;
