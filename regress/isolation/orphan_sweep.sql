-- set: gp_dtx_recovery_interval=1 gp_dtx_recovery_prepared_period=0
CREATE TABLE t (fate text, a int) DISTRIBUTED BY (a);

-- One transaction is prepared everywhere, and still committing.
SELECT gp_inject_fault('dtm_broadcast_prepare', 'suspend', 1);
1>: INSERT INTO t SELECT 'live', generate_series(1, 12);
SELECT gp_wait_until_triggered_fault('dtm_broadcast_prepare', 1, 1);

-- Another is refused by segment 0, and the other two never hear of its abort.
SELECT gp_inject_fault('dtm_broadcast_abort_prepared', 'skip', 1);
SELECT gp_inject_fault('after_xlog_xact_prepare_flushed', 'error', 2);
SELECT gp_inject_fault_infinite('finish_prepared_start_of_function', 'skip', 3);
2: BEGIN;
2: INSERT INTO t SELECT 'orphan', generate_series(1, 12);
2: COMMIT;

-- The sweep aborts the orphan, and leaves the live one alone.
SELECT gp_wait_until_triggered_fault('finish_prepared_start_of_function', 1, 3);
1U~: SELECT count(*) = 1 FROM pg_prepared_xacts;
1U: SELECT gid FROM pg_prepared_xacts;
SELECT distributed_xid, state FROM gp_distributed_xacts;
SELECT gp_inject_fault('dtm_broadcast_prepare', 'resume', 1);
1<:
!settle
SELECT fate, count(*) FROM t GROUP BY 1;
