\set VERBOSITY verbose
CREATE TABLE t (d date, ts timestamp, tz timestamptz) DISTRIBUTED BY (d);
INSERT INTO t VALUES ('2024-02-29', '2024-02-29 23:59:59.9999995', '2024-03-10 06:30:00.25+00'),
  ('Jan 8, 1999', '19990108T040506', '1999-01-08 04:05:06 America/New_York'),
  ('0044-03-15 BC', '0044-03-15 12:00 BC', '1850-01-01 00:00 UTC'),
  ('infinity', 'infinity', 'infinity'), ('-infinity', '-infinity', '-infinity'), (NULL, NULL, NULL);
SELECT * FROM t ORDER BY d;
SELECT d + 1 AS next, d + interval '1 year' AS later, ts::date, d::timestamp, d < ts AS less FROM t ORDER BY t.d;
SELECT d - '2000-01-01' AS days, ts - '2000-01-01' AS since, extract(dow FROM d) AS dow, extract(epoch FROM tz) AS epoch,
  date_trunc('month', ts) FROM t WHERE d BETWEEN '1000-01-01' AND '3000-01-01' ORDER BY d;
SELECT min(d), max(ts), max(tz) FROM t WHERE d < 'infinity';
SELECT '2024-01-01 10:00:00.567'::timestamp(1), 'epoch'::timestamptz, '2024-01-01 24:00'::timestamp;

-- The segments work in the session's zone and style.
SET TimeZone = 'America/New_York';
SELECT tz, tz::text, tz::date, tz::timestamp, tz AT TIME ZONE 'Asia/Kolkata' AS kolkata FROM t ORDER BY d;
SELECT tz + '1 day' AS day, tz + '24 h' AS hours, date_trunc('day', tz) FROM t WHERE d = '2024-02-29';
SET DateStyle = 'ISO, DMY';
SELECT d, d::text, tz, ('01/02/' || extract(year FROM d))::date - date '2024-01-01' AS read FROM t WHERE d = '29/02/2024';
RESET ALL;
-- PostgreSQL would guess that the month comes first. Drupe waits to be told.
INSERT INTO t (d) VALUES ('01/02/2024');

INSERT INTO t (d) VALUES ('2023-02-29');
INSERT INTO t (ts) VALUES ('noon');
INSERT INTO t (ts) VALUES ('294277-01-01');
INSERT INTO t (tz) VALUES ('2024-01-01 00:00 Mars/Olympus');
SELECT d + 2147483647 FROM t;
SELECT ts + interval '300000 years' FROM t;
SELECT d - d FROM t;
SELECT d + d FROM t;
SELECT extract(hour FROM d) FROM t;
DROP TABLE t;

CREATE TABLE t (i interval) DISTRIBUTED BY (i);
INSERT INTO t VALUES ('1 year 2 mons 3 days 04:05:06.7'), ('P1DT2H'), ('1.5 weeks ago'), ('-1 mon +1 day -00:00:01'), ('100:00'), ('0'), (NULL);
SELECT i, -i AS minus, i * 1.5 AS times, i / 4 AS quarter, extract(epoch FROM i) FROM t ORDER BY i;
SELECT sum(i), avg(i), min(i), max(i) FROM t;
SELECT date '2024-01-31' + i AS moved FROM t WHERE i > '1 day' ORDER BY 1;
SELECT interval '90' minute, interval '1-2' year to month, '1.2345 s'::interval(2), interval '1 day' = '24 h' AS equal;
INSERT INTO t VALUES ('1 fortnight');
INSERT INTO t VALUES ('2147483648 days');
SELECT i * 1e18 FROM t;
SELECT i / 0 FROM t;
DROP TABLE t;
RESET DateStyle;
SELECT '030424'::date;
