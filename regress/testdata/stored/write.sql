-- What each release stores for later ones to open. stored_test.go knows these contents.
CREATE TYPE colour AS ENUM ('green', 'red');
CREATE TABLE fruit (
    id int PRIMARY KEY, code text UNIQUE, grams int CHECK (grams > 0), price numeric(6, 2),
    picked date, colour colour, note text DEFAULT 'none'
) DISTRIBUTED BY (id);
CREATE INDEX fruit_grams ON fruit (grams DESC);
CREATE VIEW heavy AS SELECT id, code FROM fruit WHERE grams >= 1000;
CREATE TABLE kinds (id serial, name text, ratio float8, at timestamptz, facts jsonb, tags text[]) DISTRIBUTED REPLICATED;
CREATE USER ann PASSWORD 'plum';
GRANT SELECT ON heavy TO ann;

-- Pages.
INSERT INTO fruit SELECT g, 'f' || g, g, g / 4.0, date '2020-01-01' + g, 'green', NULL FROM generate_series(1, 400) g;
INSERT INTO kinds (name, ratio, at, facts, tags) VALUES ('plum', 0.5, '2020-01-01 12:00+00', '{"stone": true}', '{a,b}');

-- It also keeps vacuum from folding in what follows.
BEGIN;
INSERT INTO fruit (id, code, grams) SELECT g, 'f' || g, 5000 FROM generate_series(901, 906) g;
UPDATE fruit SET note = 'prepared' WHERE id = 400;
PREPARE TRANSACTION 'harvest';

-- Patches.
UPDATE fruit SET colour = 'red' WHERE id <= 200;

-- Loose rows, and their history.
INSERT INTO fruit (id, code, grams) VALUES (501, 'f501', 1000), (502, 'f502', 2000);
UPDATE fruit SET grams = 3000, code = 'renamed' WHERE id = 7;
DELETE FROM fruit WHERE id = 8;
BEGIN;
UPDATE fruit SET grams = 9000 WHERE id = 9;
ROLLBACK;
