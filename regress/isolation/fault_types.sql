CREATE TABLE t (point text, a int) DISTRIBUTED BY (a);
!settle

-- A fault fires once, and stays set until it is reset.
SELECT gp_inject_fault('before_xlog_xact_prepare', 'error', 3);
1: INSERT INTO t SELECT 'error before a vote', generate_series(1, 12);
1: INSERT INTO t SELECT 'spent', generate_series(1, 12);
SELECT gp_inject_fault('before_xlog_xact_prepare', 'status', 3);
SELECT gp_inject_fault('before_xlog_xact_prepare', 'error', 3);
SELECT gp_inject_fault('before_xlog_xact_prepare', 'reset', 3);

-- An infinite one fires until then.
SELECT gp_inject_fault_infinite('after_xlog_xact_prepare_flushed', 'error', 3);
1: INSERT INTO t SELECT 'infinite', generate_series(1, 12);
1: INSERT INTO t SELECT 'infinite', generate_series(1, 12);
SELECT gp_inject_fault('after_xlog_xact_prepare_flushed', 'status', 3);
SELECT gp_inject_fault('all', 'reset', 3);
!settle

-- fatal ends the client's connection on the coordinator, and the link on a segment.
SELECT gp_inject_fault('dtm_broadcast_prepare', 'fatal', 1);
1: INSERT INTO t SELECT 'fatal on the coordinator', generate_series(1, 12);
SELECT gp_inject_fault('after_xlog_xact_prepare_flushed', 'fatal', 3);
1: BEGIN;
1: INSERT INTO t SELECT 'fatal on a segment', generate_series(1, 12);
1: COMMIT;
!settle

-- Past the commit point, no error undoes the commit.
SELECT gp_inject_fault('after_xlog_xact_distributed_commit', 'error', 1);
SELECT gp_inject_fault('finish_prepared_start_of_function', 'error', 3);
1: INSERT INTO t SELECT 'error after the commit point', generate_series(1, 12);
!settle
SELECT gp_inject_fault('after_xlog_xact_commit_onephase', 'error', 3);
1: INSERT INTO t VALUES ('error after one phase', 1);
SELECT gp_inject_fault('start_performDtxProtocolCommitOnePhase', 'error', 3);
1: INSERT INTO t VALUES ('error before one phase', 1);
SELECT gp_inject_fault('all', 'reset', dbid) FROM gp_segment_configuration;

-- suspend lasts until resume, and sleep for a second.
SELECT gp_inject_fault('dtm_broadcast_prepare', 'suspend', 1);
SELECT gp_inject_fault('dtm_broadcast_commit_prepared', 'sleep', 1);
2&: SELECT gp_wait_until_triggered_fault('dtm_broadcast_prepare', 1, 1);
1&: INSERT INTO t SELECT 'slow', generate_series(1, 12);
2<:
SELECT state FROM gp_distributed_xacts;
SELECT gp_inject_fault('dtm_broadcast_prepare', 'resume', 1);
1<:
SELECT gp_inject_fault('dtm_broadcast_commit_prepared', 'status', 1);

-- A reset ends a wait for the fault.
2&: SELECT gp_wait_until_triggered_fault('dtm_broadcast_prepare', 2, 1);
SELECT gp_inject_fault('all', 'reset', 1);
2<:

-- Bad requests.
SELECT gp_inject_fault('before_xlog_xact_prepare', 'error', 1);
SELECT gp_inject_fault('dtm_broadcast_prepare', 'explode', 1);
SELECT gp_inject_fault('dtm_broadcast_prepare', 'error', 5);
SELECT gp_inject_fault('before_xlog_xact_prepare', 'resume', 2);
0U: SELECT gp_inject_fault('before_xlog_xact_prepare', 'error', 3);

!settle
SELECT point, count(*) FROM t GROUP BY 1 ORDER BY 1;
DROP TABLE t;
