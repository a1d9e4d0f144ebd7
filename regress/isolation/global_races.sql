-- Races for unique keys that need a global index. Rows 1, 2 and 5 are on different segments.
CREATE TABLE t (id int PRIMARY KEY, e text UNIQUE, n int DEFAULT 0) DISTRIBUTED BY (id);

-- The second writer of a key waits for the first.
1: BEGIN;
1: INSERT INTO t VALUES (1, 'a');
2&: INSERT INTO t VALUES (2, 'a');
1: ROLLBACK;
2<:
1: BEGIN;
1: UPDATE t SET e = 'b' WHERE e = 'a';
2&: INSERT INTO t VALUES (1, 'a');
3&: INSERT INTO t VALUES (5, 'b');
1: COMMIT;
2<:
3<:

-- A writer that follows a row frees its newest key, which its snapshot does not show.
1: BEGIN;
1: UPDATE t SET e = 'c' WHERE id = 2;
2&: DELETE FROM t WHERE id = 2;
1: COMMIT;
2<:
INSERT INTO t VALUES (2, 'b'), (5, 'c');

-- A snapshot finds rows by the keys that they had, and beside its own.
1: BEGIN ISOLATION LEVEL REPEATABLE READ;
1: SELECT id FROM t WHERE e = 'c';
DELETE FROM t WHERE e = 'c';
INSERT INTO t VALUES (6, 'd');
1: INSERT INTO t VALUES (3, 'c');
1: SELECT id FROM t WHERE e = 'c' ORDER BY id;
1: SELECT id FROM t WHERE e = 'd';
1: INSERT INTO t VALUES (7, 'd') ON CONFLICT (e) DO NOTHING;
1: ROLLBACK;

-- An index that is newer than the snapshot has no entry for such a row.
UPDATE t SET n = id;
1: BEGIN ISOLATION LEVEL REPEATABLE READ;
1: SELECT 1;
UPDATE t SET n = -n;
CREATE UNIQUE INDEX later ON t (n);
1: SELECT id FROM t WHERE n = 1;
1: SELECT id FROM t WHERE n = 2;
1: SELECT id FROM t WHERE n = 6;
1: COMMIT;
DROP INDEX later;

-- ON CONFLICT waits, and then updates the row wherever it is, or inserts.
1: BEGIN;
1: INSERT INTO t VALUES (5, 'x');
2&: INSERT INTO t VALUES (5, 'x') ON CONFLICT (e) DO UPDATE SET n = 10 RETURNING *;
1: COMMIT;
2<:
1: BEGIN;
1: UPDATE t SET n = 11 WHERE e = 'x';
2&: INSERT INTO t VALUES (8, 'x') ON CONFLICT (e) DO UPDATE SET n = t.n + 1 RETURNING *;
1: UPDATE t SET id = 3 WHERE e = 'x';
1: COMMIT;
2<:
1: BEGIN;
1: UPDATE t SET n = 13 WHERE e = 'x';
2&: INSERT INTO t VALUES (8, 'x') ON CONFLICT (e) DO UPDATE SET n = t.n + 1 RETURNING *;
1: DELETE FROM t WHERE e = 'x';
1: COMMIT;
2<:

-- It holds no entry while it waits for a local key, whose holder may want that entry.
1: BEGIN;
1: INSERT INTO t VALUES (9, NULL);
2&: INSERT INTO t VALUES (9, 'y') ON CONFLICT (e) DO UPDATE SET n = 20 RETURNING *;
1: UPDATE t SET e = 'y' WHERE id = 9;
1: COMMIT;
2<:

-- It takes back a row whose key was claimed meanwhile.
1: BEGIN;
1: INSERT INTO t VALUES (10, NULL);
2: BEGIN;
2&: INSERT INTO t VALUES (10, 'z') ON CONFLICT (e) DO UPDATE SET n = 30 RETURNING *;
INSERT INTO t VALUES (11, 'z');
1: ROLLBACK;
2<:
INSERT INTO t VALUES (10, NULL);
2: COMMIT;
SELECT * FROM t ORDER BY id;

-- A look-up needs only two segments.
SELECT gp_segment_id, e FROM t ORDER BY id;
EXPLAIN (ANALYZE, COSTS OFF, TIMING OFF, SUMMARY OFF) SELECT id FROM t WHERE e = 'z';
0U: UPDATE t SET e = 'alone';
DROP TABLE t;
