CREATE TABLE t (k int, what text) DISTRIBUTED BY (k);
!settle

-- Nobody may guess while the coordinator can be asked.
1: SELECT gp_inject_fault('dtm_broadcast_commit_prepared', 'suspend', 1);
1>: INSERT INTO t VALUES (2, 'decided'), (1, 'decided'), (5, 'decided');
2: SELECT gp_wait_until_triggered_fault('dtm_broadcast_commit_prepared', 1, 1);
0U: SELECT gp_heuristic_rollback(gid) FROM pg_prepared_xacts;
2: SELECT gp_heuristic_rollback('1');

-- The commit is in its log when it dies. One guess is right, one wrong, and seg2 waits.
!kill qd
1<:
0U: SELECT gp_heuristic_commit('999999');
0U: SELECT gp_heuristic_commit('order 17');
0U: SELECT gp_heuristic_commit(gid) FROM pg_prepared_xacts;
1U: BEGIN;
1U: SELECT gp_heuristic_rollback(gid) FROM pg_prepared_xacts;
1U: ROLLBACK;
!kill seg0
!kill seg1
!launch seg0
!launch seg1
0U: SELECT * FROM t;
1U: SELECT count(*) FROM pg_prepared_xacts;
1U: SELECT gp_segment_id, forced, decision, damage FROM gp_heuristic_xacts;
1U: BEGIN;
1U: TRUNCATE t;
1U: ROLLBACK;
-- A guess can be neither changed, nor forgotten before it has been judged.
1U: SELECT gp_heuristic_commit(gid) FROM gp_heuristic_xacts;
1U: SELECT gp_heuristic_forget(gid) FROM gp_heuristic_xacts;

!start
1~: SELECT count(decision) = 2 FROM gp_heuristic_xacts;
!settle
1: SELECT * FROM t ORDER BY k;
-- The damage stays known until an operator forgets it.
!kill qd
!kill seg1
!start
1: SELECT gp_segment_id, xa_gid, forced, decision, damage FROM gp_heuristic_xacts;
0U: SELECT gp_heuristic_forget(gid) FROM gp_heuristic_xacts;
1U: SELECT gp_heuristic_forget(gid) FROM gp_heuristic_xacts;
1U: SELECT gp_heuristic_forget('999999');
1~: SELECT count(*) = 0 FROM gp_heuristic_xacts;

-- A presumed abort contradicts a guess too. And a manager is told when its verdict does.
1: BEGIN;
1: INSERT INTO t VALUES (2, 'managed'), (1, 'managed');
1: PREPARE TRANSACTION 'order 17';
1: SELECT gp_inject_fault('dtm_broadcast_prepare', 'panic', 1);
1: INSERT INTO t VALUES (2, 'undecided'), (1, 'undecided');
!down qd
0U: SELECT gp_heuristic_commit(gid) FROM gp_in_doubt_xacts WHERE xa_gid IS NULL;
0U: SELECT gp_heuristic_rollback(gid) FROM gp_in_doubt_xacts WHERE xa_gid = 'order 17';
!start
1~: SELECT count(decision) = 1 FROM gp_heuristic_xacts;
1: SELECT gp_segment_id, xa_gid, forced, decision, damage FROM gp_heuristic_xacts;
1: COMMIT PREPARED 'order 17';
1~: SELECT count(*) = 2 FROM gp_heuristic_xacts WHERE damage;
!settle
1: SELECT * FROM t WHERE what <> 'decided' ORDER BY what;
0U: SELECT count(gp_heuristic_forget(gid)) FROM gp_heuristic_xacts;
1: DROP TABLE t;
