-- Adya's anomalies at READ COMMITTED, with each row on a segment of its own. The outcomes are PostgreSQL's.
CREATE TABLE t (id int PRIMARY KEY, v int) DISTRIBUTED BY (id);
INSERT INTO t VALUES (1, 10), (2, 20), (5, 50);
SELECT count(DISTINCT gp_segment_id) FROM t;
1: SET default_transaction_isolation = 'read committed';
2: SET default_transaction_isolation = 'read committed';
3: SET default_transaction_isolation = 'read committed';

-- G0, write cycles: prevented. Both rows end up as one transaction wrote them.
TRUNCATE t; INSERT INTO t VALUES (1, 10), (2, 20);
1: BEGIN;
2: BEGIN;
1: UPDATE t SET v = 11 WHERE id = 1;
2&: UPDATE t SET v = 12 WHERE id = 1;
1: UPDATE t SET v = 21 WHERE id = 2;
1: COMMIT;
2<:
2: UPDATE t SET v = 22 WHERE id = 2;
2: COMMIT;
SELECT * FROM t ORDER BY id;

-- G1a, aborted reads: prevented.
TRUNCATE t; INSERT INTO t VALUES (1, 10), (2, 20);
1: BEGIN;
2: BEGIN;
1: UPDATE t SET v = v + 100;
2: SELECT * FROM t ORDER BY id;
1: ROLLBACK;
2: SELECT * FROM t ORDER BY id;
2: COMMIT;

-- G1b, intermediate reads: prevented.
TRUNCATE t; INSERT INTO t VALUES (1, 10), (2, 20);
1: BEGIN;
2: BEGIN;
1: UPDATE t SET v = v + 100;
2: SELECT * FROM t ORDER BY id;
1: UPDATE t SET v = v - 99;
1: COMMIT;
2: SELECT * FROM t ORDER BY id;
2: COMMIT;

-- G1c, circular information flow: prevented.
TRUNCATE t; INSERT INTO t VALUES (1, 10), (2, 20);
1: BEGIN;
2: BEGIN;
1: UPDATE t SET v = 11 WHERE id = 1;
2: UPDATE t SET v = 22 WHERE id = 2;
1: SELECT * FROM t WHERE id = 2;
2: SELECT * FROM t WHERE id = 1;
1: COMMIT;
2: COMMIT;
SELECT * FROM t ORDER BY id;

-- OTV, observed transaction vanishes: prevented.
TRUNCATE t; INSERT INTO t VALUES (1, 10), (2, 20);
1: BEGIN;
2: BEGIN;
3: BEGIN;
1: UPDATE t SET v = v + 1;
2&: UPDATE t SET v = 12 WHERE id = 1;
1: COMMIT;
2<:
3: SELECT * FROM t WHERE id = 1;
2: UPDATE t SET v = 22 WHERE id = 2;
3: SELECT * FROM t WHERE id = 2;
2: COMMIT;
3: SELECT * FROM t ORDER BY id;
3: COMMIT;

-- PMP, predicate-many-preceders: possible.
TRUNCATE t; INSERT INTO t VALUES (1, 10), (2, 20);
1: BEGIN;
2: BEGIN;
1: SELECT * FROM t WHERE v = 30;
2: INSERT INTO t VALUES (5, 30);
2: COMMIT;
1: SELECT * FROM t WHERE v % 3 = 0;
1: COMMIT;

-- PMP with a predicate that writes: possible.
TRUNCATE t; INSERT INTO t VALUES (1, 10), (2, 20);
1: BEGIN;
2: BEGIN;
1: UPDATE t SET v = v + 10;
2&: DELETE FROM t WHERE v = 20;
1: COMMIT;
2<:
2: SELECT * FROM t WHERE v = 20;
2: COMMIT;

-- P4, lost update: possible.
TRUNCATE t; INSERT INTO t VALUES (1, 10), (2, 20);
1: BEGIN;
2: BEGIN;
1: SELECT * FROM t WHERE id = 1;
2: SELECT * FROM t WHERE id = 1;
1: UPDATE t SET v = 11 WHERE id = 1;
1: UPDATE t SET v = 21 WHERE id = 2;
2&: UPDATE t SET v = 15 WHERE id = 1;
1: COMMIT;
2<:
2: COMMIT;
SELECT * FROM t ORDER BY id;

-- G-single, read skew: possible. The second read is the first on its segment.
TRUNCATE t; INSERT INTO t VALUES (1, 10), (2, 20);
1: BEGIN;
2: BEGIN;
1: SELECT * FROM t WHERE id = 1;
2: UPDATE t SET v = 12 WHERE id = 1;
2: UPDATE t SET v = 18 WHERE id = 2;
2: COMMIT;
1: SELECT * FROM t WHERE id = 2;
1: COMMIT;

-- G-single with a predicate that writes: possible.
TRUNCATE t; INSERT INTO t VALUES (1, 10), (2, 20);
1: BEGIN;
2: BEGIN;
1: SELECT * FROM t WHERE id = 1;
2: UPDATE t SET v = 12 WHERE id = 1;
2: UPDATE t SET v = 18 WHERE id = 2;
2: COMMIT;
1: DELETE FROM t WHERE v = 20;
1: COMMIT;
SELECT * FROM t ORDER BY id;

-- G2-item, write skew: possible.
TRUNCATE t; INSERT INTO t VALUES (1, 10), (2, 20);
1: BEGIN;
2: BEGIN;
1: SELECT * FROM t ORDER BY id;
2: SELECT * FROM t ORDER BY id;
1: UPDATE t SET v = 11 WHERE id = 1;
2: UPDATE t SET v = 21 WHERE id = 2;
1: COMMIT;
2: COMMIT;
SELECT * FROM t ORDER BY id;

-- A writer goes on if the one that it waited for rolls back.
TRUNCATE t; INSERT INTO t VALUES (1, 10), (2, 20);
1: BEGIN;
2: BEGIN;
1: UPDATE t SET v = v + 100;
2&: UPDATE t SET v = v + 1;
1: ROLLBACK;
2<:
2: COMMIT;
SELECT * FROM t ORDER BY id;
DROP TABLE t;
