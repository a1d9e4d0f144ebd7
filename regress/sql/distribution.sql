-- With no clause, the first column is the key.
CREATE TABLE t (a int, b int);
INSERT INTO t SELECT g, g FROM generate_series(1, 12) g;
SELECT gp_segment_id, a FROM t ORDER BY 1, 2;

-- VALUES, COPY and a query over another table route rows alike.
CREATE TABLE u (a int, b int) DISTRIBUTED BY (b);
INSERT INTO u VALUES (0, 1), (0, 2), (0, 5);
COPY u FROM STDIN;
0	1
0	2
0	5
\.
INSERT INTO u SELECT a, a - 4 FROM t WHERE a IN (5, 6, 9);
SELECT gp_segment_id, b, count(*) FROM u GROUP BY 1, 2 ORDER BY 1, 2;
SELECT count(*) FROM t WHERE gp_segment_id = 1;
SELECT count(*) FROM t WHERE gp_segment_id = 7;
DROP TABLE t, u;

-- Every type can be a key. The splits follow from PostgreSQL's hash function for each.
CREATE TABLE source (bo bool, i2 int2, i4 int4, i8 int8, f4 float4, f8 float8, nu numeric, tx text, vc varchar(9),
  ch char(9), bt bytea, uu uuid, da date, ts timestamp, tz timestamptz, iv interval) DISTRIBUTED RANDOMLY;
INSERT INTO source SELECT g % 3 = 0, g, g, g, g / 4.0, g / 4.0, g / 4.0, g, g, g, g::text::bytea, lpad(g::text, 32, '0')::uuid,
  date '2024-01-01' + g, timestamp '2024-01-01' + g * interval '1 h', timestamptz '2024-01-01 00:00+00' + g * interval '1 h',
  g * interval '1 day 1 s' FROM generate_series(1, 300) g;
CREATE TABLE keys (name text, type text) DISTRIBUTED REPLICATED;
INSERT INTO keys VALUES ('bo', 'bool'), ('i2', 'int2'), ('i4', 'int4'), ('i8', 'int8'), ('f4', 'float4'), ('f8', 'float8'),
  ('nu', 'numeric'), ('tx', 'text'), ('vc', 'varchar(9)'), ('ch', 'char(9)'), ('bt', 'bytea'), ('uu', 'uuid'),
  ('da', 'date'), ('ts', 'timestamp'), ('tz', 'timestamptz'), ('iv', 'interval');
CREATE TABLE splits (type text, segment int, count int) DISTRIBUTED RANDOMLY;
\set ECHO errors
\set QUIET on
SELECT 'CREATE TABLE t (k ' || type || ') DISTRIBUTED BY (k); INSERT INTO t SELECT ' || name || ' FROM source;'
  || 'INSERT INTO splits SELECT ''' || type || ''', gp_segment_id, count(*) FROM t GROUP BY 2; DROP TABLE t' FROM keys \gexec
\set QUIET off
\set ECHO all
SELECT type, segment, count FROM splits ORDER BY 1 \crosstabview type segment count segment
DROP TABLE source, keys, splits;

-- NULL adds nothing to the hash, and the order of the key's columns counts.
CREATE TABLE ab (a int, b text) DISTRIBUTED BY (a, b);
CREATE TABLE ba (a int, b text) DISTRIBUTED BY (b, a);
INSERT INTO ab VALUES (NULL, NULL), (1, NULL), (NULL, 'x'), (1, 'x'), (2, 'y'), (3, 'z');
INSERT INTO ba SELECT * FROM ab;
SELECT a, b, gp_segment_id FROM ab ORDER BY 1, 2;
SELECT a, b, gp_segment_id FROM ba ORDER BY 1, 2;
SELECT * FROM ab WHERE a IS NULL AND b IS NULL;
SELECT * FROM ba WHERE a = 2 AND b = 'y';
SELECT count(*) FROM ab WHERE a = 1;
DROP TABLE ab, ba;

-- A row of a random table is stored once, wherever it falls.
CREATE TABLE scattered (a int) DISTRIBUTED RANDOMLY;
INSERT INTO scattered SELECT 1 FROM generate_series(1, 9000);
SELECT gp_segment_id, count(*) BETWEEN 2000 AND 4000 AS even FROM scattered GROUP BY 1 ORDER BY 1;
SELECT a, count(*) FROM scattered WHERE a = 1 GROUP BY a;

-- A replicated table is read once, and its copies are equal even where the values are volatile.
CREATE TABLE copied (a int, r float8 DEFAULT random(), at timestamptz DEFAULT clock_timestamp()) DISTRIBUTED REPLICATED;
INSERT INTO copied VALUES (1), (2);
INSERT INTO copied SELECT g, random(), now() FROM generate_series(1, 100) g;
INSERT INTO copied (a) SELECT a FROM copied;
INSERT INTO copied SELECT a, random() FROM scattered LIMIT 6;
COPY copied (a) FROM STDIN;
3
\.
SELECT count(*) FROM copied;
\set QUIET on
INSERT INTO copied SELECT * FROM copied WHERE random() < 0.5;
INSERT INTO copied SELECT * FROM copied LIMIT 7;
\set digest 'count(*) || '' '' || sum(a) || '' '' || sum(r::numeric) || '' '' || sum(at - ''2000-01-01'')'
SELECT :digest AS expected FROM copied \gset
\c :seg0
SELECT :digest = :'expected' AS equal FROM copied;
\c :seg1
SELECT :digest = :'expected' AS equal FROM copied;
\c :seg2
SELECT :digest = :'expected' AS equal FROM copied;
\c :qd
TRUNCATE scattered;
INSERT INTO scattered SELECT a FROM copied;
\set QUIET off
SELECT count(*) AS copies FROM copied \gset
SELECT count(*) = :copies AS once FROM scattered;
DROP TABLE scattered, copied;

\set VERBOSITY verbose
CREATE TABLE t (a int) DISTRIBUTED BY (b);
CREATE TABLE t (a int) DISTRIBUTED BY (a, a);
CREATE TABLE t (a int) DISTRIBUTED BY ();
CREATE TABLE t (a int) DISTRIBUTED EVENLY;
CREATE TABLE t (gp_segment_id int);
