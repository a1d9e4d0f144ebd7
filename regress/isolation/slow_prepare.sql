-- A PREPARE lands after the restarted coordinator has looked for work in doubt.
CREATE TABLE t (a int) DISTRIBUTED BY (a);
SELECT gp_inject_fault('before_xlog_xact_prepare', 'suspend', 3);
1>: INSERT INTO t SELECT generate_series(1, 12);
SELECT gp_wait_until_triggered_fault('before_xlog_xact_prepare', 1, 3);
!kill qd
1<:
!launch qd

-- The segment is not let in while it can still prepare something.
2~: SELECT count(*) = 3 FROM gp_segment_configuration WHERE status = 'u';
2: SELECT content FROM gp_segment_configuration WHERE status = 'd';
2: SELECT gp_inject_fault('before_xlog_xact_prepare', 'reset', 3);
!start
!settle
2: SELECT count(*) FROM t;
2: DROP TABLE t;
