-- set: gp_segment_heartbeat_timeout=2s
CREATE TABLE t (a int) DISTRIBUTED BY (a);
1: BEGIN;
1: INSERT INTO t SELECT generate_series(1, 12);
2: BEGIN;
2: INSERT INTO t VALUES (1);

-- Missing heartbeats end the waits for a vote and for rows. Other segments serve meanwhile.
!freeze seg1
1>: COMMIT;
3>: SELECT count(*) FROM t;
INSERT INTO t VALUES (2), (5);
1<:
3<:
4~: SELECT status = 'd' FROM gp_segment_configuration WHERE content = 1;

-- On waking it may find the PREPARE and obey it. The new link rolls that back.
!thaw seg1
4~: SELECT status = 'u' FROM gp_segment_configuration WHERE content = 1;
2: COMMIT;
!settle
SELECT a FROM t ORDER BY a;
