CREATE TABLE t (a int) DISTRIBUTED BY (a);
CREATE TABLE u (a int) DISTRIBUTED BY (a);

-- TRUNCATE waits for a reader, and later readers queue behind it.
INSERT INTO t SELECT generate_series(1, 12);
1: BEGIN;
1: SELECT count(*) FROM t;
2&: TRUNCATE t;
3&: SELECT count(*) FROM t;
1: SELECT count(*) FROM t;
1: COMMIT;
2<:
3<:

-- Whoever waited for a rewrite works on the new storage, with a snapshot from after the wait.
1: BEGIN;
1: TRUNCATE t;
1: INSERT INTO t SELECT generate_series(1, 12);
2&: INSERT INTO t SELECT a + 100 FROM t;
1: COMMIT;
2<:
SELECT count(*) FROM t;

-- A rewrite that waited for a writer, and rolls back, keeps the writer's rows.
1: BEGIN;
1: INSERT INTO t SELECT generate_series(1, 12);
2: BEGIN;
2&: TRUNCATE t;
1: COMMIT;
2<:
2: ROLLBACK;
SELECT count(*) FROM t;

-- A wait ends at statement_timeout, and when the holder's client vanishes.
1: BEGIN;
1: TRUNCATE t;
2: SET statement_timeout = 50;
2: SELECT count(*) FROM t;
2q:
2&: SELECT count(*) FROM t;
1q:
2<:

-- The transaction that closes a cycle is the one that fails, and frees its locks at once.
1: BEGIN;
2: BEGIN;
1: INSERT INTO t VALUES (1), (2);
2: INSERT INTO u VALUES (1), (2);
1&: TRUNCATE u;
2: TRUNCATE t;
1<:
1: COMMIT;
2: COMMIT;
SELECT count(*) FROM t;
DROP TABLE t, u;
!settle
