-- Races for the keys that foreign keys refer to. Rows 1, 2 and 5 are on different segments.
CREATE TABLE p (id int PRIMARY KEY, e text UNIQUE, n int DEFAULT 0) DISTRIBUTED BY (id);
CREATE TABLE c (id int PRIMARY KEY, p int REFERENCES p ON DELETE CASCADE, e text REFERENCES p (e)) DISTRIBUTED BY (id);
INSERT INTO p VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd');

-- A child holds up the loss of its parent's key, and no other update.
1: BEGIN;
1: INSERT INTO c VALUES (5, 1, 'b');
UPDATE p SET n = 1;
2&: DELETE FROM p WHERE id = 1;
3&: UPDATE p SET e = 'x' WHERE id = 2;
1: ROLLBACK;
2<:
3<:
1: BEGIN;
1: INSERT INTO c VALUES (5, 3, NULL), (1, NULL, 'd');
2&: DELETE FROM p WHERE id = 3;
3&: DELETE FROM p WHERE id = 4;
1: COMMIT;
2<:
3<:
SELECT * FROM c;

-- A child waits for the loss of the key, and for no other update.
1: BEGIN;
1: UPDATE p SET n = 2 WHERE id = 2;
INSERT INTO c VALUES (2, 2, NULL);
1: DELETE FROM p WHERE id = 2;
2&: INSERT INTO c VALUES (3, 2, NULL);
3&: INSERT INTO c VALUES (4, NULL, 'x');
1: COMMIT;
2<:
3<:

-- It follows a parent that moves.
INSERT INTO p VALUES (1, 'a');
1: BEGIN;
1: UPDATE p SET id = 2 WHERE id = 1;
2&: INSERT INTO c VALUES (2, NULL, 'a');
1: COMMIT;
2<:

-- A parent waits to see whether its last child goes.
1: BEGIN;
1: DELETE FROM c WHERE id = 2;
2&: DELETE FROM p WHERE id = 2;
1: COMMIT;
2<:

-- REPEATABLE READ: a newer parent, one that is gone, one that kept its key, and newer children.
INSERT INTO p VALUES (1, 'a'), (2, 'b'), (3, 'c');
1: BEGIN ISOLATION LEVEL REPEATABLE READ;
1: SELECT count(*) FROM p;
1: SAVEPOINT s;
INSERT INTO p VALUES (5, 'e');
DELETE FROM p WHERE id = 1;
UPDATE p SET n = 3 WHERE id = 4;
INSERT INTO c VALUES (6, 2, 'c');
1: INSERT INTO c VALUES (7, 5);
1: ROLLBACK TO s;
1: INSERT INTO c VALUES (7, 1);
1: ROLLBACK TO s;
1: DELETE FROM p WHERE id = 2;
1: ROLLBACK TO s;
1: DELETE FROM p WHERE id = 3;
1: ROLLBACK TO s;
1: INSERT INTO c VALUES (7, 4);
1: COMMIT;

-- A deferred check is made at PREPARE TRANSACTION, and its lock is kept.
ALTER TABLE c ALTER CONSTRAINT c_e_fkey DEFERRABLE INITIALLY DEFERRED;
1: BEGIN;
1: INSERT INTO c VALUES (8, NULL, 'e');
1: PREPARE TRANSACTION 'child';
2&: DELETE FROM p WHERE id = 5;
COMMIT PREPARED 'child';
2<:

-- A writer that waited for a new foreign key obeys it.
CREATE TABLE d (p int) DISTRIBUTED BY (p);
INSERT INTO p VALUES (9);
INSERT INTO d VALUES (9);
1: BEGIN;
1: ALTER TABLE d ADD FOREIGN KEY (p) REFERENCES p;
2&: DELETE FROM p WHERE id = 9;
3&: INSERT INTO d VALUES (10);
1: COMMIT;
2<:
3<:
