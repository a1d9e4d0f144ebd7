\set VERBOSITY verbose
\pset null (null)
-- bool
CREATE TABLE t (b bool) DISTRIBUTED BY (b);
INSERT INTO t VALUES ('yes'), (' OFF '), (NULL);
SELECT b, NOT b AS not, b AND NULL AS and, b OR NULL AS or, b IS TRUE AS true, b IS NOT FALSE AS not_false,
  b IS UNKNOWN AS unknown, b > false AS greater, b::int, b::text FROM t ORDER BY 1;
SELECT count(*) FROM t WHERE b;
SELECT count(*) FROM t WHERE NOT b;
INSERT INTO t VALUES ('o');
INSERT INTO t VALUES (1);
SELECT sum(b) FROM t;
DROP TABLE t;

-- bytea
CREATE TABLE t (b bytea) DISTRIBUTED BY (b);
INSERT INTO t VALUES ('\x00ff'), ('\xDE AD'), ('a\000\\'), (''), ('é'), (NULL);
SELECT b, length(b), b || '\x01'::bytea AS longer, b::text AS text, b < '\x61' AS less FROM t ORDER BY b;
INSERT INTO t VALUES ('\x0');
INSERT INTO t VALUES ('\xzz');
INSERT INTO t VALUES ('\9');
DROP TABLE t;

-- uuid
CREATE TABLE t (u uuid) DISTRIBUTED BY (u);
INSERT INTO t VALUES ('F81D4FAE-7DEC-11D0-A765-00A0C91E6BF6'), ('{f81d4fae7dec11d0a76500a0c91e6bf6}'),
  ('0000-0000-0000-0000-0000-0000-0000-0001'), (NULL);
SELECT u, length(u::text), count(*) FROM t GROUP BY u ORDER BY u;
SELECT count(*) FROM t WHERE u = 'f81d4fae-7dec-11d0-a765-00a0c91e6bf6';
INSERT INTO t SELECT gen_random_uuid() FROM generate_series(1, 500);
SELECT count(DISTINCT u) FROM t;
INSERT INTO t VALUES ('f81d4fae');
SELECT u::int FROM t;
DROP TABLE t;
