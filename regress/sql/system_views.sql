SELECT * FROM pg_prepared_xacts;
SELECT * FROM pg_prepared_xacts \gdesc
SELECT * FROM gp_distributed_xacts \gdesc
SELECT * FROM gp_distributed_log \gdesc
SELECT * FROM gp_transaction_log \gdesc
SELECT * FROM gp_distribution_policy \gdesc
SELECT * FROM gp_segment_configuration ORDER BY dbid;

-- A view takes the same clauses as a table.
SELECT role, count(*), max(content) FROM pg_catalog.gp_segment_configuration c WHERE c.content >= 0 GROUP BY role;
SELECT DISTINCT status FROM gp_segment_configuration;

-- Policies appear and vanish with their transaction.
BEGIN;
CREATE TABLE hashed (a int, b text, c date) DISTRIBUTED BY (c, a);
CREATE TABLE scattered (a int) DISTRIBUTED RANDOMLY;
CREATE TABLE copied (a int) DISTRIBUTED REPLICATED;
SELECT policytype, numsegments, distkey FROM gp_distribution_policy ORDER BY localoid;
ROLLBACK;
SELECT count(*) FROM gp_distribution_policy;

-- Each segment logs its own xid for a gxid. This snapshot keeps later entries from being trimmed.
CREATE TABLE logged (a int) DISTRIBUTED BY (a);
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT count(*) FROM logged;
\! psql -Xc 'INSERT INTO logged SELECT generate_series(1, 12)'
SELECT max(distributed_xid) AS gxid FROM gp_distributed_log \gset
SELECT segment_id, dbid, status FROM gp_distributed_log WHERE distributed_xid = :gxid ORDER BY 1;
SELECT local_transaction AS xid FROM gp_distributed_log WHERE distributed_xid = :gxid AND segment_id = 1 \gset
SELECT segment_id, dbid, status FROM gp_transaction_log WHERE segment_id = 1 AND transaction = :'xid';
-- A write to one segment involves no other.
\! psql -Xc 'INSERT INTO logged VALUES (1)'
SELECT segment_id, status FROM gp_distributed_log WHERE distributed_xid > :gxid;
COMMIT;

-- Views cannot be changed.
\set VERBOSITY verbose
INSERT INTO gp_distribution_policy VALUES (1, 'p', 3, '');
COPY pg_prepared_xacts FROM STDIN;
TRUNCATE gp_transaction_log;
DROP TABLE gp_segment_configuration;

DROP TABLE logged;
