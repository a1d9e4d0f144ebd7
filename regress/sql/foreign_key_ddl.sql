-- Foreign keys: their definitions, and what depends on what.
SET client_min_messages = warning;
CREATE TABLE p (id int PRIMARY KEY, code text, n int, UNIQUE (n, id));
CREATE UNIQUE INDEX p_code ON p (code);
CREATE TABLE c (id int PRIMARY KEY, p int, code text);
CREATE VIEW v AS SELECT 1 AS id;
CREATE TABLE bad (x int REFERENCES nothing);
CREATE TABLE bad (x int REFERENCES v);
CREATE TABLE bad (x int REFERENCES bad);
CREATE TABLE bad (x int REFERENCES p (n));
CREATE TABLE bad (x int REFERENCES p (nothing));
CREATE TABLE bad (x text REFERENCES p);
CREATE TABLE bad (x numeric REFERENCES p);
CREATE TABLE bad (x int, FOREIGN KEY (x, x) REFERENCES p);
CREATE TABLE bad (x int, FOREIGN KEY (x, x) REFERENCES p (id, id));
CREATE TABLE bad (x int, y int, FOREIGN KEY (x) REFERENCES p ON DELETE SET NULL (y));
CREATE TABLE bad (x int NOT NULL DEFERRABLE);
CREATE TABLE bad (x int REFERENCES p NOT DEFERRABLE INITIALLY DEFERRED);
CREATE TEMP TABLE bad (x int REFERENCES p);
RESET client_min_messages;

INSERT INTO p VALUES (1, 'a'), (2, 'b');
INSERT INTO c VALUES (1, 1, 'a'), (2, 3, NULL);
PREPARE remove AS DELETE FROM p WHERE id = 1 AND $1;
EXECUTE remove (false);
ALTER TABLE c ADD FOREIGN KEY (p) REFERENCES p;
ALTER TABLE c ADD FOREIGN KEY (p) REFERENCES p NOT VALID;
EXECUTE remove (true);
INSERT INTO c VALUES (3, 3);
UPDATE c SET code = 'b', p = p WHERE id = 2;
ALTER TABLE c VALIDATE CONSTRAINT c_p_fkey;
ALTER TABLE c ADD CONSTRAINT c_p_fkey FOREIGN KEY (code) REFERENCES p (code);
ALTER TABLE c ADD FOREIGN KEY (code) REFERENCES p (code) MATCH FULL ON UPDATE CASCADE ON DELETE SET NULL (code) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE c ADD other int DEFAULT 9 REFERENCES p;
COMMENT ON CONSTRAINT c_p_fkey ON c IS 'its parent';
SELECT conname, pg_get_constraintdef(oid), confrelid::regclass, conindid::regclass, conkey, confkey, obj_description(oid, 'pg_constraint')
FROM pg_constraint WHERE conrelid = 'c'::regclass AND contype = 'f' ORDER BY 1;
SELECT constraint_name, unique_constraint_name, match_option, update_rule, delete_rule, is_deferrable, k.column_name,
  position_in_unique_constraint, u.table_name, u.column_name
FROM information_schema.referential_constraints JOIN information_schema.table_constraints USING (constraint_schema, constraint_name)
JOIN information_schema.key_column_usage k USING (constraint_schema, constraint_name)
JOIN information_schema.constraint_column_usage u USING (constraint_schema, constraint_name)
WHERE constraint_schema = current_schema ORDER BY 1;
UPDATE c SET p = 2 WHERE id = 2;
ALTER TABLE c VALIDATE CONSTRAINT c_p_fkey;

-- Types and names may change.
ALTER TABLE p ALTER id TYPE text;
ALTER TABLE p ALTER id TYPE bigint USING id * 2;
ALTER TABLE c ALTER p TYPE bigint USING p + 1;
ALTER TABLE p ALTER id TYPE numeric;
ALTER TABLE p RENAME id TO key;
ALTER TABLE p RENAME TO parent;
ALTER TABLE c RENAME CONSTRAINT c_p_fkey TO up;
INSERT INTO c VALUES (3, 2);
INSERT INTO c VALUES (4, 3);
DELETE FROM parent WHERE key = 1;

TRUNCATE parent;
DROP TABLE parent;
DROP INDEX p_code;
ALTER TABLE parent DROP CONSTRAINT p_pkey;
ALTER TABLE parent DROP key;
BEGIN;
TRUNCATE parent CASCADE;
SELECT count(*) FROM c;
DROP INDEX p_code CASCADE;
ALTER TABLE parent DROP key CASCADE;
INSERT INTO c VALUES (4, 3, 'z');
ROLLBACK;
BEGIN;
ALTER TABLE c DROP CONSTRAINT up, DROP code;
DELETE FROM parent;
DROP TABLE parent;
ROLLBACK;
DROP TABLE parent CASCADE;
INSERT INTO c VALUES (4, 3, 'z');
CREATE TABLE self (id int PRIMARY KEY, up int REFERENCES self);
ALTER TABLE self DROP id;
ALTER TABLE self DROP id CASCADE;
DROP TABLE self;

-- REFERENCES is all that it takes, and a key is shown only to those who may read it.
CREATE TABLE secret (id int PRIMARY KEY);
INSERT INTO secret VALUES (1);
CREATE ROLE foreign_key_user;
GRANT ALL ON SCHEMA public TO foreign_key_user;
GRANT DELETE ON secret TO foreign_key_user;
SET ROLE foreign_key_user;
CREATE TABLE mine (id int PRIMARY KEY REFERENCES secret);
RESET ROLE;
GRANT REFERENCES ON secret TO foreign_key_user;
SET ROLE foreign_key_user;
CREATE TABLE mine (id int PRIMARY KEY REFERENCES secret);
INSERT INTO mine VALUES (1);
DELETE FROM secret;
RESET ROLE;
DROP OWNED BY foreign_key_user;
DROP ROLE foreign_key_user;
