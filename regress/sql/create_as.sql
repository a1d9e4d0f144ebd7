-- CREATE TABLE AS, SELECT INTO and LIKE.
CREATE TABLE t (
    id int GENERATED ALWAYS AS IDENTITY (START 5) PRIMARY KEY, gone int,
    name varchar(5) NOT NULL DEFAULT 'none' CHECK (name <> ''), price numeric(4, 1));
ALTER TABLE t DROP gone;
CREATE INDEX ON t (price DESC);
COMMENT ON COLUMN t.name IS 'Short';
INSERT INTO t (price) SELECT g FROM generate_series(1, 20) g;
CREATE TABLE copied (key) AS SELECT id, name, price * 2 AS twice, 'x' AS label FROM t WHERE price > 5 DISTRIBUTED BY (twice);
\d copied
SELECT count(*), sum(key), sum(twice) FROM copied;
CREATE TABLE everywhere AS SELECT id, random() AS r FROM t DISTRIBUTED REPLICATED;
SELECT count(*) FROM t JOIN everywhere USING (id);
CREATE TABLE bare AS TABLE t WITH NO DATA DISTRIBUTED RANDOMLY;
SELECT count(*) FROM bare;
SELECT 1 AS n INTO united UNION SELECT 2;
SELECT sum(n) FROM united;
CREATE TABLE moved AS WITH d AS (DELETE FROM copied WHERE key > 22 RETURNING key) SELECT * FROM d DISTRIBUTED BY (key);
SELECT (SELECT count(*) FROM copied), array_agg(key ORDER BY key) FROM moved;

CREATE TABLE IF NOT EXISTS copied AS SELECT 1;
CREATE TABLE copied AS SELECT 1;
CREATE TABLE bad (a, b) AS SELECT 1;
CREATE TABLE bad AS SELECT 1 AS a, 2 AS a;
CREATE TABLE bad AS SELECT (1, 2);
CREATE TABLE bad AS SELECT 1 / (id - 20) AS a FROM t DISTRIBUTED BY (a);
SELECT to_regclass('bad');
SELECT (SELECT 1 INTO bad);

CREATE TABLE alike (first int, LIKE t);
\d alike
CREATE TABLE twin (first int, LIKE t INCLUDING ALL);
\d twin
INSERT INTO twin (name) VALUES ('');
INSERT INTO twin DEFAULT VALUES RETURNING *, col_description('twin'::regclass, 3);
CREATE TABLE bad (id int, LIKE t);
CREATE TABLE bad (LIKE t_id_seq);
CREATE TABLE heir (LIKE everywhere);
SELECT relname, pg_get_table_distributedby(oid) FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace ORDER BY 1;

-- The same text again, with another plan.
CREATE TABLE again AS SELECT id FROM t WHERE id IN (SELECT key FROM copied) DISTRIBUTED BY (id);
DROP TABLE again;
CREATE TABLE again AS SELECT id FROM t WHERE id IN (SELECT key FROM copied) DISTRIBUTED BY (id);
