-- ON CONFLICT by unique keys that lack the distribution key.
CREATE TABLE t (id int PRIMARY KEY, e text UNIQUE, f int UNIQUE, n int DEFAULT 0 CHECK (n < 100));
INSERT INTO t SELECT g, 'e' || g, g FROM generate_series(1, 20) g;
INSERT INTO t VALUES (21, 'e1') ON CONFLICT (e) DO NOTHING;
INSERT INTO t VALUES (1, 'e1') ON CONFLICT (e) DO NOTHING;
INSERT INTO t VALUES (21, 'e21'), (22, 'e2'), (23, NULL), (24, NULL), (25, 'e21') ON CONFLICT (e) DO NOTHING RETURNING *;
INSERT INTO t VALUES (1, 'new') ON CONFLICT (e) DO NOTHING;
INSERT INTO t VALUES (30, 'new', 1) ON CONFLICT (e) DO NOTHING;
INSERT INTO t VALUES (30, 'new', 1) ON CONFLICT ON CONSTRAINT t_f_key DO NOTHING;

-- A row that one key keeps out holds none of its others.
INSERT INTO t VALUES (1, 'a', 100), (30, 'a', 1), (30, 'a', 100), (31, 'a', 101), (31, 'b', 100), (31, 'b', 101), (32, 'c', 101), (32, 'c', 102)
    ON CONFLICT DO NOTHING RETURNING id, e, f;
INSERT INTO t SELECT g, 'k' || g % 7, 1000 + g % 11 FROM generate_series(100, 9000) g ON CONFLICT DO NOTHING RETURNING id, e, f;
SELECT id FROM t WHERE e = 'b';
SELECT id FROM t WHERE f = 102;

INSERT INTO t VALUES (40, 'e3'), (41, 'e41'), (42, 'e4'), (43, 'e5') ON CONFLICT (e) DO UPDATE SET n = excluded.id WHERE t.id <> 4 RETURNING *;
INSERT INTO t VALUES (44, 'e3') ON CONFLICT (e) DO UPDATE SET n = t.n + 1;
INSERT INTO t VALUES (44, 'e3') ON CONFLICT (e) DO UPDATE SET n = 100;
INSERT INTO t VALUES (44, 'e3'), (45, 'e3') ON CONFLICT (e) DO UPDATE SET n = 1;
INSERT INTO t VALUES (44, 'twice'), (45, 'twice') ON CONFLICT (e) DO UPDATE SET n = 1;
INSERT INTO t VALUES (44, 'e3') ON CONFLICT (e) DO UPDATE SET f = 4;
INSERT INTO t VALUES (44, 'e3') ON CONFLICT (e) DO UPDATE SET e = 'e4';
INSERT INTO t VALUES (44, 'e3') ON CONFLICT (e) DO UPDATE SET id = 4;
-- The update may free the key for a later row, and move its own.
INSERT INTO t VALUES (44, 'e6'), (45, 'e6') ON CONFLICT (e) DO UPDATE SET e = 'was e6', f = -6 RETURNING *;
INSERT INTO t SELECT 50 + g, 'e' || g FROM generate_series(10, 15) g ON CONFLICT (e) DO UPDATE SET id = excluded.id RETURNING *;
INSERT INTO t SELECT g FROM generate_series(16, 20) g ON CONFLICT (id) DO UPDATE SET id = t.id + 60 RETURNING *;
SELECT (SELECT id FROM t WHERE e = 'was e6'), (SELECT id FROM t WHERE e = 'e6'), (SELECT id FROM t WHERE f = -6);
SELECT g, (SELECT id FROM t WHERE e = 'e' || g LIMIT 1), (SELECT id FROM t WHERE f = g LIMIT 1) FROM generate_series(10, 20) g ORDER BY g;
SELECT count(*), count(DISTINCT e), count(DISTINCT f) FROM t;
WITH w AS (INSERT INTO t VALUES (90, 'e7'), (91, 'e91') ON CONFLICT (e) DO UPDATE SET n = 7 RETURNING id) SELECT sum(id) FROM w;
EXPLAIN (COSTS OFF) INSERT INTO t VALUES (44, 'e3') ON CONFLICT (e) DO UPDATE SET n = 1;

CREATE TABLE r (k int PRIMARY KEY, n int) DISTRIBUTED RANDOMLY;
INSERT INTO r SELECT g, 1 FROM generate_series(1, 5000) g;
INSERT INTO r SELECT g, 1 FROM generate_series(4001, 9000) g ON CONFLICT (k) DO UPDATE SET n = r.n + excluded.n;
SELECT n, count(*) FROM r GROUP BY n ORDER BY n;
DROP TABLE t, r;
