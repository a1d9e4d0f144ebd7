-- A session's lock outlasts a rollback, and counts.
1: BEGIN;
1: SELECT pg_advisory_lock(1), pg_advisory_lock(1), pg_advisory_lock_shared(1), pg_advisory_lock(-1, 2);
1: ROLLBACK;
2: SELECT classid, objid, objsubid, mode, relation FROM pg_locks WHERE locktype = 'advisory' ORDER BY 1, mode;
2: SELECT pg_try_advisory_lock(1) AS same, pg_try_advisory_xact_lock(0, 1) AS pair;
2&: SELECT pg_advisory_lock_shared(1);
-- Its own transaction does not wait for it, nor behind those who do.
1: SELECT pg_try_advisory_xact_lock(1);
1: SELECT pg_advisory_unlock(1), pg_advisory_unlock(1), pg_advisory_unlock(1);
2<:
2: SELECT pg_try_advisory_lock(1);
2: SET lock_timeout = 10;
2: SELECT pg_advisory_lock(1);
2: DISCARD ALL;
1: SELECT pg_try_advisory_lock(1);
2&: SELECT pg_advisory_xact_lock(1);
1q:
2<:

-- A transaction's lock ends with its savepoint, and stays with it when it is prepared.
2: BEGIN;
2: SELECT pg_advisory_xact_lock(3);
2: SAVEPOINT s;
2: SELECT pg_advisory_xact_lock(4);
2: ROLLBACK TO s;
2: PREPARE TRANSACTION 'p';
2: SELECT pg_try_advisory_xact_lock(3) AS prepared, pg_try_advisory_xact_lock(4) AS undone;
2: SELECT locks FROM gp_in_doubt_xacts;
2: COMMIT PREPARED 'p';
2: SELECT pg_advisory_xact_lock(3);

-- A deadlock with a row on a segment.
2: CREATE TABLE t (k int PRIMARY KEY);
2: BEGIN;
2: INSERT INTO t VALUES (1);
3: SELECT pg_advisory_lock(5);
3&: INSERT INTO t VALUES (1);
2&: SELECT pg_advisory_xact_lock(5);
3<:
3: SELECT pg_advisory_unlock_all();
2<:
2: COMMIT;
