\pset null (null)
CREATE TABLE t (id int NOT NULL, note text DEFAULT 'none', price numeric(5,2)) DISTRIBUTED BY (id);

-- Text.
COPY t FROM STDIN;
1	plain	1.005
2	tab\there\\ \x41\101	\N
3		-0
4	\\N	4
\.
COPY t (price, id) FROM STDIN (DELIMITER '|', NULL 'nil');
nil|5
\.
COPY (SELECT * FROM t ORDER BY id) TO STDOUT;
TRUNCATE t;

-- CSV.
COPY t FROM STDIN (FORMAT csv, HEADER);
id,note,price
1,"a, ""quoted""
line",1
2,,
3,""," 3 "
4, spaces ,4
5,"\.",5
\.
COPY t FROM STDIN WITH CSV DELIMITER ';' QUOTE '''' ESCAPE '\' FORCE NOT NULL note;
6;'it\'s';6
7;;
\.
COPY t FROM STDIN (FORMAT csv, HEADER match, FORCE_NULL (note));
id,note,price
8,"",8
\.
SELECT * FROM t ORDER BY id;
COPY (SELECT * FROM t ORDER BY id) TO STDOUT (FORMAT csv, HEADER);
COPY (SELECT id, note FROM t WHERE id < 4 ORDER BY id) TO STDOUT (FORMAT csv, FORCE_QUOTE *, NULL 'NULL');
TRUNCATE t;
INSERT INTO t VALUES (1, 'only', 2);
COPY t TO STDOUT;
COPY t (price, id) TO STDOUT CSV;

-- One bad line undoes the whole load, and the error says which it was.
\set VERBOSITY verbose
COPY t FROM STDIN;
2	good	1
x	bad	1
\.
COPY t FROM STDIN;
2	short
\.
COPY t FROM STDIN;
2	long	1	1
\.
COPY t FROM STDIN;
2	good	1
\N	null	1
\.
COPY t FROM STDIN;
2	dear	1000
\.
COPY t FROM STDIN;
2	\xff	1
\.
COPY t FROM STDIN (FORMAT csv, HEADER match);
id,price,note
\.
\copy t FROM PROGRAM 'echo 2,good,1; echo 3,\"open' CSV
\copy t (id) FROM PROGRAM 'seq 200000; echo last'
BEGIN;
\copy t (id) FROM PROGRAM 'seq 200000'
SELECT count(*), sum(id), min(note) FROM t;
ROLLBACK;
SELECT count(*) FROM t;

COPY t (nothing) TO STDOUT;
COPY t TO STDOUT (FORMAT xml);
COPY t TO STDOUT (DELIMITER '||');
COPY t TO STDOUT (QUOTE '"');
COPY (SELECT 1 / (id - 1) FROM t) TO STDOUT;
DROP TABLE t;

-- Every type comes back as it went in, and a replicated table comes back once.
CREATE TABLE t (bo bool, i2 int2, i8 int8, f4 float4, f8 float8, nu numeric, vc varchar(3), ch char(3), bt bytea, uu uuid,
  da date, ts timestamp, tz timestamptz, iv interval) DISTRIBUTED REPLICATED;
COPY t FROM STDIN CSV;
t,-1,9000000000,0.1,1e+100,1.50,é,a  ,\x00ff,f81d4fae-7dec-11d0-a765-00a0c91e6bf6,2024-02-29,2024-02-29 01:02:03.5,2024-02-29 01:02:03+00,1 mon -1 days
\.
COPY t TO STDOUT CSV;
COPY t TO STDOUT;
DROP TABLE t;
