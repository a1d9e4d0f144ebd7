-- Indexes on expressions, and partial ones.
CREATE TYPE state AS ENUM ('open', 'shut');
CREATE TABLE u (pad int, id int PRIMARY KEY, email varchar(20), gone bool DEFAULT false, s state DEFAULT 'shut', n int, doc jsonb);
INSERT INTO u (id, email, n, doc) SELECT g, 'U' || g, g, jsonb_build_object('k', g % 50) FROM generate_series(1, 200) g;
CREATE UNIQUE INDEX ON u (lower(email)) WHERE NOT gone;
CREATE INDEX ON u ((doc ->> 'k'));
CREATE INDEX queue ON u (n DESC) WHERE s = 'open';
CREATE UNIQUE INDEX ON u (id, (n + 1));
CREATE INDEX guarded ON u ((1000 / n)) WHERE n > 0;
CREATE INDEX ON u ((n), n);

CREATE INDEX mixed ON u (coalesce(n, 0) DESC, (id::text), (email || 'x')) WHERE id IN (1, 2) OR n BETWEEN 3 AND 4;
\d u
\d mixed
SELECT pg_get_indexdef(indexrelid), indkey, pg_get_expr(indexprs, indrelid), pg_get_expr(indpred, indrelid)
FROM pg_index WHERE indrelid = 'u'::regclass ORDER BY indexrelid;
SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace ORDER BY oid;
DROP INDEX mixed;

INSERT INTO u (id, email) VALUES (201, 'u7');
INSERT INTO u (id, email, gone, n) VALUES (201, 'u7', true, 0), (202, 'u7', true, 0);
UPDATE u SET gone = false WHERE id = 201;
UPDATE u SET gone = id = 7 WHERE id IN (7, 201);
UPDATE u SET email = lower(email) WHERE id < 20;
SELECT id FROM u WHERE lower(email) = 'u7' AND NOT gone;
SELECT id FROM u WHERE lower(email) = 'u7' ORDER BY id;
SELECT id FROM u WHERE doc ->> 'k' = '3' ORDER BY id;
SELECT id FROM u WHERE doc ->> 'other' = '3' ORDER BY id;
UPDATE u SET s = 'open' WHERE id % 40 = 0;
UPDATE u SET s = 'shut' WHERE id = 200;
SELECT id FROM u WHERE s = 'open' ORDER BY n DESC LIMIT 2;
SELECT id FROM u WHERE s = 'shut' AND n > 0 ORDER BY n DESC LIMIT 2;
SELECT id FROM u WHERE n >= 100 AND 1000 / n = 9 ORDER BY id LIMIT 2;

EXPLAIN (COSTS OFF) SELECT id FROM u WHERE lower(email) = 'u7' AND NOT gone;
EXPLAIN (COSTS OFF) SELECT id FROM u WHERE lower(email) = 'u7';
EXPLAIN (COSTS OFF) SELECT id FROM u WHERE doc ->> 'k' = '3';
EXPLAIN (COSTS OFF) SELECT id FROM u WHERE s = 'open';
EXPLAIN (COSTS OFF) SELECT id FROM u WHERE n >= 100 AND 1000 / n = 9;

INSERT INTO u (id, email) VALUES (203, 'U8') ON CONFLICT (lower(email)) DO NOTHING;
INSERT INTO u (id, email) VALUES (203, 'U8') ON CONFLICT (email) WHERE NOT gone DO NOTHING;
INSERT INTO u (id, email) VALUES (203, 'U8') ON CONFLICT DO NOTHING;
INSERT INTO u (id, email, gone) VALUES (203, 'U8', false), (204, 'U9', true)
    ON CONFLICT (lower(email)) WHERE NOT gone AND id > 0 DO UPDATE SET email = excluded.email RETURNING id, email;
INSERT INTO u (id, n) VALUES (9, 9) ON CONFLICT ((n + 1), id) DO UPDATE SET n = -1 RETURNING id, n;

-- A formula that fails refuses the row.
INSERT INTO u (id, n) VALUES (205, 2147483647);
UPDATE u SET n = 2147483647 WHERE id = 1;
INSERT INTO u (id, n) SELECT g, 2147483647 - 1000 + g FROM generate_series(900, 1000) g;
CREATE INDEX ON u ((1 / n));
VACUUM u;
SELECT count(*) FROM u;

-- Indexes follow their columns.
ALTER TABLE u DROP pad;
ALTER TABLE u RENAME email TO mail;
ALTER TABLE u ALTER mail TYPE text, ALTER n TYPE bigint;
ALTER TYPE state ADD VALUE 'ajar' BEFORE 'open';
EXPLAIN (COSTS OFF) SELECT id FROM u WHERE s = 'open';
ALTER TYPE state RENAME VALUE 'open' TO 'wide';
UPDATE u SET s = 'wide' WHERE id = 1;
SELECT id FROM u WHERE s = 'wide' ORDER BY n DESC;
INSERT INTO u (id, mail) VALUES (205, 'u30');
INSERT INTO u (id, n) VALUES (205, 2147483647);
ALTER TABLE u ALTER mail TYPE int USING id;
CREATE TABLE twin (x int, LIKE u INCLUDING ALL);
INSERT INTO twin (id, mail) VALUES (1, 'a'), (2, 'A');
ALTER TABLE u DROP gone;
INSERT INTO u (id, mail) VALUES (206, 'u30');
CREATE UNIQUE INDEX ON u (upper(mail)) WHERE id > 20 AND id NOT BETWEEN 200 AND 204;

CREATE INDEX ON u ((random()));
CREATE INDEX ON u (id) WHERE now() > '2000-01-01';
CREATE INDEX ON u (id) WHERE n;
CREATE INDEX ON u ((sum(n)));
CREATE INDEX ON u (((SELECT 1)));
CREATE INDEX ON u ((nope + 1));
CREATE INDEX ON u ((doc::json));

-- One row at most, with a constant for the key.
CREATE TABLE one (k int, chosen bool) DISTRIBUTED REPLICATED;
CREATE UNIQUE INDEX ON one ((true)) WHERE chosen;
INSERT INTO one VALUES (1, true), (2, false), (3, NULL), (4, false);
INSERT INTO one VALUES (5, true);
ALTER TABLE one SET DISTRIBUTED BY (k);
INSERT INTO one VALUES (5, true);
DROP TABLE u, twin, one;
DROP TYPE state;
