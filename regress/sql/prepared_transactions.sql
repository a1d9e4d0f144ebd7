-- set: max_prepared_transactions=2
\set VERBOSITY verbose
CREATE TABLE t (a int PRIMARY KEY);

-- The work is invisible, to its own session too, until it is committed.
BEGIN;
INSERT INTO t VALUES (1), (2), (5);
SET application_name = 'kept';
SET LOCAL lock_timeout = '1h';
PREPARE TRANSACTION 'first';
SHOW application_name;
SHOW lock_timeout;
SELECT gid, owner, database, prepared <= now() AS past FROM pg_prepared_xacts;
SELECT * FROM t;
COMMIT PREPARED 'first';
SELECT * FROM t ORDER BY a;

-- One writer, savepoints, and a gid used again.
BEGIN;
DELETE FROM t WHERE a = 1;
PREPARE TRANSACTION 'first';
ROLLBACK PREPARED 'first';
BEGIN;
INSERT INTO t VALUES (10);
SAVEPOINT s;
INSERT INTO t VALUES (11), (12), (13);
ROLLBACK TO s;
INSERT INTO t VALUES (14);
PREPARE TRANSACTION 'it''s ünusual';
COMMIT PREPARED 'it''s ünusual';
SELECT * FROM t ORDER BY a;

-- A transaction that wrote nothing is prepared like any other, and a gid may be empty.
BEGIN READ ONLY;
SELECT count(*) FROM t;
PREPARE TRANSACTION '';

-- A PREPARE that fails rolls back, and ends the block.
BEGIN;
INSERT INTO t VALUES (20), (21), (22);
PREPARE TRANSACTION '';
SELECT repeat('x', 199) AS longest, repeat('x', 200) AS too_long \gset
BEGIN;
INSERT INTO t VALUES (20), (21), (22);
PREPARE TRANSACTION :'too_long';
BEGIN;
INSERT INTO t VALUES (30), (31), (32);
PREPARE TRANSACTION :'longest';
BEGIN;
INSERT INTO t VALUES (20), (21), (22);
SET application_name = 'lost';
PREPARE TRANSACTION 'third';
SHOW application_name;
BEGIN;
DECLARE c CURSOR WITH HOLD FOR SELECT * FROM t;
PREPARE TRANSACTION 'cursor';

-- With as many prepared as there may be, other transactions still commit.
INSERT INTO t VALUES (20), (21), (22);
SELECT length(gid) FROM pg_prepared_xacts ORDER BY 1;

-- A verdict is a transaction of its own.
BEGIN;
COMMIT PREPARED '';
ROLLBACK PREPARED '';
ROLLBACK;
SELECT 1 AS one \; ROLLBACK PREPARED '';
COMMIT PREPARED 'unknown';
ROLLBACK PREPARED 'unknown';
SET default_transaction_read_only = on;
COMMIT PREPARED '';
ROLLBACK PREPARED :'longest';
RESET default_transaction_read_only;
COMMIT PREPARED '';

-- Outside a block or in a failed one, there is nothing to prepare.
\set QUIET off
PREPARE TRANSACTION 'nothing';
BEGIN;
SAVEPOINT s;
SELECT 1 / 0;
PREPARE TRANSACTION 'failed';
INSERT INTO t VALUES (40) \; PREPARE TRANSACTION 'implicit';
SELECT gid FROM pg_prepared_xacts;
COMMIT PREPARED 'implicit';
SELECT * FROM t ORDER BY a;

-- Temporary objects go with the session, so no prepared transaction may have a part in them.
BEGIN;
CREATE TEMP TABLE scratch (a int);
PREPARE TRANSACTION 'first use';
CREATE TEMP TABLE scratch (a int);
BEGIN;
CREATE TEMP SEQUENCE counter;
PREPARE TRANSACTION 'create';
BEGIN;
CREATE TYPE pg_temp.mood AS ENUM ('fine');
PREPARE TRANSACTION 'create a type';
BEGIN;
SELECT * FROM scratch;
PREPARE TRANSACTION 'read';
BEGIN;
DROP TABLE scratch;
PREPARE TRANSACTION 'drop';
BEGIN;
DROP TABLE t;
PREPARE TRANSACTION 'no part';
COMMIT PREPARED 'no part';

-- A transaction is finished in its own database, and keeps that from being dropped.
CREATE DATABASE shop;
\c shop
BEGIN;
PREPARE TRANSACTION 'elsewhere';
\c postgres
SELECT gid, database FROM pg_prepared_xacts;
COMMIT PREPARED 'elsewhere';
DROP DATABASE shop;
\c shop
COMMIT PREPARED 'elsewhere';
\c postgres
DROP DATABASE shop;
