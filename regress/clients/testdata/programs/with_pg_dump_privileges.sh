# Roles, owners and privileges must come out of a dump, and go back in, as they do on PostgreSQL.
sql() { psql --no-psqlrc --quiet --set ON_ERROR_STOP=1 "$@"; }
dump() { pg_dump --schema-only "$@" | grep -E '^(GRANT|REVOKE|ALTER DEFAULT|(RE)?SET SESSION)|OWNER TO'; }

sql <<'SQL'
CREATE USER ann CREATEDB CONNECTION LIMIT 3 VALID UNTIL '2040-01-01';
CREATE ROLE "Our staff" ADMIN ann;
CREATE ROLE bob;
ALTER ROLE ann SET search_path = s, public;
CREATE SCHEMA s AUTHORIZATION ann;
GRANT USAGE ON SCHEMA s TO PUBLIC;
GRANT CREATE ON SCHEMA public TO bob;
ALTER DEFAULT PRIVILEGES FOR ROLE ann IN SCHEMA s GRANT USAGE ON SEQUENCES TO "Our staff";
ALTER DEFAULT PRIVILEGES FOR ROLE ann REVOKE USAGE ON TYPES FROM PUBLIC;
SET ROLE ann;
CREATE TYPE s.mood AS ENUM ('ok');
CREATE TABLE s.t (k serial PRIMARY KEY, n int GENERATED ALWAYS AS IDENTITY, m s.mood);
CREATE VIEW s.v WITH (security_barrier) AS SELECT k FROM s.t;
GRANT SELECT, UPDATE ON s.t TO "Our staff" WITH GRANT OPTION;
REVOKE TRUNCATE ON s.t FROM ann;
GRANT ALL ON s.v TO PUBLIC;
SET ROLE "Our staff";
GRANT SELECT ON s.t TO bob;
SQL
dump
pg_dumpall --roles-only --no-role-passwords | grep -E '^(CREATE|ALTER|GRANT)'

createdb restored
pg_dump | sql --dbname restored >/dev/null
diff <(dump) <(dump restored)
sql --dbname restored --command '\dp s.*' --command '\ddp'
