-- Rows 1, 2 and 5 are on three segments.
CREATE TABLE t (id int PRIMARY KEY, v int CHECK (v < 100), stamp bigint NOT NULL) DISTRIBUTED BY (id);
CREATE SEQUENCE s;
INSERT INTO t VALUES (1, 0, 0), (2, 0, 0), (5, 0, 0);

-- A row whose new value comes from the coordinator stays where it is, so a waiter follows it.
1: BEGIN; UPDATE t SET v = v + 1, stamp = nextval('s') WHERE id = 1 RETURNING *;
3: SELECT * FROM t WHERE id = 1 FOR KEY SHARE;
2&: UPDATE t SET v = v + 10, stamp = nextval('s') WHERE v < 5 AND id < 5 RETURNING *;
3&: UPDATE t SET v = v * 10, stamp = nextval('s') WHERE id = 1 AND v = 0 RETURNING *;
1: COMMIT;
2<:
3<:
UPDATE t SET v = 100, stamp = nextval('s') WHERE id = 5;
UPDATE t SET stamp = nextval('s') + NULL WHERE id = 5;
SELECT * FROM t ORDER BY id;
EXPLAIN (COSTS OFF) UPDATE t SET stamp = nextval('s');

CREATE TABLE r (id int, stamp bigint) DISTRIBUTED RANDOMLY;
INSERT INTO r SELECT generate_series(1, 20000), 0;
UPDATE r SET stamp = nextval('s') WHERE id % 2 = 0;
SELECT count(*), count(DISTINCT id) AS ids, count(DISTINCT stamp) AS stamps FROM r;

-- KEY SHARE does not mind a later update, unless that was of the key.
CREATE TABLE k (a int, b int, v int, UNIQUE (a, b)) DISTRIBUTED BY (a);
INSERT INTO k VALUES (1, 1, 0), (2, 2, 0);
1: BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM k;
UPDATE k SET b = 3 WHERE a = 2;
UPDATE k SET v = 1;
UPDATE k SET v = 2;
1: SELECT * FROM k WHERE a = 1 FOR KEY SHARE;
2: SELECT * FROM k WHERE a = 1 FOR UPDATE NOWAIT;
1: SELECT * FROM k WHERE a = 2 FOR KEY SHARE;
1: ROLLBACK;

-- An update of the key holds nothing while it waits, so the sharer can go on to write.
1: BEGIN; SELECT * FROM k WHERE a = 1 FOR KEY SHARE;
2&: UPDATE k SET b = 9 WHERE a = 1 RETURNING *;
1: UPDATE k SET v = 7 WHERE a = 1;
1: COMMIT;
2<:
DROP TABLE t, r, k;
DROP SEQUENCE s;
