\set VERBOSITY verbose
CREATE TABLE t (n numeric, price numeric(7,2)) DISTRIBUTED BY (n);
INSERT INTO t VALUES (1.500, 1.005), (-0.001, -0.001), (1e3, 99999.994), (999999999999999999, 12), (' 1e-20 ', '-2.675'),
  (123456789012345678901234567890.123456789, 0), (NULL, NULL);
SELECT * FROM t ORDER BY n;
SELECT n + price AS plus, n * price AS times FROM t ORDER BY n;
SELECT n / 7 AS seventh, n % 7 AS rest, round(n, 1), trunc(n, -2) FROM t ORDER BY n;
SELECT sum(n), avg(n) FROM t;
SELECT sum(price), avg(price), min(price), max(n) FROM t;
SELECT price::int, price::float8, price::text, ceil(price), floor(price), abs(price) FROM t WHERE price < 0;
SELECT 1 / 3.0 AS third, 2.0 ^ 10 AS power, 1.10 = 1.1 AS equal, 0.1::float4::numeric AS narrow, 1234::numeric(2,-2) AS hundreds;

-- Sums outgrow machine integers, on pages too.
TRUNCATE t;
INSERT INTO t SELECT 999999999999999999 - g, g / 100.0 FROM generate_series(1, 3000) g;
SELECT sum(n), avg(n), sum(n * n), sum(price * price), avg(price) FROM t;
SELECT count(*) FROM t WHERE price > 29.995;
SELECT count(*) FROM t WHERE price = 1;

INSERT INTO t VALUES ('NaN', 'NaN'), ('Infinity', 1), ('-inf', 1);
SELECT n, n + 1 AS plus, n * 0 AS times, n::float8 AS float FROM t WHERE abs(n) > 1e30 ORDER BY n;
SELECT min(n), max(n), sum(n), max(price) FROM t;

INSERT INTO t (price) VALUES (99999.995);
INSERT INTO t (price) VALUES ('Infinity');
INSERT INTO t (n) VALUES ('1.2.3');
SELECT n / 0 FROM t;
SELECT n::int FROM t WHERE n = 'NaN';
SELECT price::numeric(3,2) FROM t;
SELECT 1e131071 * 10;
SELECT 1::numeric(1001);
DROP TABLE t;
