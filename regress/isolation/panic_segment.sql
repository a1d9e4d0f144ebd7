-- Segment 1 dies at each of its fault points.
CREATE TABLE t (point text, a int) DISTRIBUTED BY (a);

-- Before its prepare record, and after it but before the vote: rolled back.
SELECT gp_inject_fault('before_xlog_xact_prepare', 'panic', 3);
1: BEGIN;
1: INSERT INTO t SELECT 'unprepared', generate_series(1, 12);
1: COMMIT;
!down seg1
!start
!settle

SELECT gp_inject_fault('after_xlog_xact_prepare_flushed', 'panic', 3);
1: BEGIN;
1: INSERT INTO t SELECT 'prepared', generate_series(1, 12);
1: COMMIT;
!down seg1
SELECT state FROM gp_distributed_xacts;
!start
!settle

-- When COMMIT_PREPARED has arrived: the client does not notice.
SELECT gp_inject_fault('finish_prepared_start_of_function', 'panic', 3);
1: INSERT INTO t SELECT 'told to commit', generate_series(1, 12);
!down seg1
1~: SELECT state = 'Retry Commit Prepared' FROM gp_distributed_xacts;
!start
!settle

-- When ABORT_PREPARED has arrived.
SELECT gp_inject_fault('finish_prepared_start_of_function', 'panic', 3);
SELECT gp_inject_fault('dtm_broadcast_prepare', 'error', 1);
1: INSERT INTO t SELECT 'told to abort', generate_series(1, 12);
!down seg1
SELECT gp_inject_fault('dtm_broadcast_prepare', 'reset', 1);
!start
!settle

-- Around a one-phase commit: the client waits until the segment is back, and hears the truth.
SELECT gp_inject_fault('start_performDtxProtocolCommitOnePhase', 'panic', 3);
1: BEGIN;
1: INSERT INTO t VALUES ('one phase, unforced', 1);
1&: COMMIT;
!down seg1
!start
1<:

SELECT gp_inject_fault('after_xlog_xact_commit_onephase', 'panic', 3);
1&: INSERT INTO t VALUES ('one phase, forced', 1);
!down seg1
!start
1<:
!settle

SELECT point, count(*) FROM t GROUP BY 1 ORDER BY 1;
DROP TABLE t;
