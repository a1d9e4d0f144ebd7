-- What Drupe cannot do it refuses by name, with 0A000. It never drops a clause.
\set VERBOSITY verbose
CREATE TABLE t (a int, b int) DISTRIBUTED BY (a);
CREATE TABLE u (a int) INHERITS (t);
CREATE TABLE u (a int) PARTITION BY RANGE (a);
CREATE TABLE u (a int UNIQUE DEFERRABLE);
CREATE TABLE u (a int, EXCLUDE (a WITH =));
CREATE TABLE u (a text COLLATE "de_DE");
CREATE TABLE u (a point);
CREATE TRIGGER g AFTER INSERT ON t EXECUTE FUNCTION f();
CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT 1';
SELECT a FROM t TABLESAMPLE SYSTEM (10);
SELECT xmlelement(name a);
COPY t FROM '/nowhere';
COPY t TO PROGRAM 'true';
MERGE INTO t USING t s ON true WHEN MATCHED THEN DELETE;
LISTEN news;
DO 'BEGIN END';
BEGIN; SET TRANSACTION SNAPSHOT '1-1'; ROLLBACK;
SET DateStyle = German;
SET standard_conforming_strings = off;
SELECT * FROM u;
DROP TABLE t;

-- So do the catalogs and settings of PostgreSQL that are missing.
SELECT * FROM pg_stats;
SELECT * FROM information_schema.routines;
SET session_replication_role = replica;
