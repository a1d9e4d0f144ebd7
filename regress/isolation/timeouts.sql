CREATE TABLE t (id int PRIMARY KEY, v int) DISTRIBUTED BY (id);
INSERT INTO t VALUES (1, 0), (2, 0);

-- lock_timeout ends a wait for a row, a key or a table, and nothing else.
1: BEGIN; UPDATE t SET v = 1 WHERE id = 1; INSERT INTO t VALUES (5, 1);
2: SET lock_timeout = 50;
2: UPDATE t SET v = 2;
2: INSERT INTO t VALUES (5, 2);
2: TRUNCATE t;
2: SELECT pg_sleep(0.1);
2: RESET lock_timeout;

-- Either timeout inside a savepoint leaves the rest of the transaction usable.
2: BEGIN; UPDATE t SET v = 2 WHERE id = 2; SAVEPOINT a;
2: SET LOCAL lock_timeout = 50; UPDATE t SET v = 3;
2: ROLLBACK TO a;
2: SET LOCAL statement_timeout = 50;
2: UPDATE t SET v = 3;
2: ROLLBACK TO a;
2&: UPDATE t SET v = v + 10 WHERE id = 1;
1: COMMIT;
2<:
2: COMMIT;
SELECT * FROM t ORDER BY id;

-- A session that idles in a transaction is ended, and frees its locks, without a word from its client.
1: SET idle_in_transaction_session_timeout = 200;
SELECT pg_sleep(0.3);
1: BEGIN; DELETE FROM t; SELECT pg_sleep(0.3);
UPDATE t SET v = 0;
1: COMMIT;

-- A client that leaves while it waits, or while it works, is noticed.
1: BEGIN; UPDATE t SET v = 1 WHERE id = 1;
2: BEGIN; UPDATE t SET v = 2 WHERE id = 2;
2&: UPDATE t SET v = 2 WHERE id = 1;
3: BEGIN; UPDATE t SET v = 3 WHERE id = 5;
3&: SELECT pg_sleep(100);
2q:
3q:
SET lock_timeout = '3s';
UPDATE t SET v = v + 4 WHERE id <> 1;
1: COMMIT;
SELECT * FROM t ORDER BY id;
DROP TABLE t;
