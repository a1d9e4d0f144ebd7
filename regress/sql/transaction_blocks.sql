\set VERBOSITY verbose
CREATE TABLE t (a int NOT NULL) DISTRIBUTED BY (a);

-- Synonyms.
BEGIN WORK; INSERT INTO t VALUES (1); COMMIT WORK;
BEGIN TRANSACTION; INSERT INTO t VALUES (2); END;
START TRANSACTION; INSERT INTO t VALUES (3); END TRANSACTION;
BEGIN; INSERT INTO t VALUES (-1); ABORT;
BEGIN; INSERT INTO t VALUES (-2), (-3), (-4); ROLLBACK WORK;
SELECT a FROM t ORDER BY a;

-- Out of place, they only warn.
COMMIT;
ROLLBACK;
BEGIN; BEGIN; COMMIT;
SET TRANSACTION READ ONLY;

-- A failed block refuses all but its end, and COMMIT rolls it back.
BEGIN;
INSERT INTO t SELECT generate_series(10, 20);
SELECT 1 / (a - 15) FROM t;
SELECT 1;
INSERT INTO t VALUES (21);
SHOW TimeZone;
SET TimeZone = 'UTC';
BEGIN;
SELEC;
COMMIT;
BEGIN;
INSERT INTO t VALUES (22);
SELEC;
END;
SELECT count(*) FROM t;

-- A statement that fails at its last row leaves none of the others.
INSERT INTO t SELECT nullif(g, 5000) FROM generate_series(1, 5000) g;
INSERT INTO t VALUES (30), (31), (32), (NULL);
INSERT INTO t SELECT 10 / (a - 1) FROM t;
SELECT count(*) FROM t;

-- READ ONLY.
BEGIN READ ONLY; SELECT count(*) FROM t; INSERT INTO t VALUES (4); ROLLBACK;
BEGIN READ ONLY; CREATE TABLE u (a int) DISTRIBUTED BY (a); ROLLBACK;
BEGIN READ ONLY; TRUNCATE t; ROLLBACK;
BEGIN READ ONLY; DROP TABLE t; ROLLBACK;
BEGIN READ ONLY;
COPY t FROM STDIN;
ROLLBACK;
BEGIN; INSERT INTO t VALUES (4); SET TRANSACTION READ ONLY; SET TRANSACTION READ WRITE; ROLLBACK;
SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY;
INSERT INTO t VALUES (4);
BEGIN READ WRITE; INSERT INTO t VALUES (4); COMMIT;
RESET default_transaction_read_only;

-- Isolation levels.
BEGIN ISOLATION LEVEL READ UNCOMMITTED; SHOW transaction_isolation; COMMIT;
BEGIN; SELECT 1 AS one; SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; ROLLBACK;
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT count(*) FROM t;
INSERT INTO t VALUES (5), (6), (7);
SELECT count(*) FROM t;
ROLLBACK;

-- AND CHAIN keeps the modes.
START TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
COMMIT AND CHAIN;
SELECT current_setting('transaction_isolation') AS isolation, current_setting('transaction_read_only') AS read_only;
ROLLBACK AND CHAIN;
SELECT current_setting('transaction_isolation') AS isolation, current_setting('transaction_read_only') AS read_only;
COMMIT AND NO CHAIN;
SELECT current_setting('transaction_isolation') AS isolation, current_setting('transaction_read_only') AS read_only;
COMMIT AND CHAIN;
BEGIN; INSERT INTO t VALUES (5); COMMIT AND CHAIN; INSERT INTO t VALUES (-5); ROLLBACK;
BEGIN; SELECT 1 / 0; COMMIT AND CHAIN; INSERT INTO t VALUES (6); COMMIT;
SELECT a FROM t ORDER BY a;

-- The statements of one message are one transaction, unless they say otherwise.
TRUNCATE t;
INSERT INTO t VALUES (-1) \; INSERT INTO t VALUES (-2) \; SELECT 1 / 0;
INSERT INTO t VALUES (-3) \; SELEC;
INSERT INTO t VALUES (1) \; COMMIT \; INSERT INTO t VALUES (-4) \; SELECT 1 / 0;
INSERT INTO t VALUES (-5) \; ROLLBACK \; INSERT INTO t VALUES (2);
INSERT INTO t VALUES (-6) \; BEGIN \; INSERT INTO t VALUES (-7);
ROLLBACK;
BEGIN \; INSERT INTO t VALUES (3) \; COMMIT \; SELECT count(*) FROM t;
BEGIN \; INSERT INTO t VALUES (-8) \; SELECT 1 / 0 \; COMMIT;
SELECT 1;
ROLLBACK;
INSERT INTO t VALUES (-9) \; COMMIT AND CHAIN;
SET TRANSACTION READ ONLY \; INSERT INTO t VALUES (-10);
CREATE TABLE u (a int) DISTRIBUTED BY (a) \; INSERT INTO u VALUES (1) \; SELECT * FROM u \; DROP TABLE u;
SELECT a FROM t ORDER BY a;

-- A statement does not see its own rows.
INSERT INTO t SELECT a FROM t;
BEGIN; INSERT INTO t SELECT a + 3 FROM t; INSERT INTO t SELECT a FROM t; COMMIT;
SELECT count(*), sum(a) FROM t;

-- now() is the start of the transaction, on every node.
BEGIN;
SELECT now() AS began \gset
SELECT count(*) FROM t WHERE now() + (a - a) * interval '1 s' = :'began' AND clock_timestamp() > now();
COMMIT;

-- SERIALIZABLE is refused by every route.
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT 1 AS one;
ROLLBACK;
BEGIN; SET TRANSACTION ISOLATION LEVEL SERIALIZABLE; ROLLBACK;
BEGIN; SET transaction_isolation = 'serializable'; ROLLBACK;
SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE;
SET default_transaction_isolation = serializable;
SELECT set_config('default_transaction_isolation', 'serializable', false);
SHOW transaction_isolation;

DROP TABLE t;
