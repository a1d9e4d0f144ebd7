-- integer[], which functions such as pg_blocking_pids return.
SELECT ' { "1" , null, -2 } '::int[], ARRAY[1, NULL, '3'], ARRAY[]::integer[], ARRAY[1.6, '2']::int[], pg_typeof(ARRAY[1]);
SELECT a, cardinality(a), array_length(a, 1), array_length(a, 2), a = '{1,2}' AS equal, a::text
  FROM (VALUES (ARRAY[1, 2]), ('{}'), ('{1,NULL}'), ('{-1}'), ('{1}'), (NULL)) v (a) ORDER BY a;
SELECT x, x = ANY ('{1,2}'), x = ANY ('{1,NULL}'), x <> ALL ('{1,NULL}'), x > ALL ('{1,2}'), x = ANY ('{}'), x = ALL ('{}'),
  x::int8 = ANY (ARRAY[3]), x = ANY (NULL) FROM (VALUES (1), (3), (NULL)) v (x);
SELECT '{1,2'::int[];
SELECT '1'::int[];
SELECT '{1,,2}'::int[];
SELECT '{1} x'::int[];
SELECT '{a}'::int[];
SELECT ARRAY[];
SELECT 1 = ANY (1);
SELECT 1 + ANY ('{1}');
SELECT 'a'::text = ANY (ARRAY[1]);

-- regclass.
CREATE TABLE t (a int PRIMARY KEY) DISTRIBUTED BY (a);
CREATE TABLE "order" (a int) DISTRIBUTED BY (a);
CREATE TABLE "My Table" (a int) DISTRIBUTED BY (a);
CREATE SEQUENCE s;
INSERT INTO t VALUES (1), (2), (5);
SELECT a, ARRAY[a, a + 1], 't'::regclass FROM t WHERE a = ANY ('{1,5}') ORDER BY 2;
SELECT 'PUBLIC.T'::regclass, '"My Table"'::regclass, 'order'::regclass::text, 't_pkey'::regclass::oid::regclass, 's'::regclass::int::regclass;
SELECT 0::regclass, '-'::regclass, '77'::regclass, NULL::regclass, 't'::regclass = 't'::regclass::oid AS same;
SELECT nextval('s'::regclass), nextval('s'::text::regclass);
SELECT 'nothing'::regclass;
SELECT 'nowhere.t'::regclass;
SELECT 'a b'::regclass;
SELECT 'a.b.c.d'::regclass;
SELECT localoid::regclass, policytype FROM gp_distribution_policy WHERE localoid::regclass IN ('t', 'order') ORDER BY 1;
SELECT distkey FROM gp_distribution_policy WHERE localoid = 't'::regclass;
DROP TABLE t, "order", "My Table";
DROP SEQUENCE s;
SELECT 'PUBLIC.T'::regclass;

-- What is not supported.
SELECT '{{1}}'::int[];
SELECT '[0:0]={1}'::int[];
SELECT ARRAY['a'];
SELECT ARRAY[1] || '{2}';
SELECT 1::int8 = ANY ('{1}');
SELECT 'pg_locks'::regclass;
CREATE TABLE u (a int[]);
CREATE TABLE u (a regclass);
