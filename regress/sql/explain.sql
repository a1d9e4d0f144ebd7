CREATE TABLE t (a int, b int, c text) DISTRIBUTED BY (a);
CREATE TABLE copied (a int) DISTRIBUTED REPLICATED;

-- Filters, partial aggregates, sorts and limits run on the segments.
EXPLAIN SELECT * FROM t WHERE b > 1 AND c LIKE 'x%';
EXPLAIN SELECT count(*), avg(b) FROM t;
EXPLAIN SELECT b, sum(a) FROM t GROUP BY b HAVING count(*) > 1;
EXPLAIN SELECT a, sum(b) FROM t GROUP BY a;
EXPLAIN SELECT DISTINCT b FROM t;
EXPLAIN VERBOSE SELECT a + b FROM t ORDER BY c DESC LIMIT 5;

-- These need one segment, or none.
EXPLAIN SELECT * FROM t WHERE a = 1;
EXPLAIN SELECT count(*) FROM copied;
EXPLAIN SELECT sum(g) FROM generate_series(1, 10) g;
EXPLAIN SELECT * FROM gp_segment_configuration;

-- New rows go where the table's policy says. EXPLAIN itself writes nothing.
EXPLAIN INSERT INTO t VALUES (1, 2, 'x');
EXPLAIN INSERT INTO t SELECT b, a FROM t;
EXPLAIN INSERT INTO copied SELECT a FROM t;
SELECT count(*) FROM t;

DROP TABLE t, copied;
