-- set: max_prepared_transactions=2 gp_dtx_recovery_interval=1 gp_dtx_recovery_prepared_period=1h
CREATE TABLE t (a int) DISTRIBUTED BY (a);

-- With both slots taken, further commits wait their turn. One phase needs no slot.
SELECT gp_inject_fault_infinite('dtm_broadcast_prepare', 'suspend', 1);
1>: INSERT INTO t SELECT generate_series(1, 12);
2>: INSERT INTO t SELECT generate_series(1, 12);
SELECT gp_wait_until_triggered_fault('dtm_broadcast_prepare', 2, 1);
3&: INSERT INTO t SELECT generate_series(1, 12);
4&: INSERT INTO t SELECT generate_series(1, 12);
0U: SELECT count(*) FROM pg_prepared_xacts;
INSERT INTO t VALUES (1);
5: SET statement_timeout = 50;
5: INSERT INTO t SELECT generate_series(1, 12);
SELECT gp_inject_fault('dtm_broadcast_prepare', 'reset', 1);
1<:
2<:
3<:
4<:
!settle

-- Orphans hold slots on a segment, and the sweep leaves young ones alone.
SELECT gp_inject_fault_infinite('dtm_broadcast_prepare', 'error', 1);
SELECT gp_inject_fault_infinite('dtm_broadcast_abort_prepared', 'skip', 1);
1: INSERT INTO t VALUES (2), (1);
1: INSERT INTO t VALUES (2), (5);
SELECT gp_inject_fault('all', 'reset', 1);
SELECT pg_sleep(1.1);
1: INSERT INTO t VALUES (2), (1);
!kill qd
!start
!settle
1: INSERT INTO t VALUES (2), (1);
1: SELECT count(*) FROM t;
