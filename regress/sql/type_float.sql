\set VERBOSITY verbose
CREATE TABLE t (r float4, d float8) DISTRIBUTED BY (d);
INSERT INTO t VALUES (0.1, 0.1), ('-0', '-0'), (1e6, 1e15), (123456.789, 123456789012345.6), (1e-5, 1e-4),
  (3.4028235e38, 1.7976931348623157e308), ('1e-45', '5e-324'), ('inf', 'Infinity'), ('-inf', ' -INFINITY '), ('nan', 'NaN'), (NULL, NULL);
SELECT r, d, r::float8 AS widened, r = d AS equal FROM t ORDER BY d;
SELECT min(r), max(r), min(d), max(d), sum(r), count(*) FILTER (WHERE d > 'Infinity') AS nans FROM t;
SELECT sum(g / 4::float8), avg(g / 4::float4) FROM generate_series(1, 100) g;
SELECT d + 0.2 AS plus, d * r AS times, r / 3::float4 AS third, d ^ 2 AS square, d::numeric AS exact, r::text FROM t WHERE d = 0.1;
SELECT round(2.5::float8), ceil(-0.5::float8), floor(-0.5::float8), trunc(2.9::float8), sqrt(2::float8), abs(-1.5::float4);
SET extra_float_digits = 0;
SELECT d + 0.2 AS plus, (d + 0.2)::text AS on_segment FROM t WHERE d = 0.1;
RESET extra_float_digits;

SELECT d * 2 FROM t;
SELECT r + r FROM t;
SELECT d / 1e10 FROM t;
SELECT d / 0 FROM t;
SELECT d::float4 FROM t WHERE d > 1e300;
SELECT r::int8 FROM t;
SELECT sqrt(d) FROM t;
SELECT d % 2 FROM t;
INSERT INTO t (r) VALUES ('1e39');
INSERT INTO t (d) VALUES ('1e-400');
INSERT INTO t (d) VALUES ('1,5');
DROP TABLE t;
