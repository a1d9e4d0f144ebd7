-- Who may change an object, and how it changes hands. PostgreSQL prints the same.
SET client_min_messages = warning;
CREATE ROLE ann;
CREATE ROLE bob;
CREATE ROLE cy;
CREATE SCHEMA s AUTHORIZATION ann;
SET search_path = s;
SET ROLE ann;
GRANT USAGE ON SCHEMA s TO PUBLIC;
CREATE TABLE t (k serial PRIMARY KEY, v text);
CREATE VIEW v AS TABLE t;
CREATE SEQUENCE q;
CREATE TYPE mood AS ENUM ('ok');
GRANT ALL ON t, v, q TO bob;

-- No privilege stands in for ownership.
SET ROLE bob;
ALTER TABLE t ADD c int;
ALTER TABLE t RENAME TO u;
ALTER TABLE t RENAME v TO w;
ALTER TABLE t SET SCHEMA public;
ALTER TABLE t OWNER TO bob;
ALTER INDEX t_pkey RENAME TO x;
CREATE INDEX ON t (v);
TRUNCATE t RESTART IDENTITY;
DROP TABLE t;
DROP VIEW v;
ALTER SEQUENCE q RESTART;
ALTER TYPE mood ADD VALUE 'sad';
DROP TYPE mood;
ALTER SCHEMA s RENAME TO z;
DROP SCHEMA s CASCADE;
DROP SCHEMA public;
ALTER DATABASE postgres OWNER TO bob;
DROP OWNED BY ann;
REASSIGN OWNED BY ann TO bob;
SET ROLE ann;
GRANT CREATE ON SCHEMA s TO bob;
SET ROLE bob;
CREATE OR REPLACE VIEW v AS TABLE t;
CREATE TABLE bobs (a int);
SET ROLE ann;
DROP TABLE bobs;

-- A new owner is one of the old one's roles, and could have made the object.
ALTER TABLE t OWNER TO cy;
RESET ROLE;
GRANT cy TO ann;
SET ROLE ann;
ALTER TABLE t OWNER TO cy;
GRANT CREATE ON SCHEMA s TO cy;
ALTER SEQUENCE t_k_seq OWNER TO cy;
ALTER INDEX t_pkey OWNER TO cy;
ALTER TABLE t OWNER TO cy;
ALTER TABLE IF EXISTS nothing OWNER TO cy;
ALTER TYPE mood OWNER TO cy;
ALTER SCHEMA s OWNER TO cy;
RESET ROLE;
REVOKE cy FROM ann;
ALTER TABLE t ADD n serial;
SELECT has_table_privilege('ann', 't', 'SELECT') AS old, has_table_privilege('bob', 't', 'SELECT') AS grantee,
       has_sequence_privilege('cy', 't_k_seq', 'UPDATE') AS moved, has_sequence_privilege('cy', 't_n_seq', 'UPDATE') AS added;
TABLE v;

-- A role cannot go while anything names it.
ALTER DEFAULT PRIVILEGES FOR ROLE ann IN SCHEMA s GRANT SELECT ON TABLES TO bob;
GRANT CREATE ON DATABASE postgres TO bob;
\set VERBOSITY terse
DROP ROLE ann;
DROP ROLE bob;
\set VERBOSITY default
DROP OWNED BY bob;
DROP ROLE bob;
REASSIGN OWNED BY postgres TO ann;
DROP OWNED BY cy;
REASSIGN OWNED BY cy TO ann;
DROP ROLE cy;
DROP OWNED BY cy;
DROP ROLE cy;
TABLE v;
DROP OWNED BY ann;
DROP ROLE ann;
SELECT current_schemas(false);
