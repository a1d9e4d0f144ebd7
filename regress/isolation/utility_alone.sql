-- Segments serve utility mode while the coordinator is down.
CREATE TABLE t (a int) DISTRIBUTED BY (a);
INSERT INTO t SELECT generate_series(1, 12);
!settle
1: BEGIN;
1: INSERT INTO t SELECT generate_series(1, 12);
!kill qd
1: COMMIT;
1: SELECT 1;
0U: SELECT gp_segment_id, a FROM t ORDER BY a;

-- One that starts without the coordinator does too.
1U: CHECKPOINT;
!kill seg1
!launch seg1
1U: INSERT INTO t VALUES (1);
1U: SET allow_segment_dml = on;
1U: INSERT INTO t VALUES (1);
1U: BEGIN;
1U: PREPARE TRANSACTION 'mine';
1U: ROLLBACK;
!kill seg1
!start
1: SELECT gp_segment_id, count(*) FROM t GROUP BY 1 ORDER BY 1;
!settle
1: DROP TABLE t;
