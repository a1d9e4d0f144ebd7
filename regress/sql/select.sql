-- The same queries over each form that rows are stored in.
CREATE TABLE sales (id int, city text, qty int, price numeric(6,2), day date) DISTRIBUTED BY (id);
\set fill 'INSERT INTO sales SELECT g, CASE g % 4 WHEN 0 THEN ''Lima'' WHEN 1 THEN ''Oslo'' WHEN 2 THEN ''Pune'' END,'
\set fill :fill ' nullif(g % 7, 0), nullif(g * 37 % 1000, 370) / 8.0, date ''2024-01-01'' + g / 3 FROM generate_series'

-- Under 32 rows a segment are stored loose.
\set rows 60
:fill(1, :rows) g;
\i data/queries.psql

-- More make pages. These lie among loose rows, and among rows of both forms that were rolled back.
\set rows 20010
BEGIN;
:fill(1, 5000) g;
:fill(1, 10) g;
ROLLBACK;
:fill(61, 20000) g;
:fill(20001, :rows) g;
\i data/queries.psql
DROP TABLE sales;

-- Without a table.
SELECT 1, 'a' AS b, NULL::int, 2 > 1, current_user;
SELECT 1 WHERE false;
SELECT count(*);
SELECT * FROM generate_series(10, 1, -4);
SELECT n FROM generate_series(0.5, 2, 0.75) AS s(n) ORDER BY n DESC;
SELECT * FROM generate_series(timestamp '2024-01-31', '2024-04-01', '1 mon') day;
SELECT generate_series(1, 2) * 10 AS tens, generate_series(1, 3);
SELECT count(*) FROM generate_series(1, NULL::int);
SELECT g FROM generate_series(9223372036854775806, 9223372036854775807) g;
SELECT g % 3 AS rest, sum(g) FROM generate_series(1, 100000) g GROUP BY 1 ORDER BY 1;
VALUES (1, 'one'), (2.5, NULL);

-- Enough rows for a top-N sort to sift its scan, and for LIKE to search many values at once.
CREATE TABLE many AS SELECT g, nullif(g * 7919 % 50021, 77) AS n, md5(g::text) AS s FROM generate_series(1, 60000) g DISTRIBUTED BY (g);
SELECT g, n FROM many ORDER BY n DESC, g LIMIT 4;
SELECT g, n FROM many WHERE g % 2 = 0 ORDER BY n, g LIMIT 3;
SELECT g FROM many ORDER BY s LIMIT 2;
SELECT count(*) FILTER (WHERE s LIKE '%abc%'), count(*) FILTER (WHERE s NOT LIKE 'c%00%f%'), count(*) FILTER (WHERE s LIKE '%4ca4238a0b9%') FROM many;

-- A value that a segment has counted stays counted when its memory fills.
CREATE TABLE twice AS SELECT g % 3000 AS k, g % 3000 + 0.5 AS d FROM generate_series(1, 60000) g DISTRIBUTED BY (k);
SET work_mem = '16kB';
SELECT max(n), count(*) FROM (SELECT count(DISTINCT k) AS n FROM twice GROUP BY d) s;
