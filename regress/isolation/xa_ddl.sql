CREATE TABLE dropped (a int) DISTRIBUTED BY (a);
CREATE TABLE altered (a int) DISTRIBUTED BY (a);
CREATE SEQUENCE counter;
INSERT INTO dropped SELECT generate_series(1, 12);
INSERT INTO altered SELECT generate_series(1, 12);

1: BEGIN;
1: DROP TABLE dropped;
1: CREATE TABLE never (a int) DISTRIBUTED BY (a);
1: PREPARE TRANSACTION 'no';
1: BEGIN;
1: CREATE TABLE created (id serial PRIMARY KEY, a int) DISTRIBUTED BY (id);
1: INSERT INTO created (a) SELECT generate_series(1, 12);
1: TRUNCATE altered;
1: ALTER TABLE altered ADD COLUMN b int DEFAULT 7;
1: INSERT INTO altered VALUES (1), (2), (5);
1: CREATE SCHEMA shop;
1: CREATE VIEW shop.recent AS SELECT * FROM created WHERE a > 10;
1: CREATE ROLE clerk;
1: GRANT SELECT ON created TO clerk;
1: PREPARE TRANSACTION 'yes';
-- This one holds no ACCESS EXCLUSIVE lock on the coordinator.
1: BEGIN;
1: ALTER SEQUENCE counter RESTART WITH 100;
1: PREPARE TRANSACTION 'restart';
!kill qd
!kill seg0
!kill seg1
!kill seg2
!start

1: SELECT * FROM created;
2&: SELECT count(*) FROM dropped;
3&: SELECT * FROM altered ORDER BY a;
4&: CREATE TABLE created (a int) DISTRIBUTED BY (a);
5&: SELECT nextval('counter');
1: ROLLBACK PREPARED 'no';
2<:
1: COMMIT PREPARED 'yes';
3<:
4<:
1: COMMIT PREPARED 'restart';
5<:
1: INSERT INTO created (a) VALUES (13);
!settle
!kill qd
!kill seg1
!start
1: SELECT count(*), count(DISTINCT id) FROM created;
1: SELECT count(*) FROM shop.recent;
1: SELECT has_table_privilege('clerk', 'created', 'SELECT');
1: SELECT * FROM never;
1: DROP SCHEMA shop CASCADE;
1: DROP TABLE dropped, altered, created;
1: DROP SEQUENCE counter;
1: DROP ROLE clerk;
