-- What an operator sees of a transaction that spans the segments.
SHOW max_prepared_transactions;
SHOW gp_dtx_recovery_interval;
SHOW gp_dtx_recovery_prepared_period;

CREATE TABLE thousand (a int) DISTRIBUTED BY (a);
CREATE TABLE dozen (a int, note text) DISTRIBUTED BY (a);
CREATE TABLE hundred (a int) DISTRIBUTED BY (a);
SELECT current_setting('gp_session_id') AS me \gset

-- A transaction gets its gxid at its first write, and not before.
BEGIN;
SELECT count(*) FROM thousand;
SELECT count(*) FROM gp_distributed_xacts WHERE gp_session_id = :me AND state = 'Active Distributed';
INSERT INTO thousand SELECT generate_series(1,1000);
SELECT distributed_xid > 0 AS has_gxid, state FROM gp_distributed_xacts
  WHERE gp_session_id = :me AND state = 'Active Distributed';
SELECT gp_segment_id, count(*) FROM thousand GROUP BY 1 ORDER BY 1;
SELECT max(distributed_xid) AS gxid FROM gp_distributed_xacts WHERE gp_session_id = :me \gset
-- Nothing is prepared before COMMIT.
SELECT * FROM pg_prepared_xacts WHERE gid = :'gxid';
COMMIT;
SELECT gp_segment_id, count(*) FROM thousand GROUP BY 1 ORDER BY 1;

-- The writer sees its batch at once. Another connection sees none of it, and then all of it.
BEGIN;
INSERT INTO dozen SELECT g, 'new' FROM generate_series(1,12) g;
SELECT count(*) FROM dozen;
\! psql -Xc 'SELECT count(*) FROM dozen' -c 'SELECT gp_segment_id, count(*) FROM dozen GROUP BY 1 ORDER BY 1'
SELECT distributed_xid > :gxid AS later_gxid, state, xmin_distributed_snapshot <= distributed_xid AS xmin_covers_it
  FROM gp_distributed_xacts WHERE gp_session_id > 0 AND state = 'Active Distributed';
COMMIT;
\! psql -Xc 'SELECT count(*) FROM dozen' -c 'SELECT gp_segment_id, count(*) FROM dozen GROUP BY 1 ORDER BY 1'

-- A rollback leaves no row, and no transaction.
BEGIN;
INSERT INTO hundred SELECT generate_series(1,100);
SELECT max(distributed_xid) AS gxid FROM gp_distributed_xacts WHERE gp_session_id = :me \gset
SELECT state FROM gp_distributed_xacts WHERE distributed_xid = :gxid;
ROLLBACK;
SELECT count(*) FROM hundred;
SELECT count(*) FROM gp_distributed_xacts WHERE state = 'Active Distributed';
SELECT count(*) FROM gp_distributed_log WHERE distributed_xid = :gxid;

DROP TABLE thousand, dozen, hundred;
