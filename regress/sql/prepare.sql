CREATE TABLE t (a int PRIMARY KEY, b varchar(5), c numeric);
PREPARE put AS INSERT INTO t VALUES ($1, $2, $3) RETURNING *;
PREPARE get (bigint) AS SELECT * FROM t WHERE a = $1;
PREPARE raise (numeric) AS UPDATE t SET c = c + $1 WHERE b LIKE $2;
EXECUTE put(1, 'one', 1.5);
EXECUTE put(1.6, upper('two'), NULL);
EXECUTE raise(1, '%');
\echo :ROW_COUNT
EXECUTE get(1);
EXECUTE get('2');
SELECT name, statement, parameter_types, from_sql, generic_plans + custom_plans AS runs FROM pg_prepared_statements ORDER BY 1;

-- An argument is computed once.
CREATE SEQUENCE s;
PREPARE twice (int) AS SELECT $1 AS first, $1 AS second FROM generate_series(1, 2);
EXECUTE twice(nextval('s'));

EXECUTE put(1, 'again', 0);
EXECUTE put(3, 'too long', 0);
EXECUTE get;
EXECUTE get(true);
EXECUTE get('one');
EXECUTE get((SELECT 1));
EXECUTE get(count(*));
EXECUTE get($1);
EXECUTE missing;
PREPARE get AS SELECT 1;
PREPARE wrong AS SELECT nothing FROM t;
PREPARE vague AS SELECT $2;
BEGIN READ ONLY;
EXECUTE raise(1, '%');
ROLLBACK;

-- No rollback undoes PREPARE, and a statement follows the catalog.
BEGIN;
PREPARE total AS SELECT sum(c) FROM t;
ROLLBACK;
ALTER TABLE t ADD d int;
EXECUTE total;
EXECUTE get(1);
ALTER TABLE t DROP d;
EXECUTE get(1);
DISCARD PLANS;
EXECUTE total;
DEALLOCATE total;
DEALLOCATE total;
DEALLOCATE ALL;
EXECUTE get(1);

-- DISCARD ALL leaves nothing of the session.
PREPARE p AS SELECT 1;
DECLARE c CURSOR WITH HOLD FOR SELECT 1;
SET statement_timeout = '1h';
BEGIN;
DISCARD ALL;
ROLLBACK;
SELECT currval('s');
DISCARD ALL;
EXECUTE p;
FETCH c;
SELECT currval('s');
SHOW statement_timeout;
UNLISTEN *;
SELECT pg_advisory_unlock_all();
