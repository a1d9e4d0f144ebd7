CREATE TABLE dropped (a int) DISTRIBUTED BY (a);
CREATE TABLE emptied (a int) DISTRIBUTED BY (a);
INSERT INTO dropped SELECT generate_series(1, 12);
INSERT INTO emptied SELECT generate_series(1, 12);

-- DDL that is prepared, and never decided, is undone after a crash of every node.
SELECT gp_inject_fault('dtm_broadcast_prepare', 'panic', 1);
1: BEGIN;
1: DROP TABLE dropped;
1: TRUNCATE emptied;
1: CREATE TABLE created (a int) DISTRIBUTED BY (a);
1: INSERT INTO created SELECT generate_series(1, 12);
1: COMMIT;
!down qd
!kill seg0
!kill seg1
!kill seg2
!start
1: SELECT count(*) FROM dropped;
1: SELECT count(*) FROM emptied;
1: SELECT count(*) FROM created;
!settle

-- Once it is decided, it is done. Until a segment hears so, it holds the locks.
1: SELECT gp_inject_fault('after_xlog_xact_distributed_commit', 'panic', 1);
1: BEGIN;
1: DROP TABLE dropped;
1: TRUNCATE emptied;
1: INSERT INTO emptied VALUES (1), (2), (5);
1: CREATE TABLE created (a int) DISTRIBUTED BY (a);
1: INSERT INTO created SELECT generate_series(1, 12);
1: COMMIT;
!down qd
!kill seg0
!kill seg1
!kill seg2
!launch seg0
!launch seg1
0U: SELECT count(*) FROM created;
0U&: SELECT count(*) FROM dropped;
1U&: SELECT count(*) FROM emptied;
!start
0U<:
1U<:
!settle
!stop
!start
1: SELECT count(*) FROM dropped;
1: SELECT count(*) FROM emptied;
1: SELECT count(*) FROM created;
1: DROP TABLE emptied, created;
