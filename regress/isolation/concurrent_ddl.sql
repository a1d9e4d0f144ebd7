-- A new table is unseen until it commits, and its name is held until then.
1: BEGIN;
1: CREATE TABLE t (a int) DISTRIBUTED BY (a);
2: SELECT * FROM t;
2&: CREATE TABLE t (b text) DISTRIBUTED BY (b);
1: ROLLBACK;
2<:
1: BEGIN;
1: CREATE TABLE u (a int) DISTRIBUTED BY (a);
2&: CREATE TABLE u (a int) DISTRIBUTED BY (a);
3&: CREATE TABLE IF NOT EXISTS u (a int) DISTRIBUTED BY (a);
1: COMMIT;
2<:
3<:

-- Those who waited for a DROP find the table gone.
1: BEGIN;
1: DROP TABLE u;
2&: INSERT INTO u VALUES (1);
3&: DROP TABLE IF EXISTS u;
1: COMMIT;
2<:
3<:

-- One who waited, with a cached plan, finds the table that took the name.
2: SELECT * FROM t;
1: BEGIN;
1: DROP TABLE t;
1: CREATE TABLE t (c int, d int) DISTRIBUTED REPLICATED;
1: INSERT INTO t VALUES (1, 2);
2&: SELECT * FROM t;
1: COMMIT;
2<:

-- An old snapshot sees a new table, and none of its rows.
2: BEGIN ISOLATION LEVEL REPEATABLE READ;
2: SELECT count(*) FROM t;
CREATE TABLE u (a int) DISTRIBUTED BY (a);
INSERT INTO u SELECT generate_series(1, 12);
2: SELECT count(*) FROM u;
2: COMMIT;

-- DDL waits on a segment for a reader in utility mode.
0U: BEGIN;
0U: SELECT count(*) FROM u;
1&: DROP TABLE t, u;
0U: COMMIT;
1<:
!settle
