-- set: gp_dtx_recovery_interval=1h
CREATE TABLE t (a int) DISTRIBUTED BY (a);

-- A prepared transaction shows its gxid as its gid, and gets its file at a checkpoint.
SELECT gp_inject_fault('dtm_broadcast_prepare', 'suspend', 1);
1>: INSERT INTO t SELECT generate_series(1, 12);
SELECT gp_wait_until_triggered_fault('dtm_broadcast_prepare', 1, 1);
SELECT distributed_xid, state FROM gp_distributed_xacts;
0U: SELECT transaction, gid, prepared > now() - interval '1 hour' AS recent, owner, database FROM pg_prepared_xacts;
!ls seg0/pg_twophase
0U: CHECKPOINT;
!ls seg0/pg_twophase
!ls seg1/pg_twophase
CHECKPOINT;
!ls seg1/pg_twophase
-- The commit removes it.
SELECT gp_inject_fault('dtm_broadcast_prepare', 'reset', 1);
1<:
!settle
!ls seg0/pg_twophase

-- Two transactions are left prepared.
SELECT gp_inject_fault_infinite('dtm_broadcast_prepare', 'error', 1);
SELECT gp_inject_fault_infinite('dtm_broadcast_abort_prepared', 'skip', 1);
1: INSERT INTO t SELECT generate_series(1, 12);
1: INSERT INTO t SELECT generate_series(1, 12);
!kill qd

-- Crash recovery writes their files.
!kill seg0
!ls seg0/pg_twophase
!launch seg0
!ls seg0/pg_twophase
0U: SELECT gid FROM pg_prepared_xacts ORDER BY 1;

-- So does a shutdown.
!ls seg1/pg_twophase
!stop
!ls seg1/pg_twophase
!launch seg1
1U: SELECT gid FROM pg_prepared_xacts ORDER BY 1;

-- The aborts remove them.
!start
!settle
!ls seg1/pg_twophase
SELECT count(*) FROM t;
