CREATE TABLE t (k int, what text) DISTRIBUTED BY (k);

-- The coordinator dies before its own record: nothing was promised.
1: SELECT gp_inject_fault('dtm_broadcast_prepare', 'panic', 1);
1: BEGIN;
1: INSERT INTO t SELECT generate_series(1, 12), 'never prepared';
1: PREPARE TRANSACTION 'x';
!down qd
!start
!settle

-- A segment votes no.
1: SELECT gp_inject_fault('before_xlog_xact_prepare', 'error', 3);
1: BEGIN;
1: INSERT INTO t SELECT generate_series(1, 12), 'refused';
1: PREPARE TRANSACTION 'x';
!settle

-- It dies after its record. The client never heard, but a manager's recovery finds the gid.
1: SELECT gp_inject_fault('after_xlog_xact_prepare_flushed', 'panic', 1);
1: BEGIN;
1: INSERT INTO t SELECT generate_series(1, 12), 'committed';
1: PREPARE TRANSACTION 'x';
!down qd
!start
1: SELECT gid FROM pg_prepared_xacts;

-- A verdict that is not yet forced keeps others out, and is lost in a crash.
1: SELECT gp_inject_fault('finish_prepared_start_of_function', 'suspend', 1);
1>: ROLLBACK PREPARED 'x';
2: SELECT gp_wait_until_triggered_fault('finish_prepared_start_of_function', 1, 1);
2: COMMIT PREPARED 'x';
2: SELECT gid FROM pg_prepared_xacts;
!kill qd
1<:
!start
1: SELECT gid FROM pg_prepared_xacts;

-- One that is forced and not yet sent is carried out by recovery.
1: SELECT gp_inject_fault('after_xlog_xact_distributed_commit', 'panic', 1);
1: COMMIT PREPARED 'x';
!down qd
!kill seg1
!start
1: COMMIT PREPARED 'x';
!settle
1: BEGIN;
1: INSERT INTO t SELECT generate_series(1, 12), 'rolled back';
1: PREPARE TRANSACTION 'x';
1: CHECKPOINT;
1: SELECT gp_inject_fault('dtm_broadcast_abort_prepared', 'panic', 1);
1: ROLLBACK PREPARED 'x';
!down qd
!start
1: COMMIT PREPARED 'x';
!settle

-- Neither verdict needs the segments to be up.
1: BEGIN;
1: INSERT INTO t SELECT generate_series(1, 12), 'committed without seg2';
1: PREPARE TRANSACTION 'yes';
1: BEGIN;
1: INSERT INTO t SELECT generate_series(1, 12), 'rolled back without seg2';
1: PREPARE TRANSACTION 'no';
!kill seg2
1~: SELECT status = 'd' FROM gp_segment_configuration WHERE content = 2;
1: COMMIT PREPARED 'yes';
1: ROLLBACK PREPARED 'no';
1: SELECT gp_segment_id, decision, locks FROM gp_in_doubt_xacts;
!kill qd
!start
!settle
1: SELECT what, count(*) FROM t GROUP BY what ORDER BY what;
1: DROP TABLE t;
