-- Roles and privileges as psql and the catalogs show them. PostgreSQL prints the same.
SET client_min_messages = warning;
CREATE USER ann CREATEDB PASSWORD 'secret' CONNECTION LIMIT 3 VALID UNTIL '2040-01-01';
CREATE ROLE "Our staff" NOINHERIT ADMIN ann;
CREATE USER bob;
ALTER ROLE ann SET search_path = s, public;
ALTER ROLE ann SET WORK_MEM = '1MB';
CREATE SCHEMA s AUTHORIZATION ann;
GRANT CREATE ON DATABASE postgres TO ann WITH GRANT OPTION;
SET ROLE ann;
SET search_path = s;
ALTER DEFAULT PRIVILEGES IN SCHEMA s GRANT USAGE ON SEQUENCES TO "Our staff";
ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC;
CREATE TABLE t (k serial PRIMARY KEY);
CREATE TABLE unshared (k int PRIMARY KEY);
CREATE TABLE locked (k int);
CREATE VIEW v WITH (security_barrier = true) AS TABLE t;
INSERT INTO t DEFAULT VALUES;
GRANT USAGE ON SCHEMA s TO PUBLIC;
GRANT SELECT, UPDATE ON t TO "Our staff" WITH GRANT OPTION;
GRANT SELECT ON v TO PUBLIC;
GRANT INSERT ON t TO bob;
REVOKE ALL ON locked FROM ann;
RESET ROLE;
\du
\drds
\dp
\ddp
\dn+
\dt
SELECT datname, datdba::regrole, datacl FROM pg_database ORDER BY 1;
SELECT reloptions FROM pg_class WHERE oid = 'v'::regclass;
SELECT rolname, left(rolpassword, 19) FROM pg_authid WHERE oid > 16000 ORDER BY 1;
SELECT groname, grolist[1]::regrole FROM pg_group WHERE grosysid > 16000;
SELECT * FROM information_schema.applicable_roles WHERE grantee !~ '^pg_' ORDER BY 1, 2;

SET ROLE bob;
SELECT count(*) FROM pg_authid;
SELECT count(*) FROM pg_shadow;
SELECT rolname, rolpassword FROM pg_roles WHERE rolname = 'ann';
SELECT usename, passwd, useconfig FROM pg_user WHERE usename = 'ann';
SELECT sequencename, last_value FROM pg_sequences;
TABLE information_schema.enabled_roles;
SELECT table_name FROM information_schema.tables WHERE table_schema = 's' ORDER BY 1;
SELECT table_name, view_definition FROM information_schema.views WHERE table_schema = 's';
SELECT * FROM information_schema.table_privileges WHERE table_schema = 's' ORDER BY table_name;
SELECT * FROM information_schema.role_table_grants WHERE table_schema = 's';
COMMENT ON TABLE t IS 'mine';
CREATE DATABASE mine;
DROP DATABASE postgres;

-- What a role has in another database
RESET ROLE;
CREATE DATABASE other OWNER bob;
\c other
SET ROLE bob;
CREATE VIEW allowed AS SELECT 1;
SET ROLE ann;
CREATE VIEW refused AS SELECT 1;
\c postgres
DROP OWNED BY bob;
DROP ROLE bob;
REASSIGN OWNED BY bob TO ann;
DROP ROLE bob;
DROP DATABASE other;
DROP ROLE bob;
