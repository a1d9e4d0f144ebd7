-- Views: what they show, what they depend on, and writes through them.
CREATE TABLE t (a int PRIMARY KEY, b text DEFAULT 'none', c int CHECK (c > 0));
CREATE TABLE u (a int, d date) DISTRIBUTED RANDOMLY;
INSERT INTO t SELECT g, 'b' || g, g * 10 FROM generate_series(1, 6) g;
INSERT INTO u VALUES (1, '2024-01-01'), (1, '2024-01-02'), (5, NULL);
CREATE VIEW small (id, label) AS SELECT a, b, c * 2 AS twice, 'x' AS constant FROM t WHERE a < 4;
CREATE VIEW counted AS SELECT t.*, count(d) FROM t LEFT JOIN u USING (a) GROUP BY t.a;
CREATE VIEW both_of AS SELECT id, count FROM small JOIN counted ON id = a;
SELECT * FROM small ORDER BY id;
SELECT * FROM both_of ORDER BY id;
SELECT u.a, s.constant, s FROM u LEFT JOIN small s ON s.id = u.a ORDER BY 1;
SELECT a, (SELECT label FROM small WHERE id = t.a) FROM t WHERE a IN (SELECT id + 2 FROM small) ORDER BY a;
WITH t AS (SELECT 0) SELECT count(*) FROM small;
SELECT id FROM small ORDER BY id FOR UPDATE;
CREATE RECURSIVE VIEW up (n) AS SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 3;
TABLE up;

CREATE VIEW small AS SELECT 1;
CREATE VIEW bad (x, y) AS SELECT 1;
CREATE VIEW bad AS SELECT 1 AS x, 2 AS x;
CREATE VIEW bad AS SELECT nope FROM t;
CREATE VIEW bad AS WITH w AS (DELETE FROM t RETURNING a) SELECT * FROM w;
CREATE OR REPLACE VIEW t AS SELECT 1;
CREATE OR REPLACE VIEW both_of AS SELECT 1 AS id;
CREATE OR REPLACE VIEW both_of AS SELECT 1 AS key, 2::bigint AS count;
CREATE OR REPLACE VIEW both_of AS SELECT 1 AS id, 2 AS count;
COPY small TO STDOUT;
TRUNCATE small;
DROP TABLE small;

-- A prepared statement follows a view that is replaced, unless that is rolled back.
PREPARE p AS SELECT sum(id) FROM both_of;
EXECUTE p;
BEGIN;
CREATE OR REPLACE VIEW both_of AS SELECT 100 AS id, 2::bigint AS count, 'more' AS extra;
EXECUTE p;
ROLLBACK;
EXECUTE p;
CREATE VIEW hen AS SELECT 1 AS x;
CREATE VIEW egg AS TABLE hen;
CREATE OR REPLACE VIEW hen AS TABLE egg;
TABLE hen;
DROP VIEW hen, egg;

-- Names and literals keep the meaning that they had.
SET datestyle = dmy;
CREATE VIEW dated AS SELECT * FROM u WHERE d = '02/01/2024';
SET datestyle = mdy;
ALTER TABLE u ADD e int;
ALTER TABLE u RENAME d TO day;
ALTER TABLE u RENAME a TO d;
ALTER TABLE u RENAME TO w;
CREATE TABLE u (a int);
ALTER VIEW dated RENAME COLUMN a TO key;
TABLE dated;
SELECT pg_get_viewdef('dated', true);
SELECT pg_get_viewdef('counted', true);
SELECT a, count FROM counted WHERE count > 0;

ALTER TABLE t DROP c;
ALTER TABLE t ALTER b TYPE varchar(9);
ALTER TABLE t DROP CONSTRAINT t_pkey;
ALTER TABLE w DROP e;
DROP VIEW small;
BEGIN;
DROP TABLE t CASCADE;
ROLLBACK;
BEGIN;
ALTER TABLE w DROP day CASCADE;
ROLLBACK;

-- A write reaches only the rows that the view shows.
INSERT INTO small VALUES (0, 'zero') RETURNING *;
INSERT INTO small (id) VALUES (-1), (9) RETURNING id, label;
INSERT INTO small VALUES (1, 'again') ON CONFLICT (id) DO UPDATE SET label = small.label || excluded.label RETURNING *;
UPDATE small SET label = twice || constant WHERE id > 2 RETURNING *;
UPDATE small s SET id = 20 FROM w WHERE s.id = w.d + 1 AND day = '2024-01-01' RETURNING id, day;
CREATE VIEW smaller AS SELECT label AS name, id AS key FROM small s WHERE s.id < (SELECT min(d) FROM w);
UPDATE smaller SET name = DEFAULT WHERE key = 0;
DELETE FROM smaller WHERE key <> 0 RETURNING *;
SELECT * FROM t ORDER BY a;
INSERT INTO small VALUES (7, 'x', 2);
UPDATE small SET twice = 1;
UPDATE small SET c = 1;
UPDATE small SET id = 1;
\set VERBOSITY terse
DELETE FROM counted;
UPDATE both_of SET id = 1;
INSERT INTO up VALUES (1);
