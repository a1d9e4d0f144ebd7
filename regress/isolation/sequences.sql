CREATE SEQUENCE s;
CREATE TABLE t (id serial PRIMARY KEY, n int);

-- Sessions share the position and never wait for each other, but each has its own currval.
1: BEGIN;
1: SELECT nextval('s');
2: SELECT nextval('s');
1: SELECT currval('s');

-- RESTART and DROP wait for users of the sequence, who in turn wait for them.
2: BEGIN;
2&: ALTER SEQUENCE s RESTART 100;
1: COMMIT;
2<:
1&: SELECT nextval('s');
2: COMMIT;
1<:
2: BEGIN;
2: DROP SEQUENCE s;
1&: SELECT nextval('s');
2: ROLLBACK;
1<:

-- A default that is not yet committed keeps its sequence.
1: BEGIN;
1: ALTER TABLE t ALTER n SET DEFAULT nextval('s');
2&: DROP SEQUENCE s;
1: COMMIT;
2<:

-- A clean shutdown skips nothing.
INSERT INTO t DEFAULT VALUES RETURNING *;
!stop
!start
INSERT INTO t DEFAULT VALUES RETURNING *;

-- A crash repeats nothing, not even what was never committed.
INSERT INTO t (n) SELECT generate_series(1, 100000);
1: BEGIN;
1: SELECT max(nextval('s')) FROM generate_series(1, 1000);
!kill qd
!start
SELECT nextval('s') > 1103, nextval('t_id_seq') > 100002;
INSERT INTO t (n) SELECT generate_series(1, 1000);

-- setval and a committed RESTART survive a crash. An open RESTART does not.
SELECT setval('s', 5);
ALTER SEQUENCE t_id_seq RESTART 7;
2: BEGIN;
2: ALTER SEQUENCE s RESTART 50;
2: SELECT nextval('s');
!kill qd
!start
SELECT nextval('s'), nextval('t_id_seq');
