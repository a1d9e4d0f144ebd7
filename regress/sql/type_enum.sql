-- Enums.
CREATE TYPE mood AS ENUM ('sad', 'ok', 'happy');
CREATE TYPE size AS ENUM ('small', 'ok');
CREATE TYPE mood AS ENUM ();
CREATE TABLE mood (a int);
CREATE TABLE t (m mood PRIMARY KEY, ms mood[], n int, other mood DEFAULT 'ok' CHECK (other <> 'sad'));
INSERT INTO t VALUES ('happy', '{ok,sad}', 1), ('sad', ARRAY['happy'::mood], 2), ('ok', NULL, 3);
INSERT INTO t VALUES ('angry');
INSERT INTO t VALUES ('ok');
INSERT INTO t VALUES ('ok'::text);
INSERT INTO t VALUES ('ok'::size);
SELECT * FROM t ORDER BY m;
SELECT n FROM t WHERE m = 'ok';
SELECT m FROM t WHERE m > 'sad' AND m IN ('ok', 'sad') OR 'ok' = ANY (ms) ORDER BY m DESC;
SELECT min(m), max(m), array_agg(m ORDER BY m), pg_typeof(min(m)), pg_typeof(array_agg(m)), json_agg(m ORDER BY n) FROM t;
SELECT a.n, b.n FROM t a JOIN t b ON a.m = b.ms[1] ORDER BY 1;
SELECT CASE m WHEN 'ok' THEN 'sad' ELSE m END, coalesce(ms[2], 'ok'), greatest(m, 'ok'), m::text || '!', m || '?', to_jsonb(ms) FROM t ORDER BY n;
SELECT m FROM t UNION SELECT 'ok' EXCEPT SELECT unnest(ms) FROM t WHERE n = 2 ORDER BY 1;
SELECT 'ok'::text::mood, '{ok}'::text[]::mood[], 'ok'::size::text::mood, ARRAY['ok']::mood[] || 'sad'::mood, ROW('ok'::mood, 1);
SELECT enum_first(NULL::mood), enum_last(NULL::mood), enum_range(NULL::mood), enum_range('ok'::mood, NULL);
SELECT 'ok'::mood = 'ok'::size;
SELECT 'ok'::mood = 'ok'::text;
SELECT 'ok'::mood::size;
SELECT 'ok'::mood UNION SELECT 'ok'::size;
SELECT 'ok'::mood(3);
SELECT 'ok'::nothing;
COPY t (m, ms) FROM STDIN;
glad	{}
\.
PREPARE p AS SELECT n FROM t WHERE m = $1;
EXECUTE p('sad');

CREATE VIEW v AS SELECT m, ms FROM t WHERE m >= 'ok';
ALTER TYPE mood ADD VALUE 'glad' BEFORE 'happy';
ALTER TYPE mood ADD VALUE 'numb' BEFORE 'sad';
ALTER TYPE mood ADD VALUE 'ok';
ALTER TYPE mood ADD VALUE IF NOT EXISTS 'ok';
ALTER TYPE mood ADD VALUE 'x' AFTER 'y';
COPY t (m, n) FROM STDIN;
glad	4
numb	5
\.
EXECUTE p('glad');
ALTER TYPE mood RENAME VALUE 'ok' TO 'fine';
ALTER TYPE mood RENAME VALUE 'sad' TO 'glad';
ALTER TYPE mood RENAME TO feeling;
SELECT * FROM t ORDER BY m;
SELECT * FROM v ORDER BY m;
EXECUTE p('fine');
INSERT INTO t (m) VALUES ('fine');
\d t

ALTER TABLE t ADD word text DEFAULT 'small';
ALTER TABLE t ALTER word DROP DEFAULT, ALTER word TYPE size USING word::size;
SELECT DISTINCT word, pg_typeof(word) FROM t;
DROP TYPE size;
DROP TYPE size CASCADE;
DROP TYPE IF EXISTS size;
SELECT * FROM t WHERE n = 1;
