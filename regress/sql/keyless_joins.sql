-- Joins that have no plain equality, and need not try every pair.
CREATE TABLE nodes (id int, parent int, links int[]) DISTRIBUTED BY (id);
INSERT INTO nodes SELECT g, nullif(g * 7 % 450, 14), CASE g % 5 WHEN 0 THEN NULL WHEN 1 THEN '{}' ELSE ARRAY[g + 100, NULL, g + 100, g * 3] END
FROM generate_series(1, 400) g;
CREATE VIEW upper_nodes AS SELECT * FROM nodes WHERE id > 150;

EXPLAIN (COSTS OFF) SELECT a.id FROM nodes a JOIN upper_nodes b ON a.parent = b.id OR a.id = b.parent;
SELECT count(*), sum(a.id * b.id) FROM nodes a JOIN upper_nodes b ON a.parent = b.id OR a.id = b.parent;
SELECT count(*), sum(a.id), sum(b.id) FROM nodes a LEFT JOIN upper_nodes b ON b.id IN (a.parent, a.id);
SELECT count(*), sum(a.id), sum(b.id) FROM nodes a LEFT JOIN upper_nodes b ON a.id IN (b.parent, b.id);
SELECT count(*) FROM nodes a WHERE EXISTS (SELECT FROM upper_nodes b WHERE a.parent = b.id OR a.id = b.parent);
SELECT count(*) FROM nodes a WHERE NOT EXISTS (SELECT FROM upper_nodes b WHERE a.parent = b.id OR a.id = b.parent);

EXPLAIN (COSTS OFF) SELECT a.id FROM nodes a JOIN upper_nodes b ON b.id = ANY (a.links);
SELECT count(*), sum(a.id), sum(b.id) FROM nodes a LEFT JOIN upper_nodes b ON b.id = ANY (a.links);
SELECT count(*), sum(a.id), sum(b.id) FROM nodes a LEFT JOIN upper_nodes b ON a.id = ANY (b.links);
SELECT count(*) FILTER (WHERE EXISTS (SELECT FROM upper_nodes b WHERE b.id = ANY (a.links))) FROM nodes a;

EXPLAIN (COSTS OFF) SELECT id FROM nodes WHERE id < ANY (SELECT parent FROM upper_nodes);
SELECT count(*) FROM nodes WHERE parent >= ALL (SELECT id FROM upper_nodes);
SELECT parent > ALL (SELECT parent FROM nodes WHERE id < 9) AS above, count(*) FROM nodes GROUP BY 1 ORDER BY 1;
SELECT count(*) FROM nodes WHERE parent < ALL (SELECT id FROM nodes WHERE id < 0);

-- With pairs to try, the last two would take minutes.
CREATE TABLE many AS SELECT g AS id, g % 100 AS part FROM generate_series(1, 100000) g DISTRIBUTED BY (id);
SELECT string_agg(format('(a.id = b.id AND a.part = %s AND b.part < 50)', g), ' OR ') AS arms FROM generate_series(0, 99) g \gset
SET statement_timeout = '30s';
SELECT count(*) FROM many a, many b WHERE :arms;
SELECT count(*) FROM many WHERE (id, part) NOT IN (SELECT -id, part FROM many);
