-- Input and output.
SELECT ' { "1" , null, -2 } '::int[], '{{1,2},{3,4}}'::int8[], '[0:1]={a,"b c"}'::text[], '{"",NULL,"NULL","\\\""}'::text[];
SELECT ARRAY[1, NULL, '3'], ARRAY[]::date[], ARRAY[1.6, '2']::int[], ARRAY[[1, 2], [3, 4.5]], ARRAY[['1'], ['2']]::int[], pg_typeof(ARRAY['a']);
SELECT '{abc,de}'::varchar(2)[], '{1.25}'::numeric(3, 1)[], ARRAY[1, 2]::text, '{1,2}'::text::float8[];
SELECT '{1,2'::int[];
SELECT '{{1},{2,3}}'::int[];
SELECT '{a}'::int[];
SELECT '{{{{{{{1}}}}}}}'::int[];
SELECT ARRAY[];
SELECT ARRAY[ARRAY[1], ARRAY[2, 3]];
SELECT ARRAY[1, 'a'::text];

-- ANY and ALL.
SELECT x, x = ANY ('{1,2}') a, x = ANY ('{1,NULL}') b, x <> ALL ('{1,NULL}') c, x > ALL ('{1,2}') d, x = ANY ('{}') e, x = ALL ('{}') f,
  x::int8 = ANY (ARRAY[3]) g, x = ANY (NULL) h, x::text LIKE ANY (ARRAY['3%']) i FROM (VALUES (1), (3), (NULL)) v (x);
SELECT 1 = ANY (1);
SELECT 1 + ANY ('{1}');
SELECT 'a'::text = ANY (ARRAY[1]);

-- Columns, keys and subscripts.
CREATE TABLE t (id int PRIMARY KEY, tags text[] DEFAULT '{new}', grid int[][], prices numeric(4, 1)[] CHECK (0 < ALL (prices)));
INSERT INTO t VALUES (1, '{a,b,c}', '{{1,2},{3,4}}', '{1.25,2}'), (2, '{}', NULL, NULL), (3, '{b,NULL}', '[0:1]={7,8}', '{3}'), (4, DEFAULT, '{}', '{}');
INSERT INTO t (id, prices) VALUES (5, '{1,-1}');
INSERT INTO t (id, tags) VALUES (5, 'a');
SELECT id, tags[1], tags[id], tags[2:], tags[:1], tags[5:6], grid[2][1], grid[0], grid[1:2][2], (tags || 'z'::text)[cardinality(tags) + 1] FROM t ORDER BY id;
SELECT id FROM t WHERE 'b' = ANY (tags) AND tags && '{c}' OR tags <@ '{}' ORDER BY id;
SELECT id FROM t WHERE id = ANY ('{4,1,9,NULL,1}') ORDER BY id;
SELECT id[1] FROM t;
SELECT tags['a'::text] FROM t;
UPDATE t SET tags[1] = 'x', tags[4] = 'y', grid[2][1] = 30, prices[2] = 9.99 WHERE id = 1 RETURNING *;
UPDATE t SET tags[-1] = 'x', grid[2:3] = ARRAY[id, 5] WHERE id = 2 RETURNING *;
INSERT INTO t (id) VALUES (4) ON CONFLICT (id) DO UPDATE SET tags[2] = excluded.tags[1] || t.id RETURNING tags;
UPDATE t SET tags = '{}', tags[1] = 'x';
UPDATE t SET tags[1] = DEFAULT;
UPDATE t SET grid[1] = true;
UPDATE t SET grid[3][3] = 0 WHERE id = 1;
UPDATE t SET tags[NULL] = 'x' WHERE id = 1;
UPDATE t SET tags[2000000000] = 'x' WHERE id = 1;
UPDATE t SET tags.first = 'x';
COPY (SELECT * FROM t ORDER BY id) TO STDOUT;

CREATE TABLE keyed (k numeric[] PRIMARY KEY);
INSERT INTO keyed VALUES ('{1.0,2}'), ('{}'), ('{1}'), ('{NULL}'), ('{{1,2}}'), ('[0:1]={1,2}');
INSERT INTO keyed VALUES ('{1,2.00}');
SELECT k FROM keyed WHERE k = '{1,2}';
SELECT k FROM keyed ORDER BY k DESC;

-- From rows and to rows.
SELECT array_agg(id ORDER BY id DESC), array_agg(DISTINCT id % 2), array_agg(ARRAY[id, -id] ORDER BY id), min(tags), max(prices) FROM t;
SELECT array_agg(tags ORDER BY id) FROM t;
SELECT id, ARRAY(SELECT u.id FROM t u WHERE u.id < t.id ORDER BY 1) FROM t ORDER BY id;
SELECT tag, count(*) FROM t, unnest(tags) tag GROUP BY tag ORDER BY tag;
SELECT * FROM unnest('{a,b}'::text[], ARRAY[1]) WITH ORDINALITY u (letter, number, n);
SELECT generate_subscripts(grid, 1), unnest(grid) FROM t WHERE id = 3;
SELECT percentile_cont(ARRAY[0.25, NULL, 1]) WITHIN GROUP (ORDER BY id), percentile_disc('{{0,1}}'::float8[]) WITHIN GROUP (ORDER BY id::text) FROM t;
SELECT width_bucket(id, ARRAY[2, 4]) FROM t ORDER BY id;

-- Rows as values.
SELECT t, (t).tags[1], ROW(id, 'a b', NULL), (ROW(id, 2)).f2, t IS NOT NULL FROM t WHERE id > 2 ORDER BY id;
SELECT (r).* FROM (SELECT t AS r FROM t WHERE id = 3) s;
SELECT array_agg(ROW(id, tags[1]) ORDER BY id) FROM t;
SELECT id, tags FROM unnest(ARRAY(SELECT t FROM t WHERE id > 2)) ORDER BY id;
SELECT * FROM unnest(ARRAY[(1, 'a'::text)]) WITH ORDINALITY u (a int);
SELECT * FROM unnest(ARRAY[(1, 'a'::text), NULL]) u (a int, b text);
SELECT (id).x FROM t;
SELECT (id).* FROM t;
SELECT (ROW(1)).x;
DROP TABLE t, keyed;
