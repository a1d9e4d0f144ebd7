\set VERBOSITY verbose
\pset null (null)
CREATE TABLE t (x text, v varchar(4), c char(4)) DISTRIBUTED BY (x);
INSERT INTO t VALUES ('', '', ''), ('ab ', 'ab ', 'ab '), ('Zoë', 'Zoë', 'Zoë'), ('日本語', '日本語で', '日本'), ('it''s', 'abcd   ', 'abcd   '), (NULL, NULL, NULL);
SELECT x || '|' AS x, v || '|' AS v, c || '|' AS c, length(x), octet_length(x), length(c), octet_length(c) FROM t ORDER BY t.x;
SELECT x, x = v AS xv, x = c AS xc, v = c AS vc, upper(x), lower(c) FROM t ORDER BY x;
SELECT min(x), max(x), min(v), max(c) FROM t;
SELECT x FROM t WHERE x LIKE '_o%' OR x ILIKE 'IT%' OR x LIKE '日_語' ORDER BY x;
SELECT count(*) FROM t WHERE c LIKE 'ab';
SELECT substring(x FROM 2 FOR 1), left(x, -1), right(x, 1), position('語' IN x), replace(x, '本', '-'), repeat(x, 2) FROM t WHERE x > 'z';
SELECT trim('  a  ') || '|' AS trimmed, lpad('7', 3, '0'), split_part('a,b', ',', 2), concat('a', NULL, 1, true), 'a' || 1.50 AS joined;
SELECT 'abcdef'::varchar(3), 'abcdef'::char(3), 'abc'::char, 12345::varchar(2), E'a\t\\' = 'a' || chr(9) || '\' AS escaped, $$'$$ AS quoted;

INSERT INTO t (v) VALUES ('abcde');
INSERT INTO t (c) SELECT x || 'xx' FROM t;
SELECT x::int FROM t WHERE x = 'Zoë';
SELECT x + 1 FROM t;
SELECT x FROM t WHERE x = 1;
SELECT substring(x, 1, -1) FROM t;
SELECT E'\xff';

-- A value may be larger than a page.
TRUNCATE t;
INSERT INTO t (x) VALUES (repeat('é', 2000000));
INSERT INTO t (x) SELECT repeat(g::text, 50000) FROM generate_series(1, 200) g;
SELECT count(*), sum(length(x)), max(octet_length(x)), left(min(x), 9) AS least FROM t;
SELECT repeat('a', 3000000) || 'bc' LIKE '%b_' AS matches;
DROP TABLE t;
