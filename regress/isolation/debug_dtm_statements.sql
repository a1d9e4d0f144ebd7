-- Each debug_dtm_action against a statement on segment 1.
CREATE TABLE t (action text, a int) DISTRIBUTED BY (a);
1: SET debug_dtm_action_segment = 1;
1: SET debug_dtm_action_target = sql;

1: SET debug_dtm_action = delay;
1&: INSERT INTO t SELECT 'delay', generate_series(1, 12);
1<:

1: SET debug_dtm_action = fail_begin_command;
1: INSERT INTO t SELECT 'fail_begin', generate_series(1, 12);
1: SELECT count(*) FROM t;
1: INSERT INTO t VALUES ('another segment', 2);

-- The rows are written by the time that this fails, and the commit is on its way.
1: SET debug_dtm_action = fail_end_command;
1: INSERT INTO t SELECT 'fail_end', generate_series(1, 12);
1: INSERT INTO t VALUES ('fail_end', 1);
1: DROP TABLE t;

1: SET debug_dtm_action = panic_begin_command;
1: BEGIN;
1: INSERT INTO t SELECT 'panic', generate_series(1, 12);
1: COMMIT;
!down seg1
!start
!settle

SELECT action, count(*) FROM t GROUP BY 1 ORDER BY 1;
DROP TABLE t;
