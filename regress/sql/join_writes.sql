-- UPDATE ... FROM, DELETE ... USING and writes in WITH.
CREATE TABLE t (k int PRIMARY KEY, g int, v int) DISTRIBUTED BY (k);
CREATE TABLE s (g int, v int) DISTRIBUTED BY (v);
CREATE TABLE r (g int, v float8) DISTRIBUTED REPLICATED;
INSERT INTO t SELECT i, i % 3, 0 FROM generate_series(1, 6) i;
INSERT INTO s VALUES (0, 10), (1, 20), (1, 20);
INSERT INTO r SELECT g, 0 FROM t;

-- A row that has two matches changes once.
WITH u AS (UPDATE t SET v = t.v + s.v FROM s WHERE s.g = t.g RETURNING k, t.v, s.v AS added) SELECT * FROM u ORDER BY k;
WITH u AS (UPDATE t SET k = k + s.v FROM s WHERE s.g = t.g RETURNING k, s.g) SELECT * FROM u ORDER BY k;
UPDATE t SET (g, v) = (SELECT count(*), max(v) FROM s WHERE s.g = t.g);
CREATE SEQUENCE n;
WITH u AS (UPDATE t SET v = 0 * nextval('n') + s.v + 1 FROM s WHERE s.g = t.g RETURNING k, s.v) SELECT * FROM u ORDER BY k;
SELECT * FROM t ORDER BY k;
WITH d AS (DELETE FROM t USING s WHERE t.v = s.v RETURNING k, s.g), i AS (INSERT INTO s SELECT g, k FROM d RETURNING v) SELECT * FROM i ORDER BY 1;
DELETE FROM t WHERE k NOT IN (SELECT v + 3 FROM s) AND nextval('n') > 0;
SELECT * FROM t ORDER BY k;

-- Every copy of a replicated table ends the same.
UPDATE r SET v = s.v FROM s WHERE s.g = r.g AND s.v % 10 = 0;
SELECT * FROM r ORDER BY 1;
UPDATE r SET v = random() FROM s WHERE s.g = r.g;
INSERT INTO r SELECT k, random() FROM t;
DELETE FROM r USING s WHERE r.g = s.g + 2 AND s.v = 10;
INSERT INTO r SELECT 99, i FROM generate_series(1, 200) i;
WITH d AS (DELETE FROM r WHERE g = 99 AND random() < 0.5 RETURNING 1) SELECT count(*) BETWEEN 1 AND 199 FROM d;
SELECT count(*) AS different FROM (
  (SELECT * FROM r WHERE gp_segment_id = 0 EXCEPT ALL SELECT * FROM r WHERE gp_segment_id = 1) UNION ALL
  (SELECT * FROM r WHERE gp_segment_id = 2 EXCEPT ALL SELECT * FROM r WHERE gp_segment_id = 0)) d;

-- Row locks.
SELECT k, s.v FROM t JOIN s ON s.v + 3 = k ORDER BY k LIMIT 1 FOR UPDATE;
SELECT r.g FROM r JOIN s USING (g) WHERE s.v = 10 FOR SHARE OF r;
