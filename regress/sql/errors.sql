-- Each error has PostgreSQL's SQLSTATE, and points at its cause.
\set VERBOSITY verbose
CREATE TABLE t (a int, b text) DISTRIBUTED BY (a);
SELECT * FORM t;
SELECT a FROM t WHERE;
SELECT 'é日本', nothing FROM t;
SELECT a,
       b
  FROM nowhere;
SELECT 1 \; SELECT u.a FROM t;
SELECT t.a FROM t AS u;
SELECT *;
SELECT $1;
SELECT nothing(a, b) FROM t;
SELECT a || a FROM t;
SELECT a FROM t WHERE a;
SELECT a FROM t WHERE a = 'one';
SELECT a::uuid FROM t;
SELECT a::nothing FROM t;
SELECT CASE WHEN true THEN a ELSE b END FROM t;
SELECT a, count(*) FROM t;
SELECT b FROM t GROUP BY a;
SELECT a FROM t WHERE count(*) > 1;
SELECT sum(count(*)) FROM t;
SELECT count(*) FROM t GROUP BY 1;
SELECT a FROM t ORDER BY 3;
SELECT a AS x, b AS x FROM t ORDER BY x;
SELECT DISTINCT a FROM t ORDER BY b;
SELECT a FROM t LIMIT a;
SELECT a FROM t LIMIT -1;
SELECT a FROM t OFFSET -1;
SELECT * FROM generate_series(1, 2, 0);

-- A statement that ran before with other literals still points into its own text.
INSERT INTO t VALUES ('1', 'x');
INSERT INTO t VALUES ('one', 'x');
INSERT INTO t VALUES (2147483648, 'x');
DROP TABLE t;
