CREATE TABLE t (id int PRIMARY KEY, v int) DISTRIBUTED BY (id);
INSERT INTO t VALUES (1, 0), (2, 0);
1: SET application_name = one;
2: SET application_name = two;
3: SET application_name = three;
4: SET application_name = four;
5: SET application_name = five;

-- Connection 2 waits for a row on a segment, and 3 for a table on the QD.
1: BEGIN; UPDATE t SET v = 1 WHERE id = 1;
2&: UPDATE t SET v = 2 WHERE id = 1;
3: BEGIN;
3&: LOCK t IN SHARE MODE;
4: BEGIN; SELECT 1 / 0;
SELECT application_name, state, wait_event_type, xact_start IS NULL AS no_xact,
  backend_start <= query_start AND query_start <= state_change AS in_order,
  cardinality(pg_blocking_pids(pid)) AS blockers, query
  FROM pg_stat_activity WHERE application_name <> '' ORDER BY backend_start;
SELECT state, wait_event, usename, datname, client_addr FROM pg_stat_activity WHERE pid = pg_backend_pid();
1: SELECT application_name FROM pg_stat_activity WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid)) ORDER BY 1;
5: SELECT count(*) FROM pg_stat_activity WHERE pg_isolation_test_session_is_blocked(pid, ARRAY[pg_backend_pid()]);
SELECT gp_segment_id, locktype, relation::regclass, mode, granted, waitstart IS NOT NULL AS waits, count(*)
  FROM pg_locks WHERE relation = 't'::regclass GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2, 4, 5;
1U: SELECT locktype, mode, pg_backend_pid() >> 24 AS own_range, pid >> 24 AS waiters_range FROM pg_locks WHERE NOT granted;

-- A cancel ends a wait anywhere, and does nothing to an idle session.
SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE application_name IN ('one', 'two', 'three');
2<:
3<:
3: ROLLBACK;
1: SELECT v FROM t WHERE id = 1;

-- Terminating ends a session whether it waits or idles, and frees its locks.
2&: UPDATE t SET v = 2 WHERE id = 1;
SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'two';
2<:
SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE application_name = 'one';
SELECT * FROM t ORDER BY id FOR UPDATE NOWAIT;
1: COMMIT;
5: SELECT pg_terminate_backend(pg_backend_pid());
3: SELECT pg_cancel_backend(pg_backend_pid()), pg_sleep(10);
SELECT pg_cancel_backend(-1), pg_terminate_backend(-1), pg_blocking_pids(-1);

-- The view of sessions outlives a segment.
!kill seg0
SELECT application_name FROM pg_stat_activity WHERE application_name = 'four';
!start
DROP TABLE t;
