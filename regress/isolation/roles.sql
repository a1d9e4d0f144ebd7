-- Concurrent changes of roles and privileges.
CREATE ROLE ann;
CREATE ROLE bob;
CREATE TABLE t (a int) DISTRIBUTED BY (a);

-- Two grants on one table both count, and neither waits for a writer.
3: BEGIN;
3: INSERT INTO t SELECT generate_series(1, 9);
1: BEGIN;
1: GRANT SELECT ON t TO ann;
2&: GRANT INSERT ON t TO ann;
1: COMMIT;
2<:
3: ROLLBACK;
SELECT has_table_privilege('ann', 't', 'SELECT') AND has_table_privilege('ann', 't', 'INSERT') AS both;

-- A role cannot be dropped from under a grant.
1: BEGIN;
1: GRANT SELECT ON t TO bob;
2&: DROP ROLE bob;
1: COMMIT;
2<:

-- Two memberships cannot close a circle.
1: BEGIN;
1: GRANT ann TO bob;
2&: GRANT bob TO ann;
1: COMMIT;
2<:

-- A statement that waited has the rights of the moment at which it got its lock.
2: SET ROLE ann;
2: SELECT count(*) FROM t;
1: BEGIN;
1: LOCK t;
2&: SELECT count(*) FROM t;
1: REVOKE SELECT ON t FROM ann;
1: COMMIT;
2<:

-- A session whose role is dropped keeps only what PUBLIC has, and can own nothing.
GRANT SELECT ON t TO ann;
2: SELECT count(*) FROM t;
DROP OWNED BY ann;
DROP ROLE ann;
CREATE ROLE ann SUPERUSER;
2: SELECT count(*) FROM t;
2: CREATE TEMP SEQUENCE s;

-- A prepared REVOKE outlives a crash, and counts once it is committed.
1: BEGIN;
1: REVOKE SELECT ON t FROM bob;
1: PREPARE TRANSACTION 'revoke';
!kill qd
!kill seg0
!start
SELECT has_table_privilege('bob', 't', 'SELECT');
COMMIT PREPARED 'revoke';
SELECT has_table_privilege('bob', 't', 'SELECT');
0U~: SELECT NOT has_table_privilege('bob', 't', 'SELECT');
