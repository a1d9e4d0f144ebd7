-- A cursor reads the snapshot of its DECLARE, also in the parts that it dispatches later.
CREATE TABLE t (a int PRIMARY KEY, b int);
INSERT INTO t SELECT g, 1 FROM generate_series(1, 12) g;
1: BEGIN;
1: DECLARE old CURSOR FOR
   WITH RECURSIVE r (a, total) AS (SELECT 0, 0 UNION ALL SELECT t.a, total + b FROM r JOIN t ON t.a = r.a + 1)
   SELECT * FROM r;
1: FETCH 2 FROM old;
UPDATE t SET b = 100;
DELETE FROM t WHERE a > 10;
1: DECLARE new CURSOR WITH HOLD FOR SELECT count(*), sum(b) FROM t;
1: UPDATE t SET b = -1;
VACUUM t;
1: FETCH LAST FROM old;

-- Its table is locked until the commit, and then no longer needed.
2&: DROP TABLE t;
1: COMMIT;
2<:
1: FETCH new;
