-- An order, its reservation and its payment live on three segments. All vote yes. The coordinator
-- forces the commit, segment 0 hears of it, and the coordinator dies.
CREATE TABLE sale (id int, part text) DISTRIBUTED BY (id);
!settle
2U: CHECKPOINT;
SELECT gp_inject_fault('finish_prepared_start_of_function', 'suspend', dbid)
  FROM gp_segment_configuration WHERE content > 0;
1: INSERT INTO sale VALUES (2, 'order'), (1, 'reservation'), (5, 'payment');
SELECT gp_wait_until_triggered_fault('finish_prepared_start_of_function', 1, dbid)
  FROM gp_segment_configuration WHERE content > 0;
0U~: SELECT count(*) = 1 FROM sale;
!kill qd

-- The other two are in doubt. They show no row, and keep their locks, through a crash too.
!kill seg2
!launch seg2
1U: SELECT count(*) FROM pg_prepared_xacts;
2U: SELECT count(*) FROM pg_prepared_xacts;
1U: SELECT * FROM sale;
2U: SELECT * FROM sale;
1U: BEGIN;
2U: BEGIN;
1U&: TRUNCATE sale;
2U&: TRUNCATE sale;

-- The coordinator finds its record without a FORGET, and delivers the commit again.
!launch qd
1U<:
2U<:
1U: ROLLBACK;
2U: ROLLBACK;
!start
1: SELECT * FROM sale ORDER BY id;
!settle
1: SELECT gp_inject_fault('all', 'reset', 3);
1: DROP TABLE sale;
