CREATE TABLE t (k int, v int) DISTRIBUTED BY (k);
INSERT INTO t VALUES (1, 0), (1, 0), (2, 0);
!settle

-- The view follows a commit from the votes to the decision.
SELECT gp_inject_fault('dtm_broadcast_prepare', 'suspend', 1);
SELECT gp_inject_fault('dtm_broadcast_commit_prepared', 'suspend', 1);
1: BEGIN;
1: SELECT count(*) FROM (SELECT * FROM t WHERE k = 1 FOR UPDATE) AS locked;
1: UPDATE t SET v = 1 WHERE k = 2;
1>: COMMIT;
SELECT gp_wait_until_triggered_fault('dtm_broadcast_prepare', 1, 1);
SELECT gp_segment_id, xa_gid, age BETWEEN '0' AND '1 min' AS young, locks, decision FROM gp_in_doubt_xacts;
SELECT gp_inject_fault('dtm_broadcast_prepare', 'reset', 1);
SELECT gp_wait_until_triggered_fault('dtm_broadcast_commit_prepared', 1, 1);
SELECT gp_segment_id, decision FROM gp_in_doubt_xacts;
SELECT gp_inject_fault('all', 'reset', 1);
1<:
SELECT count(*) FROM gp_in_doubt_xacts;

-- The coordinator has a branch of a transaction that awaits a manager. A segment knows the manager's gid.
1: BEGIN;
1: INSERT INTO t VALUES (1, 2), (2, 2);
1: PREPARE TRANSACTION 'order 17';
!kill seg0
1~: SELECT status = 'd' FROM gp_segment_configuration WHERE content = 0;
SELECT gp_segment_id, xa_gid, age IS NULL AS down, locks, decision FROM gp_in_doubt_xacts;
!start
0U: SELECT gp_segment_id, xa_gid, locks, decision FROM gp_in_doubt_xacts;
0U: COMMIT PREPARED 'order 17';

-- Orphans.
SELECT gp_inject_fault('dtm_broadcast_abort_prepared', 'skip', 1);
1: ROLLBACK PREPARED 'order 17';
SELECT gp_segment_id, xa_gid, decision FROM gp_in_doubt_xacts;
!kill qd
!start
!settle
1: DROP TABLE t;
