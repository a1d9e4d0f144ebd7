-- A reader goes from no rows on any segment to all rows on every segment.
CREATE TABLE dtx123_t (id int, tag text) DISTRIBUTED BY (id);
1: BEGIN;
1: INSERT INTO dtx123_t SELECT g, 'new' FROM generate_series(1,12) g;
1: SELECT count(*) FROM dtx123_t;
2: SELECT count(*) FROM dtx123_t;
2: SELECT gp_segment_id, count(*) FROM dtx123_t GROUP BY 1 ORDER BY 1;
2: SELECT state, distributed_xid = xmin_distributed_snapshot AS is_oldest
     FROM gp_distributed_xacts WHERE gp_session_id > 0;
1: COMMIT;
2: SELECT count(*) FROM dtx123_t;
2: SELECT gp_segment_id, count(*) FROM dtx123_t GROUP BY 1 ORDER BY 1;
!settle

-- The commit record is durable and no segment knows: nobody sees a row.
TRUNCATE dtx123_t;
SELECT gp_inject_fault('dtm_broadcast_commit_prepared', 'suspend', 1);
1>: INSERT INTO dtx123_t SELECT generate_series(1, 12);
SELECT gp_wait_until_triggered_fault('dtm_broadcast_commit_prepared', 1, 1);
2: SELECT state FROM gp_distributed_xacts;
2: SELECT count(*) FROM dtx123_t;
SELECT gp_inject_fault('dtm_broadcast_commit_prepared', 'reset', 1);
1<:
2: SELECT count(*) FROM dtx123_t;

-- COMMIT_PREPARED is held back from segment 1. The other two have committed.
TRUNCATE dtx123_t;
!settle
3: BEGIN ISOLATION LEVEL REPEATABLE READ;
3: SELECT count(*) FROM dtx123_t;
SELECT gp_inject_fault('finish_prepared_start_of_function', 'suspend', 3);
1: INSERT INTO dtx123_t SELECT generate_series(1, 12);
SELECT gp_wait_until_triggered_fault('finish_prepared_start_of_function', 1, 3);
0U~: SELECT count(*) = 5 FROM dtx123_t;
1U: SELECT count(*) FROM dtx123_t;
2U~: SELECT count(*) = 5 FROM dtx123_t;
-- A new reader waits for segment 1 and sees all. An old one sees nothing.
2&: SELECT count(*) FROM dtx123_t;
3: SELECT count(*) FROM dtx123_t WHERE id = 2;
3>: SELECT count(*) FROM dtx123_t;
SELECT gp_inject_fault('finish_prepared_start_of_function', 'reset', 3);
2<:
3<:
3: COMMIT;
DROP TABLE dtx123_t;
