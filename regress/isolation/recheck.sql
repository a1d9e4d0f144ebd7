CREATE TABLE t (k int PRIMARY KEY, v int) DISTRIBUTED BY (k);
INSERT INTO t VALUES (2, 0), (1, 0), (5, 0);

-- After a wait, WHERE, SET and RETURNING see the newest version.
1: BEGIN;
1: UPDATE t SET v = k * 10 WHERE k < 5;
2&: UPDATE t SET v = v + 1 WHERE v < 20 RETURNING *;
1: COMMIT;
2<:
1: BEGIN;
1: UPDATE t SET v = 0 WHERE k = 1;
2&: DELETE FROM t WHERE v > 10 RETURNING *;
1: COMMIT;
2<:

-- The newest version decides where the row moves.
1: BEGIN;
1: UPDATE t SET v = 6 WHERE k = 1;
2&: UPDATE t SET k = k + v WHERE k = 1 RETURNING *, gp_segment_id;
1: COMMIT;
2<:

-- A writer that waited for a row which then left its segment fails.
1: BEGIN;
1: UPDATE t SET k = 1 WHERE k = 7;
2&: UPDATE t SET v = 0 WHERE k = 7;
1: COMMIT;
2<:

-- An upsert waits for the key, and then updates what it finds.
1: BEGIN;
1: INSERT INTO t VALUES (2, 100);
2&: INSERT INTO t VALUES (2, 1), (12, 1) ON CONFLICT (k) DO UPDATE SET v = t.v + excluded.v RETURNING *;
1: COMMIT;
2<:

-- Writers of a replicated table take turns, and leave every copy the same.
CREATE TABLE r (k int PRIMARY KEY, v int) DISTRIBUTED REPLICATED;
INSERT INTO r VALUES (1, 1);
1: BEGIN;
1: SELECT v FROM r FOR UPDATE;
2&: UPDATE r SET v = v * 10 RETURNING v;
1: UPDATE r SET v = v + 1;
1: COMMIT;
2<:
0U: SELECT * FROM r;
2U: SELECT * FROM r;
