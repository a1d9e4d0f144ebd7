-- set: gp_dtx_commit_timeout=2s
CREATE TABLE t (fate text, a int) DISTRIBUTED BY (a);

-- Segment 0 does not vote, segment 1 is slow to commit in one phase, and segment 2 dies before it can.
SELECT gp_inject_fault('before_xlog_xact_prepare', 'suspend', 2);
SELECT gp_inject_fault('start_performDtxProtocolCommitOnePhase', 'suspend', 3);
SELECT gp_inject_fault('start_performDtxProtocolCommitOnePhase', 'panic', 4);
1>: INSERT INTO t VALUES ('no vote', 2), ('no vote', 1);
2>: INSERT INTO t VALUES ('slow', 1);
3>: INSERT INTO t VALUES ('dead', 5);
1<:
2<:
3<:

-- The two unknown outcomes stay open, and unseen, until their segments tell.
SELECT state FROM gp_distributed_xacts WHERE state LIKE '%One Phase';
2: SELECT count(*) FROM t WHERE a = 1;
SELECT gp_inject_fault('all', 'reset', dbid) FROM gp_segment_configuration WHERE content IN (0, 1);
!down seg2
!start
!settle
SELECT * FROM t;
