\set VERBOSITY verbose
CREATE TABLE t (s int2, i int4, b int8) DISTRIBUTED BY (i);
INSERT INTO t VALUES (-32768, -2147483648, -9223372036854775808), (32767, 2147483647, 9223372036854775807),
  (' 7 ', '+7', '-7'), (0, 0, 0), (NULL, NULL, NULL);
SELECT * FROM t ORDER BY i;
SELECT s + s AS ss, s + i AS si, i * b AS ib, s / 2.0 AS sn, i + 1::float4 AS fl FROM t \gdesc
SELECT i / 2 AS half, i % 3 AS rest, b / -2 AS quotient, b % -1 AS none, s::int8 * s AS square FROM t ORDER BY i;
SELECT i & 12 AS and, i | 8 AS or, i # 1 AS xor, ~i AS not, i << 2 AS left, i >> 1 AS right, abs(b), -b AS minus FROM t WHERE i = 7;
SELECT sum(s), sum(i), sum(b), avg(s), avg(i), avg(b), min(b), max(s) FROM t;
SELECT sum(b), avg(b) FROM t WHERE b >= 0 OR s = 7;
SELECT sum(9223372036854775807 + 0 * i) FROM t;
SELECT 2.5::int AS n25, 3.5::int AS n35, 2.5::float8::int AS f25, 3.5::float8::int AS f35, true::int AS yes, 7::bool AS seven;
SELECT 2147483647 AS a, 2147483648 AS b, -2147483648 AS c, 9223372036854775808 AS d \gdesc

-- Overflow is found on the segments as on the coordinator.
SELECT s + 1::int2 FROM t;
SELECT i - 1 FROM t;
SELECT b * 2 FROM t;
SELECT -i FROM t;
SELECT abs(b) FROM t;
SELECT b / -1 FROM t;
SELECT b::int FROM t;
SELECT 1 % i FROM t;
SELECT 2147483647 + 1;
SELECT 'NaN'::float8::int;
INSERT INTO t (s) VALUES (32768);
INSERT INTO t (s) VALUES ('32768');
INSERT INTO t (i) VALUES ('1.5');
INSERT INTO t (b) VALUES ('');

-- A guard keeps a row from the operator that would fail on it.
SELECT CASE WHEN i <> 0 THEN 14 / i END AS guarded, coalesce(i, 1 / i) AS lazy FROM t ORDER BY i;
DROP TABLE t;
