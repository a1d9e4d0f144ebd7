\set VERBOSITY verbose
CREATE TABLE dozen (a int) DISTRIBUTED BY (a);
INSERT INTO dozen SELECT generate_series(1, 12);
SHOW gp_role;

-- A segment shows its own rows and views.
\c :seg0
SHOW gp_role;
SHOW max_prepared_transactions;
SELECT gp_segment_id, a FROM dozen ORDER BY a;
SELECT * FROM pg_prepared_xacts;
SELECT dbid, content, port FROM gp_segment_configuration;
SELECT DISTINCT segment_id FROM gp_transaction_log;
EXPLAIN (COSTS OFF) SELECT count(*) FROM dozen;
SET gp_role = dispatch;

-- Only the coordinator may prepare a transaction.
BEGIN;
INSERT INTO dozen VALUES (1),(2);
PREPARE TRANSACTION 'by_hand';
ROLLBACK;
BEGIN;
CREATE TABLE here_only(a int);
INSERT INTO here_only VALUES(1);
PREPARE TRANSACTION 'by_hand';
ROLLBACK;
SELECT * FROM here_only;
SELECT * FROM pg_prepared_xacts;

-- A write runs, but cannot commit.
BEGIN;
INSERT INTO dozen VALUES (100);
SELECT count(*) FROM dozen;
COMMIT;
INSERT INTO dozen VALUES (100);
COPY dozen FROM STDIN;
100
\.
TRUNCATE dozen;
DROP TABLE dozen;
SELECT count(*) FROM dozen;

-- With permission it commits, and stays here even if it belongs elsewhere: 1 hashes to segment 1.
SET allow_segment_dml = on;
INSERT INTO dozen VALUES (1);
RESET allow_segment_dml;
BEGIN;
SET LOCAL allow_segment_dml = on;
INSERT INTO dozen VALUES (2);
COMMIT;
INSERT INTO dozen VALUES (3);
\c :seg1
SELECT a FROM dozen ORDER BY a;
\c :qd
SELECT gp_segment_id, a FROM dozen WHERE a <= 3 ORDER BY a, 1;
-- The harm of a misplaced row: a query that pins the key misses it.
SELECT gp_segment_id, a FROM dozen WHERE a = 1;

-- A segment turns other clients away, and says where to go.
\setenv SEG0_PORT :seg0_port
\! psql -X -p $SEG0_PORT -c 'SELECT 1'

DROP TABLE dozen;
