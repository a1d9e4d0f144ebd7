-- The coordinator dies at each of its fault points.
CREATE TABLE t (point text, a int) DISTRIBUTED BY (a);

-- All votes are in and nothing is logged: rolled back.
SELECT gp_inject_fault('dtm_broadcast_prepare', 'panic', 1);
1: INSERT INTO t SELECT 'voted', generate_series(1, 12);
!down qd
1U: SELECT count(*) FROM pg_prepared_xacts;
!start
!settle

-- The commit record is durable: committed.
SELECT gp_inject_fault('after_xlog_xact_distributed_commit', 'panic', 1);
1: INSERT INTO t SELECT 'logged', generate_series(1, 12);
!down qd
1U: SELECT count(*) FROM pg_prepared_xacts;
!start
!settle

SELECT gp_inject_fault('dtm_broadcast_commit_prepared', 'panic', 1);
1: INSERT INTO t SELECT 'about to tell', generate_series(1, 12);
!down qd
1U: SELECT count(*) FROM pg_prepared_xacts;
!start
!settle

-- An abort that no segment has heard of: rolled back.
SELECT gp_inject_fault('dtm_broadcast_prepare', 'error', 1);
SELECT gp_inject_fault('dtm_broadcast_abort_prepared', 'panic', 1);
1: INSERT INTO t SELECT 'aborting', generate_series(1, 12);
!down qd
1U: SELECT count(*) FROM pg_prepared_xacts;
!start
!settle

-- Every segment has committed, and FORGET is not written. Segment 1 holds its acknowledgement back
-- until the client has its answer. The clean stop leaves no earlier FORGET to set the fault off.
!stop
!start
SELECT gp_inject_fault('dtm_before_insert_forget_committed', 'panic', 1);
SELECT gp_inject_fault('finish_prepared_start_of_function', 'suspend', 3);
1: INSERT INTO t SELECT 'about to forget', generate_series(1, 12);
1U: SELECT gp_wait_until_triggered_fault('finish_prepared_start_of_function', 1, 3);
1U: SELECT gp_inject_fault('finish_prepared_start_of_function', 'reset', 3);
!down qd
1U: SELECT count(*) FROM pg_prepared_xacts;
!start
!settle

SELECT point, count(*) FROM t GROUP BY 1 ORDER BY 1;
DROP TABLE t;
