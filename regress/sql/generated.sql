-- Generated columns follow the rest of the row, however it is written.
CREATE TABLE t (id serial PRIMARY KEY, twice bigint GENERATED ALWAYS AS (a * 2 + id) STORED CHECK (twice < 1000), a int, s text,
  low text GENERATED ALWAYS AS (lower(s)) STORED UNIQUE);
\d t
INSERT INTO t (a, s) VALUES (1, 'A');
INSERT INTO t (a, s) VALUES (2, 'B'), (3, 'C');
INSERT INTO t (a, twice) VALUES (4, DEFAULT), (5, DEFAULT) RETURNING *;
INSERT INTO t (a) SELECT g FROM generate_series(6, 7) g;
COPY t FROM STDIN;
20	8	D
\.
UPDATE t SET a = a + 10 WHERE id = 1 RETURNING *;
UPDATE t SET twice = DEFAULT, s = 'Z' WHERE id = 2;
UPDATE t SET id = 30 WHERE id = 3;
INSERT INTO t (id, a, s) VALUES (40, 9, 'd') ON CONFLICT (low) DO UPDATE SET a = excluded.twice RETURNING *;
SELECT * FROM t ORDER BY id;
INSERT INTO t (a, twice) VALUES (1, 1);
INSERT INTO t (id, a) VALUES (50, 500);
UPDATE t SET twice = 1;
COPY t (twice) TO STDOUT;
CREATE TABLE r (x float8, y float8 GENERATED ALWAYS AS (x * 2) STORED);
INSERT INTO r VALUES (random());
INSERT INTO r SELECT random() FROM t;
SELECT count(*) FROM r WHERE y = x * 2;
UPDATE r SET x = random();

-- Changes to the table.
ALTER TABLE t RENAME a TO b;
ALTER TABLE t ADD c int DEFAULT 3, ADD d int GENERATED ALWAYS AS (b + c) STORED NOT NULL;
ALTER TABLE t ALTER b TYPE bigint;
ALTER TABLE t ALTER d TYPE numeric;
ALTER TABLE t ALTER d SET DEFAULT 1;
ALTER TABLE t DROP s;
ALTER TABLE t DROP s CASCADE;
ALTER TABLE t ALTER twice DROP EXPRESSION;
UPDATE t SET b = 0 WHERE id = 1;
SELECT * FROM t ORDER BY id;
CREATE TABLE twin (z int, LIKE t INCLUDING GENERATED);
INSERT INTO twin (id, b, c) VALUES (1, 2, 3) RETURNING *;
SELECT column_name, is_generated, generation_expression, column_default FROM information_schema.columns WHERE table_name = 'twin' ORDER BY 1;

-- The action of a foreign key is a write too.
CREATE TABLE child (p int REFERENCES t ON UPDATE CASCADE ON DELETE SET NULL, q int GENERATED ALWAYS AS (-p) STORED);
INSERT INTO child VALUES (1), (2);
UPDATE t SET id = 100 WHERE id = 1;
DELETE FROM t WHERE id = 2;
SELECT * FROM child ORDER BY 1;
ALTER TABLE child ADD FOREIGN KEY (q) REFERENCES t ON UPDATE CASCADE;

CREATE TABLE bad (a int GENERATED ALWAYS AS (b) STORED, b int GENERATED ALWAYS AS (1) STORED);
CREATE TABLE bad (a float8 GENERATED ALWAYS AS (random()) STORED);
CREATE TABLE bad (a int DEFAULT 1 GENERATED ALWAYS AS (1) STORED);
CREATE TABLE bad (a int GENERATED ALWAYS AS ((SELECT 1)) STORED);
CREATE TABLE bad (a bool GENERATED ALWAYS AS (bad IS NULL) STORED);
DROP TABLE t, r, twin, child;
