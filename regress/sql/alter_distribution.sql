-- How unique keys and ALTER TABLE decide where rows are.
\set policy 'SELECT policytype, distkey FROM gp_distribution_policy WHERE localoid = \'t\'::regclass;'
\set spread 'SELECT gp_segment_id, count(*) FROM t GROUP BY 1 ORDER BY 1;'
CREATE TABLE t (a int, b int, c int, PRIMARY KEY (c, b));
:policy
DROP TABLE t;
CREATE TABLE t (a int, b int, c int, UNIQUE (a, c), UNIQUE (b, c));
:policy
DROP TABLE t;
CREATE TABLE t (a int UNIQUE, b int PRIMARY KEY);
:policy
DROP TABLE t;
CREATE TABLE t (a int PRIMARY KEY, b int UNIQUE) DISTRIBUTED REPLICATED;
INSERT INTO t VALUES (1, 1), (2, 1);
DROP TABLE t;

-- A new key moves the rows only if nobody chose the distribution, and only if it must.
CREATE TABLE t (a int, b int, c int);
INSERT INTO t SELECT 0, i, i FROM generate_series(1, 90) i;
ALTER TABLE t ADD UNIQUE (b, a);
:spread
ALTER TABLE t ADD PRIMARY KEY (b);
:policy
:spread
INSERT INTO t VALUES (1, 1, 1);
ALTER TABLE t DROP b;
:policy
CREATE UNIQUE INDEX ON t (c);
:policy
SELECT * FROM t WHERE c = 45;

ALTER TABLE t SET DISTRIBUTED BY (nope);
ALTER TABLE t SET DISTRIBUTED REPLICATED, ADD d int DEFAULT 4;
:policy
\c :seg1
SELECT count(*), sum(d) FROM t;
\c :qd
ALTER TABLE t ADD e serial UNIQUE;
\c :seg2
SELECT count(*), sum(e) FROM t;
\c :qd
ALTER TABLE t DROP e;
DROP INDEX t_c_idx;
ALTER TABLE t SET DISTRIBUTED RANDOMLY;
SELECT count(*) FROM t;
ALTER TABLE t SET DISTRIBUTED BY (a);
:spread
ALTER TABLE t ADD PRIMARY KEY (c), SET DISTRIBUTED BY (c);

-- A key of another type hashes otherwise.
ALTER TABLE t ALTER c TYPE text;
:spread
SELECT * FROM t WHERE c = '45';

-- A segment has no positions of sequences.
CREATE SEQUENCE s;
\c :seg0
SELECT nextval('s');
CREATE SEQUENCE local;
