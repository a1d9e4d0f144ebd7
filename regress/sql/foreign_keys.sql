-- Foreign keys: checks and actions, wherever the two tables keep their rows.
SET client_min_messages = warning;
CREATE TABLE users (id int PRIMARY KEY, email text UNIQUE, note text);
CREATE TABLE posts (id int PRIMARY KEY, author bigint REFERENCES users, reader varchar(20) REFERENCES users (email));
INSERT INTO users SELECT i, 'u' || i FROM generate_series(1, 3000) i;
INSERT INTO posts VALUES (1, 1, 'u2'), (2, NULL, NULL), (3, 3, 'u3');
INSERT INTO posts VALUES (4, 1, NULL), (5, 9999999999, NULL), (6, -1, NULL);
INSERT INTO posts VALUES (4, 1, 'nobody') RETURNING id;
INSERT INTO posts SELECT i, i FROM generate_series(10, 3001) i;
COPY posts FROM STDIN;
7	7	u7
8	8	u0
\.
UPDATE posts SET author = -author WHERE id < 3;
UPDATE posts SET id = id + 100, author = 4 WHERE id = 3;
INSERT INTO posts VALUES (1, 5) ON CONFLICT (id) DO UPDATE SET author = 0;
INSERT INTO posts VALUES (1, 0) ON CONFLICT DO NOTHING;
DELETE FROM users WHERE id = 1;
DELETE FROM users WHERE id IN (2, 5, 6);
DELETE FROM users WHERE id > 3;
DELETE FROM users WHERE id > 20;
UPDATE users SET email = 'other' WHERE id = 2;
UPDATE users SET id = id, email = email, note = 'same keys';
INSERT INTO users VALUES (2, 'x') ON CONFLICT (id) DO UPDATE SET email = 'x';
-- The row moves and keeps the key that is referred to.
UPDATE users SET id = 102 WHERE id = 2;
-- A check waits for the end of the statement.
WITH p AS (INSERT INTO posts VALUES (9, 50)) INSERT INTO users VALUES (50);
WITH p AS (INSERT INTO posts VALUES (10, 51)) INSERT INTO users VALUES (52);
WITH p AS (INSERT INTO posts VALUES (10, 51) RETURNING id) SELECT * FROM p;
WITH u AS (DELETE FROM users WHERE id = 50) DELETE FROM posts WHERE id = 9;
SELECT * FROM posts ORDER BY id;
SELECT count(*) FROM users;

