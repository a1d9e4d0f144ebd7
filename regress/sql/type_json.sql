-- json keeps its text, and jsonb its meaning.
SELECT j::json, j::jsonb FROM (VALUES ('{"b": 1,  "aa": [1e2, -0.10], "b": "\u00e9"}'), (' null '), ('"\ud83d\ude00"')) v (j);
SELECT '{"a": 1,}'::jsonb;
SELECT '[1] 2'::json;
SELECT '"\u0000"'::jsonb;
SELECT '{}'::json = '{}'::json;

CREATE TABLE docs (id int PRIMARY KEY, body jsonb, raw json);
INSERT INTO docs SELECT id, j::jsonb, j::json FROM (VALUES
  (1, '{"name": "ann", "age": 31, "tags": ["a", "b"], "home": {"city": "Oslo"}}'),
  (2, '{"name": "bob", "age": 31.0, "tags": [], "home": null}'), (3, '[1, "two", {"n": 3}]'), (4, NULL)) v (id, j);
SELECT id, body -> 'home' AS home, body ->> 'name' AS name, raw -> 2 ->> 'n' AS n, body #>> '{tags,-1}' AS tag,
  body['home']['city'], body[0], (body -> 'age')::int AS age FROM docs ORDER BY id;
SELECT id FROM docs WHERE body @> '{"tags": ["b"]}' OR body ? 'two' ORDER BY id;
SELECT count(*) FROM docs GROUP BY body -> 'age' ORDER BY body -> 'age';
SELECT a.id, b.id FROM docs a JOIN docs b ON a.body -> 'age' = b.body -> 'age' AND a.id < b.id;
SELECT DISTINCT raw FROM docs;
SELECT raw FROM docs ORDER BY raw;
SELECT raw['a'] FROM docs;
CREATE INDEX ON docs (raw);

UPDATE docs SET body['home']['zip'] = '150', body['tags'][3] = '"d"' WHERE id = 1 RETURNING body;
UPDATE docs SET body['a'][0] = 'true' WHERE id = 4 RETURNING body;
UPDATE docs SET body['name']['x'] = '1' WHERE id = 2;
UPDATE docs SET body = jsonb_set(body - 'tags', '{age}', to_jsonb(32)) || '{"new": true}' WHERE id = 2 RETURNING jsonb_pretty(body);
SELECT jsonb_set('{}', '{a}', '1', create_if_missing => false), jsonb_insert('[1]', '{0}', '2', insert_after => true);

CREATE TABLE keyed (k jsonb PRIMARY KEY);
INSERT INTO keyed VALUES ('{"a": 1.0}'), ('[]'), ('null'), ('"a"'), ('10'), ('9'), ('true'), ('[0]');
INSERT INTO keyed VALUES ('{"a":1}');
SELECT k FROM keyed WHERE k = '{"a": 1.00}';
SELECT k FROM keyed ORDER BY k;

-- From rows and to rows.
SELECT json_agg(d ORDER BY id), jsonb_object_agg(id, name) FROM (SELECT id, body ->> 'name' AS name FROM docs) d;
SELECT row_to_json(d), to_jsonb(d) FROM (SELECT 1.50 AS n, date '2024-02-29' AS "Day", ARRAY[[1], [2]] AS a, ROW(1, 'x') AS r) d;
SELECT json_build_object('a', 1, 2, ARRAY['x'], 'c', NULL), jsonb_build_array(VARIADIC ARRAY[1, 2]), json_extract_path(raw, VARIADIC '{home,city}'::text[])
  FROM docs WHERE id = 1;
SELECT id, key, value FROM docs, jsonb_each_text(body) WHERE id < 3 ORDER BY 1, 2;
SELECT e.value, n FROM docs, json_array_elements(raw) WITH ORDINALITY e (value, n) WHERE id = 3 ORDER BY n;
SELECT (jsonb_each(body -> 'home')).* FROM docs WHERE id = 1 ORDER BY 1;
SELECT id, r.* FROM docs, json_to_record(raw) r (name text, age numeric(4, 1), tags text[], home jsonb) WHERE id < 3 ORDER BY id;
SELECT * FROM jsonb_to_recordset('[{"a": 1}, {"b": "2024-02-29"}]') AS (a int, b date);
SELECT * FROM jsonb_to_recordset('[{"a": "x"}]') AS (a int);
SELECT * FROM json_to_record('{}');
SELECT json_to_record('{}');
SELECT jsonb_array_elements(body) FROM docs WHERE id = 1;
DROP TABLE docs, keyed;

-- Were these quadratic, the file would time out.
SELECT j @> j, j ?& keys, j ?| ARRAY(SELECT -g || '' FROM generate_series(1, 200000) g), j - keys, o - keys
  FROM (SELECT jsonb_agg(g::text) j, jsonb_object_agg(g, 0) o, array_agg(g::text) keys FROM generate_series(1, 200000) g) s;

-- Limits, which are Drupe's own.
SELECT length((repeat('[', 2000) || repeat(']', 2000))::jsonb::text);
SELECT (repeat('[', 2001) || repeat(']', 2001))::jsonb;
SELECT repeat('{"a":', 1000000)::json;
SELECT jsonb_build_array((repeat('[', 2000) || repeat(']', 2000))::jsonb);
SELECT jsonb_build_array(s, s) FROM repeat('x', 40000000) s;
SELECT array_fill(repeat('x', 1000), '{100000}');
SELECT length(string_agg(repeat('x', 1000000), '')) FROM generate_series(1, 100);
SELECT json_agg(repeat('x', 1000000)) FROM generate_series(1, 100);
SELECT array_agg(repeat('x', 1000000)) FROM generate_series(1, 100);
SELECT '{}'::jsonb @? '$.a';
SELECT jsonb_path_query('{}', '$');
