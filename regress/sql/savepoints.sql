CREATE TABLE t (a int) DISTRIBUTED BY (a);

-- They need a block, and an implicit one will not do.
SAVEPOINT a;
RELEASE a;
ROLLBACK TO a;
SELECT 1 \; SAVEPOINT a;

-- A name may repeat, and means the newest. ROLLBACK TO keeps its savepoint.
BEGIN;
INSERT INTO t VALUES (1);
SAVEPOINT a;
INSERT INTO t VALUES (2);
SAVEPOINT a;
INSERT INTO t VALUES (5);
ROLLBACK TO a;
INSERT INTO t VALUES (6);
ROLLBACK TO SAVEPOINT a;
SELECT * FROM t ORDER BY a;
RELEASE a;
ROLLBACK TO a;
SELECT * FROM t ORDER BY a;
SAVEPOINT b;
RELEASE SAVEPOINT a;
ROLLBACK TO b;
ROLLBACK TO a;
COMMIT;

-- After an error, only ROLLBACK TO or the end of the block is accepted. COMMIT rolls back.
BEGIN;
SAVEPOINT a;
INSERT INTO t VALUES (1);
SAVEPOINT b;
INSERT INTO t SELECT 100 / (50 - g) FROM generate_series(1, 60) g;
SELECT 1;
SAVEPOINT c;
RELEASE b;
ROLLBACK TO c;
ROLLBACK TO b;
SELECT * FROM t;
SELEC;
ROLLBACK TO a;
INSERT INTO t VALUES (2);
SAVEPOINT b;
COPY t FROM STDIN;
3
x
\.
ROLLBACK TO b;
COMMIT;
BEGIN;
INSERT INTO t VALUES (3);
SAVEPOINT a;
SELECT 1 / 0;
COMMIT;
SELECT * FROM t;

-- Definitions roll back too.
BEGIN;
CREATE TABLE u (a int) DISTRIBUTED BY (a);
SAVEPOINT a;
DROP TABLE u;
TRUNCATE t;
CREATE TABLE v (a int) DISTRIBUTED BY (a);
INSERT INTO v VALUES (1);
ROLLBACK TO a;
INSERT INTO u SELECT * FROM t;
COMMIT;
SELECT * FROM u;
SELECT * FROM v;

-- So do settings.
BEGIN;
SET application_name = outer_one;
SAVEPOINT a;
SET application_name = inner_one;
SET LOCAL lock_timeout = 5;
ROLLBACK TO a;
SELECT current_setting('application_name'), current_setting('lock_timeout');
SET LOCAL application_name = local_one;
RELEASE a;
SHOW application_name;
COMMIT;
SHOW application_name;

-- READ ONLY ends with its savepoint, and other modes cannot change inside one.
BEGIN;
SAVEPOINT a;
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
ROLLBACK TO a;
SET TRANSACTION DEFERRABLE;
ROLLBACK TO a;
SET TRANSACTION READ ONLY;
SAVEPOINT b;
SET TRANSACTION READ WRITE;
ROLLBACK TO b;
INSERT INTO t VALUES (1);
ROLLBACK TO a;
SHOW transaction_read_only;
SET TRANSACTION READ ONLY;
RELEASE a;
SHOW transaction_read_only;
ROLLBACK;
BEGIN ISOLATION LEVEL REPEATABLE READ;
SAVEPOINT a;
SET TRANSACTION READ ONLY;
SAVEPOINT b;
SELECT 1 / 0;
ROLLBACK AND CHAIN;
SELECT current_setting('transaction_isolation'), current_setting('transaction_read_only');
ROLLBACK TO a;
ROLLBACK;
DROP TABLE t, u;
