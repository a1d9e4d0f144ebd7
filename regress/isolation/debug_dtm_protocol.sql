-- Each debug_dtm_action against protocol commands on segment 1.
CREATE TABLE t (action text, a int) DISTRIBUTED BY (a);
1: SET debug_dtm_action_segment = 1;
1: SET debug_dtm_action_target = protocol;

-- A PREPARE that fails is a no.
1: SET debug_dtm_action_protocol = 'prepare';
1: SET debug_dtm_action = delay;
1&: INSERT INTO t SELECT 'prepare: delay', generate_series(1, 12);
1<:
1: SET debug_dtm_action = fail_begin_command;
1: INSERT INTO t SELECT 'prepare: fail_begin', generate_series(1, 12);
-- A sole writer gets no PREPARE, and neither does a segment that only read.
1: INSERT INTO t VALUES ('prepare: sole writer', 1);
1: INSERT INTO t SELECT 'prepare: reader', a FROM t WHERE a IN (2, 5);
1: SET debug_dtm_action = fail_end_command;
1: INSERT INTO t SELECT 'prepare: fail_end', generate_series(1, 12);
1: SET debug_dtm_action = panic_begin_command;
1: BEGIN;
1: INSERT INTO t SELECT 'prepare: panic', generate_series(1, 12);
1: COMMIT;
!down seg1
!start
!settle

-- COMMIT_ONEPHASE can fail until its record is written.
1: SET debug_dtm_action_protocol = commit_onephase;
1: BEGIN;
1: INSERT INTO t VALUES ('commit_onephase: panic', 1);
1>: COMMIT;
!down seg1
!start
1<:
1: SET debug_dtm_action = fail_begin_command;
1: INSERT INTO t VALUES ('commit_onephase: fail_begin', 1);
1: SET debug_dtm_action = fail_end_command;
1: INSERT INTO t VALUES ('commit_onephase: fail_end', 1);

-- A verdict cannot fail: the link breaks, and the next one delivers it.
1: SET debug_dtm_action_protocol = commit_prepared;
1: INSERT INTO t SELECT 'commit_prepared: fail_end', generate_series(1, 12);
!settle
-- The rows are in before the link breaks, so a restart makes sure that it has.
!kill seg1
!start
1: SET debug_dtm_action = fail_begin_command;
1: INSERT INTO t SELECT 'commit_prepared: fail_begin', generate_series(1, 12);
!settle
1: SET debug_dtm_action = delay;
1: INSERT INTO t SELECT 'commit_prepared: delay', generate_series(1, 12);
SELECT count(*) FROM t WHERE action = 'commit_prepared: delay';
1: SET debug_dtm_action = panic_begin_command;
1: INSERT INTO t SELECT 'commit_prepared: panic', generate_series(1, 12);
!down seg1
!start
!settle

-- Each kind of abort is sent when it should be, or the segment would not die of it.
1: SET debug_dtm_action_protocol = abort_no_prepared;
1: BEGIN;
1: INSERT INTO t SELECT 'abort_no_prepared', generate_series(1, 12);
1: ROLLBACK;
!down seg1
!start

1: SET debug_dtm_action_protocol = abort_some_prepared;
SELECT gp_inject_fault('before_xlog_xact_prepare', 'error', 2);
1: BEGIN;
1: INSERT INTO t SELECT 'abort_some_prepared', generate_series(1, 12);
1: COMMIT;
!down seg1
!start

1: SET debug_dtm_action_protocol = abort_prepared;
SELECT gp_inject_fault('dtm_broadcast_prepare', 'error', 1);
1: BEGIN;
1: INSERT INTO t SELECT 'abort_prepared', generate_series(1, 12);
1: COMMIT;
!down seg1
!start
!settle

SELECT gp_inject_fault('all', 'reset', dbid) FROM gp_segment_configuration;
SELECT action, count(*) FROM t GROUP BY 1 ORDER BY 1;
DROP TABLE t;