-- Actions.
CREATE TABLE p (id int PRIMARY KEY);
CREATE TABLE cascades (id int PRIMARY KEY, p int REFERENCES p ON DELETE CASCADE ON UPDATE CASCADE);
CREATE TABLE below (c int REFERENCES cascades ON DELETE CASCADE, n int);
CREATE TABLE nulls (p int REFERENCES p ON DELETE SET NULL ON UPDATE SET NULL, n int);
CREATE TABLE defaults (n int, p int DEFAULT 0 REFERENCES p ON DELETE SET DEFAULT ON UPDATE SET DEFAULT);
INSERT INTO p SELECT generate_series(0, 3000);
INSERT INTO cascades SELECT id, id FROM p;
INSERT INTO below SELECT id, id FROM p;
INSERT INTO nulls SELECT id, id FROM p;
INSERT INTO defaults SELECT id, id FROM p;
DELETE FROM p WHERE id = 1;
DELETE FROM p WHERE id IN (2, 3);
DELETE FROM p WHERE id > 1500;
UPDATE p SET id = -4 WHERE id = 4 RETURNING id;
UPDATE p SET id = -id WHERE id IN (5, 6);
UPDATE p SET id = id + 5000 WHERE id > 7;
SELECT count(*), sum(p), (SELECT count(*) FROM below) AS below FROM cascades;
SELECT * FROM nulls JOIN defaults USING (n) LEFT JOIN cascades c ON c.id = n WHERE n < 9 ORDER BY n;
DELETE FROM p WHERE id = 0;
ALTER TABLE defaults ALTER p SET DEFAULT 1;
DELETE FROM p WHERE id = 7;
CREATE TABLE restricts (p int REFERENCES p ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE strict (p int NOT NULL REFERENCES p ON DELETE SET NULL ON UPDATE CASCADE CHECK (p < 0));
INSERT INTO restricts VALUES (-4);
INSERT INTO strict VALUES (-5);
BEGIN;
DELETE FROM p WHERE id = -4;
ROLLBACK;
DELETE FROM p WHERE id = -5;
UPDATE p SET id = 5 WHERE id = -5;
BEGIN ISOLATION LEVEL REPEATABLE READ;
DELETE FROM p WHERE id > 5000;
INSERT INTO p VALUES (9);
INSERT INTO cascades VALUES (9, 9);
COMMIT;
SELECT count(*) FROM below;

-- Several columns, in another order than the key's, and of other types.
CREATE TABLE pairs (a numeric, b text, PRIMARY KEY (a, b));
CREATE TABLE simple (y text, x int, FOREIGN KEY (y, x) REFERENCES pairs (b, a) ON UPDATE CASCADE ON DELETE SET NULL (y));
CREATE TABLE whole (x int, y text, FOREIGN KEY (x, y) REFERENCES pairs MATCH FULL);
INSERT INTO pairs VALUES (1, 'a'), (2, 'b'), (3, 'c');
INSERT INTO simple VALUES ('a', 1), ('b', 2), ('z', NULL);
INSERT INTO simple VALUES ('a', 2);
INSERT INTO whole VALUES (3, 'c'), (NULL, NULL);
INSERT INTO whole VALUES (3, NULL);
UPDATE pairs SET a = a + 10 WHERE a < 3;
DELETE FROM pairs WHERE b = 'a';
DELETE FROM pairs;
SELECT * FROM simple ORDER BY x;
CREATE TABLE moments (at timestamp PRIMARY KEY);
CREATE TABLE days (day date REFERENCES moments);
INSERT INTO moments VALUES ('2020-01-01'), ('2020-01-02 12:00');
INSERT INTO days VALUES ('2020-01-01');
INSERT INTO days VALUES ('2020-01-02');
DELETE FROM moments;

-- A table that refers to itself.
CREATE TABLE tree (id int, up int REFERENCES tree ON DELETE CASCADE ON UPDATE CASCADE, PRIMARY KEY (id));
INSERT INTO tree SELECT i, greatest(1, i / 2) FROM generate_series(100, 1, -1) i;
INSERT INTO tree VALUES (200, 201);
UPDATE tree SET id = id + 1000;
DELETE FROM tree WHERE id = 1002;
SELECT count(*), min(up), max(up) FROM tree;

-- Deferred checks.
CREATE TABLE late (id int PRIMARY KEY, u int CONSTRAINT late_u REFERENCES users DEFERRABLE INITIALLY DEFERRED);
INSERT INTO late VALUES (1, 60);
BEGIN;
INSERT INTO late VALUES (1, 60), (2, 61), (3, 62);
INSERT INTO users VALUES (60);
DELETE FROM late WHERE id > 1;
DELETE FROM users WHERE id = 60;
INSERT INTO users VALUES (60);
COMMIT;
BEGIN;
DELETE FROM users WHERE id = 60;
COMMIT;
INSERT INTO late VALUES (2, 63) \; INSERT INTO users VALUES (64);
BEGIN;
INSERT INTO late VALUES (2, 61);
SAVEPOINT a;
INSERT INTO late VALUES (3, 62);
ROLLBACK TO a;
INSERT INTO late VALUES (4, 60);
SAVEPOINT b;
INSERT INTO users VALUES (61);
SET CONSTRAINTS late_u IMMEDIATE;
INSERT INTO late VALUES (5, 65);
ROLLBACK TO b;
INSERT INTO late VALUES (5, 60);
ALTER TABLE late ADD n int;
ROLLBACK TO b;
COMMIT;
ALTER TABLE late ALTER CONSTRAINT late_u DEFERRABLE;
BEGIN;
SET CONSTRAINTS ALL DEFERRED;
INSERT INTO late VALUES (2, 61);
SET CONSTRAINTS ALL IMMEDIATE;
ROLLBACK;
SET CONSTRAINTS posts_author_fkey DEFERRED;
SET CONSTRAINTS nothing DEFERRED;
SELECT * FROM late;
BEGIN;
SET CONSTRAINTS ALL DEFERRED;
INSERT INTO late VALUES (2, 61);
PREPARE TRANSACTION 'orphan';

-- A check costs a Motion unless the tables are placed alike, or the parent is replicated.
CREATE TABLE kinds (id int PRIMARY KEY) DISTRIBUTED REPLICATED;
CREATE TABLE lines (
  post int REFERENCES posts ON DELETE CASCADE, kind int REFERENCES kinds ON UPDATE CASCADE, reader int REFERENCES users
) DISTRIBUTED BY (post);
CREATE TABLE copies (post int REFERENCES posts ON DELETE CASCADE) DISTRIBUTED REPLICATED;
CREATE TABLE anywhere (post int REFERENCES posts ON DELETE SET NULL) DISTRIBUTED RANDOMLY;
EXPLAIN (COSTS OFF) INSERT INTO lines VALUES (1, 1, 1);
EXPLAIN (COSTS OFF) DELETE FROM posts WHERE id = 1;
EXPLAIN (COSTS OFF) UPDATE users SET note = '' WHERE id = 1;
INSERT INTO kinds VALUES (1), (2);
INSERT INTO lines SELECT id, 1 FROM posts;
INSERT INTO lines SELECT id, 3 FROM posts;
INSERT INTO copies SELECT id FROM posts;
INSERT INTO copies VALUES (0);
INSERT INTO anywhere SELECT id FROM posts;
DELETE FROM kinds;
UPDATE kinds SET id = id + 10;
DELETE FROM posts WHERE id < 3;
SELECT *, (SELECT count(*) FROM anywhere WHERE post IS NULL) FROM lines, copies;
