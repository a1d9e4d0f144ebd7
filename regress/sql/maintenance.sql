CREATE TABLE t (a int PRIMARY KEY, b text) DISTRIBUTED BY (a);
CREATE SEQUENCE s;
INSERT INTO t SELECT g, 'x' FROM generate_series(1, 1000) g;
UPDATE t SET b = 'y' WHERE a % 2 = 0;
DELETE FROM t WHERE a > 600;

VACUUM;
VACUUM t;
VACUUM FULL FREEZE ANALYZE public.t (a, b), t;
VACUUM (ANALYZE on, INDEX_CLEANUP auto, TRUNCATE 0, PARALLEL 2, DISABLE_PAGE_SKIPPING, PROCESS_TOAST false) t;
VACUUM VERBOSE t;
ANALYZE;
ANALYZE VERBOSE t (b);
SELECT b, count(*) FROM t GROUP BY b ORDER BY b;

-- What is not a table is skipped, and what does not exist is an error.
VACUUM s, t_pkey, pg_locks, t;
ANALYZE s;
VACUUM t, nothing;
VACUUM nowhere.t;
VACUUM t (a);
ANALYZE t (c);
ANALYZE t (a, a);
VACUUM (quickly) t;
ANALYZE (FULL) t;
VACUUM (FULL 3) t;
VACUUM (PARALLEL) t;
VACUUM (PARALLEL -1) t;
VACUUM (PARALLEL 2, FULL) t;
VACUUM (DISABLE_PAGE_SKIPPING, FULL) t;
VACUUM (PROCESS_TOAST off, FULL) t;

-- VACUUM must be outside a block, and LOCK inside one.
SELECT 1 \; VACUUM t;
LOCK t;
SELECT 1 \; LOCK t;
BEGIN READ ONLY;
ANALYZE t;
LOCK t IN ACCESS SHARE MODE;
LOCK t IN ROW SHARE MODE;
LOCK t IN ROW EXCLUSIVE MODE;
LOCK t IN SHARE MODE;
SAVEPOINT a;
LOCK TABLE ONLY t IN SHARE ROW EXCLUSIVE MODE;
LOCK t IN EXCLUSIVE MODE NOWAIT;
LOCK t, public.t;
SELECT mode FROM pg_locks WHERE relation = 't'::regclass AND pid = pg_backend_pid() ORDER BY 1;
LOCK nothing;
ROLLBACK TO a;
SELECT mode FROM pg_locks WHERE relation = 't'::regclass AND pid = pg_backend_pid() ORDER BY 1;
LOCK s;
ROLLBACK TO a;
VACUUM t;
ROLLBACK;
DROP TABLE t;
DROP SEQUENCE s;
