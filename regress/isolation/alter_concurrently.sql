CREATE TABLE t (a int, b int) DISTRIBUTED BY (a);
INSERT INTO t SELECT i, i FROM generate_series(1, 9) i;

-- ALTER TABLE waits for a reader, and those who wait for it find the new table.
1: BEGIN;
1: SELECT * FROM t WHERE a = 1;
2: BEGIN;
2&: ALTER TABLE t ADD c int DEFAULT 7;
1: COMMIT;
2<:
1&: SELECT * FROM t WHERE a = 1;
3&: INSERT INTO t VALUES (10, 10) RETURNING *;
2: COMMIT;
1<:
3<:

-- A rewrite keeps the work of a writer that it waited for, even under REPEATABLE READ.
2: BEGIN ISOLATION LEVEL REPEATABLE READ;
2: SELECT 1;
1: BEGIN;
1: INSERT INTO t SELECT i, i FROM generate_series(11, 20) i;
1: UPDATE t SET b = 0 WHERE a = 1;
1: DELETE FROM t WHERE a = 2;
2&: ALTER TABLE t ALTER b TYPE bigint, SET DISTRIBUTED BY (b);
1: COMMIT;
2<:
2: COMMIT;
SELECT count(*), sum(b), sum(c) FROM t;

-- So does the check of a new constraint.
2: BEGIN ISOLATION LEVEL REPEATABLE READ;
2: SELECT 1;
1: BEGIN;
1: INSERT INTO t VALUES (NULL, 21);
2&: ALTER TABLE t ALTER a SET NOT NULL;
1: COMMIT;
2<:
2: ROLLBACK;

-- A snapshot from before a rewrite fails, rather than find the table empty.
1: BEGIN ISOLATION LEVEL REPEATABLE READ;
1: SELECT 1;
2: ALTER TABLE t SET DISTRIBUTED BY (a);
1: SELECT count(*) FROM t;
1: ROLLBACK;

-- A snapshot from before a new column or index keeps its own rows.
1: BEGIN ISOLATION LEVEL REPEATABLE READ;
1: SELECT 1;
2: UPDATE t SET b = 100 WHERE b = 3;
2: ALTER TABLE t ADD d text DEFAULT 'new';
2: CREATE INDEX by_b ON t (b);
1: SELECT * FROM t WHERE b = 3;
1: SELECT * FROM t WHERE b = 100;
1: COMMIT;

-- CREATE INDEX waits for writers, holds them up, and lets readers in.
1: BEGIN;
1: INSERT INTO t VALUES (5, 5);
2&: CREATE UNIQUE INDEX by_a ON t (a);
1: COMMIT;
2<:
DELETE FROM t WHERE a = 5;
2: BEGIN;
2: CREATE UNIQUE INDEX by_a ON t (a);
3: SELECT b FROM t WHERE a = 6;
1&: INSERT INTO t VALUES (6, 6);
3&: CREATE INDEX by_c ON t (c);
2: COMMIT;
1<:
3<:

-- Renaming an index does not hold up readers.
1: BEGIN;
1: SELECT b FROM t WHERE a = 6;
2: BEGIN;
2: ALTER INDEX by_a RENAME TO key_a;
1: SELECT b FROM t WHERE a = 6;
2: COMMIT;
1: INSERT INTO t VALUES (6, 6);
1: ROLLBACK;

-- A rollback to a savepoint undoes a change, and lets others go on.
2: BEGIN;
2: SAVEPOINT s;
2: ALTER TABLE t DROP b, ALTER a TYPE text;
1&: SELECT * FROM t WHERE a = 6;
2: ROLLBACK TO s;
1<:
1: TRUNCATE t;
1: INSERT INTO t VALUES (6, 60);
2: COMMIT;
SELECT * FROM t WHERE a = 6;

-- Tables, indexes and sequences contend for names.
1: BEGIN;
1: CREATE SEQUENCE contested;
2&: CREATE INDEX contested ON t (a);
1: COMMIT;
2<:

-- A change that is prepared survives a crash, without what was rolled back.
1: SELECT gp_inject_fault('after_xlog_xact_distributed_commit', 'panic', 1);
1: BEGIN;
1: ALTER TABLE t ALTER c TYPE text, ADD e serial;
1: SAVEPOINT s;
1: DROP TABLE t;
1: ROLLBACK TO s;
1: ALTER TABLE t RENAME TO u;
1: COMMIT;
!down qd
!kill seg0
!kill seg1
!kill seg2
!start
!settle
1: SELECT * FROM u WHERE a = 6;
1: INSERT INTO u VALUES (6);
1: INSERT INTO u VALUES (7) RETURNING e > 1;
