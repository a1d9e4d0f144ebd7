CREATE TABLE jobs (id int PRIMARY KEY, done bool) DISTRIBUTED BY (id);
INSERT INTO jobs SELECT g, false FROM generate_series(1, 100) g;

-- Each worker locks only the jobs that it is given, though others hold many.
1: BEGIN;
1: SELECT id FROM jobs WHERE NOT done ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED;
2: BEGIN;
2: SELECT id FROM jobs WHERE NOT done ORDER BY id LIMIT 1 OFFSET 58 FOR UPDATE SKIP LOCKED;
3: SELECT id FROM jobs WHERE NOT done ORDER BY id LIMIT 2 FOR UPDATE SKIP LOCKED;
3: SELECT id FROM jobs WHERE id = 60 FOR SHARE NOWAIT;
2: ROLLBACK;

-- One that waits holds nothing further on, and passes over a job that is done by then.
2: BEGIN;
2&: SELECT id FROM jobs WHERE NOT done ORDER BY id LIMIT 2 FOR UPDATE;
3: SELECT id FROM jobs WHERE id = 2 FOR UPDATE NOWAIT;
1: UPDATE jobs SET done = true WHERE id = 1;
1: COMMIT;
2<:
2: COMMIT;
