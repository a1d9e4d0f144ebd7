CREATE TABLE t (k int PRIMARY KEY, a int2, s varchar(9), n numeric) DISTRIBUTED BY (k);
INSERT INTO t SELECT g, nullif(g % 100, 0), 's' || g % 7, g / 4.0 FROM generate_series(1, 20000) g;
CREATE INDEX t_a_s ON t (a, s DESC);
CREATE INDEX t_n ON t (n);
SELECT * FROM t WHERE k = 77;
SELECT k FROM t WHERE k = 77::int8 AND k = 77.0;
SELECT k FROM t WHERE k = 5000000000;
SELECT count(*) FROM t WHERE k < 5000000000 AND a > -100000;
SELECT k FROM t WHERE k IN (9, NULL, 3, 9, 30000) ORDER BY k;
SELECT count(*), min(k) FROM t WHERE k > 100 AND k <= 200;
SELECT count(*) FROM t WHERE k BETWEEN 9 AND 3;
SELECT count(*) FROM t WHERE a IS NULL AND s = 's3';
SELECT count(*) FROM t WHERE a IN (1, 2) AND s > 's4';
SELECT count(*) FROM t WHERE a = 1 AND s = 's4 '::char(3);
SELECT k FROM t WHERE n IN (2, 2.50) ORDER BY k;
SELECT k FROM t ORDER BY k DESC LIMIT 2 OFFSET 1;
SELECT k FROM t WHERE k > 500 AND a = 7 ORDER BY k LIMIT 2;
SELECT a, s FROM t ORDER BY a DESC, s LIMIT 1;
SELECT a, s FROM t WHERE a IN (9, 8) ORDER BY a, s DESC LIMIT 1;
SELECT max(a) FROM t;
SELECT min(s) FROM t WHERE a = 3;
UPDATE t SET n = -n WHERE n < 1;
DELETE FROM t WHERE n = -0.75;
SELECT k FROM t ORDER BY n LIMIT 3;

-- From here on PostgreSQL has nothing to compare.
EXPLAIN SELECT * FROM t WHERE k = 77 AND a = 77;
EXPLAIN SELECT * FROM t WHERE a = 1 ORDER BY s LIMIT 3;
EXPLAIN UPDATE t SET a = 0 WHERE k = pg_backend_pid() * 0;
