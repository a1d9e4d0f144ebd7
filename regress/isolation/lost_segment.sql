CREATE TABLE t (a int) DISTRIBUTED BY (a);
CREATE TABLE r (a int) DISTRIBUTED REPLICATED;
INSERT INTO t SELECT generate_series(1, 12);
INSERT INTO r VALUES (1);
!settle

-- Transactions 1 and 2 have written to segment 1. Transaction 3 has only read there.
1: BEGIN;
1: INSERT INTO t VALUES (1), (2);
2: BEGIN;
2: INSERT INTO t VALUES (1);
3: BEGIN;
3: INSERT INTO t SELECT a FROM t WHERE a % 12 IN (2, 5);
!kill seg1
4~: SELECT status = 'd' FROM gp_segment_configuration WHERE content = 1;
SELECT content, status, port, datadir FROM gp_segment_configuration ORDER BY 1;

-- What needs the segment fails, and names it.
SELECT count(*) FROM t;
SELECT * FROM t WHERE a = 1;
INSERT INTO t VALUES (1), (2);
INSERT INTO r VALUES (2);
CREATE TABLE u (a int) DISTRIBUTED BY (a);

-- The rest goes on.
SELECT * FROM t WHERE a = 2;
SELECT * FROM r;
INSERT INTO t VALUES (3), (6);
3: COMMIT;

-- It rejoins by itself. A transaction whose writes it lost can neither read nor commit.
!launch seg1
4~: SELECT status = 'u' FROM gp_segment_configuration WHERE content = 1;
1: SELECT count(*) FROM t;
1: COMMIT;
2: COMMIT;
SELECT count(*) FROM t;
!settle

-- The coordinator starts and serves without it.
!stop
!launch qd
!launch seg0
!launch seg2
4~: SELECT count(*) = 3 FROM gp_segment_configuration WHERE status = 'u';
4: INSERT INTO t VALUES (4), (9);
4: SELECT count(*) FROM t;
!start
4: SELECT count(*) FROM t;
4: DROP TABLE t, r;
