-- Unique keys that lack the distribution key.
CREATE TABLE users (id int PRIMARY KEY, email text UNIQUE, a int, b int, UNIQUE (a, b));
INSERT INTO users SELECT g, 'u' || g, g, g FROM generate_series(1, 100) g;
-- Each row is found by way of its entry, and by nothing else.
CREATE VIEW lost AS SELECT id FROM users u
WHERE email IS NOT NULL AND NOT EXISTS (SELECT FROM users v WHERE v.email = u.email AND v.id = u.id OFFSET 0);

\set VERBOSITY verbose
INSERT INTO users VALUES (101, 'u7');
\set VERBOSITY default
INSERT INTO users VALUES (101, 'new'), (102, 'new');
INSERT INTO users VALUES (101, 'new', 5, 5);
INSERT INTO users SELECT id + 100, email FROM users WHERE id = 50;
INSERT INTO users VALUES (101, 'new', 5, 6) RETURNING *;
-- A key with a NULL equals no other.
INSERT INTO users VALUES (102, NULL, 5, NULL), (103, NULL, 5, NULL);
SELECT id FROM users WHERE email IS NULL ORDER BY id;
SELECT count(*) FROM users;

-- Updates take and free keys.
UPDATE users SET email = 'u2' WHERE id = 1;
UPDATE users SET email = 'one' WHERE id = 1 RETURNING id, email;
UPDATE users SET email = 'u1' WHERE id = 102;
UPDATE users SET email = NULL WHERE email = 'u2';
UPDATE users SET email = email WHERE id < 10;
INSERT INTO users VALUES (104, 'u2');
UPDATE users SET email = CASE id WHEN 3 THEN 'u4' ELSE 'u3' END WHERE id IN (3, 4);
UPDATE users u SET email = v.email || 'x' FROM users v WHERE u.id = 5 AND v.id = 6 RETURNING u.email, v.email;
SELECT id, email FROM users WHERE email IN ('u3', 'u4') ORDER BY id;
DELETE FROM users WHERE email = 'u7';
DELETE FROM users WHERE id BETWEEN 8 AND 9 RETURNING 1;
INSERT INTO users VALUES (105, 'u7', 7, 7), (106, 'u8', 8, 8);
WITH gone AS (DELETE FROM users WHERE id = 10 RETURNING email) INSERT INTO users SELECT 107, email FROM gone;

-- Entries follow rows that move, also when the QD makes the new versions.
UPDATE users SET id = id + 1000 WHERE id BETWEEN 20 AND 40;
CREATE SEQUENCE s START 2000;
UPDATE users SET id = nextval('s'), email = 'moved' WHERE id = 41;
UPDATE users SET email = 's' || nextval('s') WHERE id = 42;
UPDATE users u SET id = nextval('s') FROM users v WHERE u.id = 43 AND v.id = 44 RETURNING u.id, u.email, v.email;
UPDATE users SET id = nextval('s'), email = 'moved' WHERE id = 45;
INSERT INTO users VALUES (108, 'u41'), (109, 'u42');
INSERT INTO users VALUES (110, 'u30');
SELECT id FROM users WHERE email = 'u30';
SELECT id FROM users WHERE email = 's2001';
SELECT id FROM users WHERE a = 43 AND b = 43;
SELECT count(*) FROM users WHERE email = 'nobody';
TABLE lost;

-- ON CONFLICT by a local key keeps the global ones.
INSERT INTO users VALUES (50, 'fifty'), (111, 'u111') ON CONFLICT (id) DO UPDATE SET email = excluded.email RETURNING id, email;
INSERT INTO users VALUES (51, 'fifty') ON CONFLICT (id) DO UPDATE SET email = excluded.email;
INSERT INTO users VALUES (51, 'fifty'), (112, 'u50') ON CONFLICT (id) DO NOTHING;

BEGIN;
INSERT INTO users VALUES (113, 'kept');
SAVEPOINT p;
INSERT INTO users VALUES (114, 'undone');
DELETE FROM users WHERE email = 'kept';
INSERT INTO users VALUES (115, 'undone');
ROLLBACK TO p;
INSERT INTO users VALUES (116, 'undone');
SELECT id FROM users WHERE email IN ('kept', 'undone') ORDER BY id;
COMMIT;

COPY users (id, email) FROM STDIN;
117	copied
118	u60
\.
COPY users (id, email) FROM STDIN;
117	copied
118	\N
\.
VACUUM users;
TABLE lost;

EXPLAIN (COSTS OFF) SELECT * FROM users WHERE email = 'u60';
EXPLAIN (COSTS OFF) INSERT INTO users VALUES (1, 'x');
EXPLAIN (COSTS OFF) UPDATE users SET email = 'x' WHERE id = 1;
EXPLAIN (ANALYZE, COSTS OFF, TIMING OFF, SUMMARY OFF) DELETE FROM users WHERE email = 'u61';

BEGIN;
TRUNCATE users;
INSERT INTO users VALUES (1, 'u70');
SELECT id FROM users WHERE email = 'u70';
ROLLBACK;
SELECT id FROM users WHERE email = 'u70';

-- Each way of distributing a table keeps its keys.
ALTER TABLE users SET DISTRIBUTED BY (email);
INSERT INTO users VALUES (70, 'other');
INSERT INTO users VALUES (200, 'u70');
ALTER TABLE users SET DISTRIBUTED RANDOMLY;
INSERT INTO users VALUES (70, 'other');
INSERT INTO users VALUES (200, 'u70');
SELECT email FROM users WHERE id = 70;
TABLE lost;
ALTER TABLE users SET DISTRIBUTED REPLICATED;
INSERT INTO users VALUES (200, 'u70');
ALTER TABLE users SET DISTRIBUTED BY (id);
INSERT INTO users VALUES (200, 'u70');
TABLE lost;
DROP VIEW lost;
ALTER TABLE users ALTER a TYPE bigint;
INSERT INTO users VALUES (200, 'other', 70, 70);
ALTER TABLE users ALTER email TYPE int USING CASE WHEN id IN (70, 71) THEN 0 END;
ALTER TABLE users ALTER email TYPE int USING -id;
ALTER TABLE users DROP COLUMN a;
INSERT INTO users VALUES (200, -70);
SELECT id FROM users WHERE email = -70;
ALTER TABLE users DROP CONSTRAINT users_email_key;
INSERT INTO users VALUES (200, -70);

-- A new key is checked against the rows that are there.
ALTER TABLE users ADD UNIQUE (email);
CREATE UNIQUE INDEX ON users (email DESC);
DELETE FROM users WHERE id = 200;
CREATE UNIQUE INDEX ON users (email DESC);
INSERT INTO users VALUES (200, -70);
SELECT email FROM users ORDER BY email DESC LIMIT 2;
CREATE TABLE twin (x int, LIKE users INCLUDING ALL);
INSERT INTO twin VALUES (0, 1, 1), (0, 2, 1);
INSERT INTO users VALUES (200, -70);
DROP TABLE users, twin;
DROP SEQUENCE s;
