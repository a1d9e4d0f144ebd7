-- Roles, their attributes and their members. PostgreSQL prints the same.
CREATE USER ann PASSWORD 'secret';
CREATE ROLE staff;
CREATE ROLE bob LOGIN NOINHERIT IN ROLE staff CONNECTION LIMIT 2 VALID UNTIL '2040-01-01';
CREATE ROLE boss CREATEROLE;
CREATE GROUP team ROLE ann ADMIN bob;
CREATE ROLE ann;
CREATE ROLE pg_mine;
CREATE ROLE x LOGIN NOLOGIN;
CREATE ROLE x CONNECTION LIMIT -2;
CREATE ROLE x VALID UNTIL 'soon';
CREATE ROLE x IN ROLE nobody;
ALTER ROLE ann PASSWORD '';
ALTER ROLE nobody LOGIN;
ALTER ROLE pg_monitor LOGIN;
BEGIN;
CREATE ROLE fleeting;
SET ROLE fleeting;
SELECT current_user, session_user;
ROLLBACK;
SELECT current_user;
DROP ROLE fleeting;
DROP ROLE IF EXISTS fleeting;

-- Membership
GRANT staff TO team;
GRANT staff TO team;
GRANT ann TO staff;
GRANT staff TO staff;
GRANT staff TO PUBLIC;
GRANT pg_database_owner TO ann;
REVOKE boss FROM ann;
SELECT who, pg_has_role(who, 'staff', 'MEMBER') AS member, pg_has_role(who, 'staff', 'USAGE') AS inherits,
       pg_has_role(who, 'team', 'MEMBER WITH ADMIN OPTION') AS admin
FROM unnest('{ann,bob,boss,postgres}'::name[]) who;
SELECT pg_has_role('nobody', 'MEMBER');
SELECT pg_has_role('staff', 'SELECT');

-- An ordinary role
SET SESSION AUTHORIZATION ann;
SELECT current_user, session_user, current_setting('is_superuser'), current_setting('role');
CREATE ROLE x;
DROP ROLE bob;
ALTER ROLE ann SUPERUSER;
ALTER ROLE ann CREATEROLE;
ALTER ROLE ann VALID UNTIL 'infinity';
ALTER ROLE bob PASSWORD 'taken';
ALTER ROLE postgres PASSWORD 'taken';
ALTER ROLE bob SET work_mem = '1MB';
ALTER ROLE bob RENAME TO rob;
GRANT boss TO ann;
GRANT team TO boss;
GRANT pg_read_all_data TO ann;
CHECKPOINT;
ALTER ROLE CURRENT_USER PASSWORD 'mine';
ALTER ROLE ann SET work_mem = '1MB';
ALTER ROLE ann SET work_mem = 'much';
SET ROLE boss;
SET ROLE postgres;
SELECT set_config('role', 'postgres', false);
SET ROLE nobody;
SET ROLE staff;
SELECT current_user, session_user, current_setting('role');
RESET ALL;
SELECT current_user;
BEGIN;
SET LOCAL ROLE team;
SAVEPOINT s;
SET ROLE NONE;
SELECT current_user;
ROLLBACK TO s;
SELECT current_user;
COMMIT;
SELECT current_user;
DISCARD ALL;
SELECT current_user, session_user, current_setting('is_superuser');

-- The admin option
SET ROLE bob;
GRANT team TO boss;
REVOKE team FROM boss;
RESET ROLE;
ALTER GROUP team ADD USER boss;
ALTER GROUP team DROP USER boss;
REVOKE ADMIN OPTION FOR team FROM bob;
SET ROLE bob;
GRANT team TO boss;

-- CREATEROLE
SET ROLE boss;
CREATE ROLE x SUPERUSER;
CREATE ROLE x REPLICATION;
CREATE ROLE x IN ROLE postgres;
CREATE ROLE x CREATEDB IN ROLE staff;
ALTER ROLE x SUPERUSER;
ALTER ROLE postgres PASSWORD 'taken';
ALTER ROLE postgres SET work_mem = '1MB';
GRANT postgres TO x;
ALTER ROLE x RENAME TO ann;
ALTER ROLE x RENAME TO pg_x;
ALTER ROLE x RENAME TO y;
ALTER ROLE boss RENAME TO chief;
DROP ROLE boss;
DROP ROLE y;
RESET ROLE;

-- A role that is dropped takes its memberships along.
DROP ROLE pg_monitor;
DROP ROLE CURRENT_USER;
DROP ROLE team;
SELECT pg_has_role('ann', 'staff', 'MEMBER');
DROP ROLE ann, bob, boss, staff;
