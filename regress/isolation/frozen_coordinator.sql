-- set: gp_segment_heartbeat_timeout=2s
CREATE TABLE t (fate text, a int) DISTRIBUTED BY (a);
CREATE TABLE u (a int) DISTRIBUTED BY (a);
1: BEGIN;
1: INSERT INTO u VALUES (2);
SELECT gp_inject_fault('after_xlog_xact_distributed_commit', 'suspend', 1);
2>: INSERT INTO t SELECT 'decided', generate_series(1, 12);
SELECT gp_wait_until_triggered_fault('after_xlog_xact_distributed_commit', 1, 1);

-- A segment gives up unprepared work, and its locks, when the heartbeats stop. It keeps its promises.
!freeze qd
0U: BEGIN;
0U: TRUNCATE u;
0U: ROLLBACK;
0U: SELECT count(*) FROM pg_prepared_xacts;

!thaw qd
1: COMMIT;
SELECT gp_inject_fault('after_xlog_xact_distributed_commit', 'reset', 1);
2<:
!settle
3~: SELECT count(*) = 12 FROM t;
3: SELECT count(*) FROM u WHERE a = 2;
