-- Long values and wide numerics, in pages that vacuum repacks.
CREATE TABLE t (id int PRIMARY KEY, s text, n numeric) DISTRIBUTED BY (id);
INSERT INTO t SELECT g, 'x', g FROM generate_series(1, 300) g;
UPDATE t SET s = repeat('y', 3000000), n = repeat('9', 3000)::numeric WHERE id < 7;
UPDATE t SET s = NULL, n = 0.001 WHERE id % 100 = 0;
VACUUM t;
SELECT count(s), sum(length(s)), sum(length(n::text)), min(n) FROM t;

-- A long default is written to the rows, and a short one is not.
ALTER TABLE t ADD long text DEFAULT repeat('l', 100000), ADD short text DEFAULT 's';
ALTER TABLE t ADD late numeric DEFAULT 1e30;
UPDATE t SET long = NULL, short = NULL, late = NULL WHERE id % 3 = 0;
VACUUM t;
SELECT sum(length(long)), count(short), sum(late) FROM t;
DROP TABLE t;
