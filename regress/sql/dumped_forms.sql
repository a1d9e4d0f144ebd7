-- UNLOGGED, other index methods and USING INDEX.
CREATE UNLOGGED TABLE u (id serial PRIMARY KEY, n int, doc jsonb, tags text[]);
CREATE UNLOGGED SEQUENCE s;
\set shown 'SELECT relname, relpersistence FROM pg_class WHERE relname IN (''u'', ''s'', ''u_pkey'', ''u_id_seq'') ORDER BY 1'
:shown;
CREATE TABLE child (id int REFERENCES u);
ALTER TABLE u SET LOGGED;
ALTER SEQUENCE s SET LOGGED;
:shown;
CREATE TABLE child (id int REFERENCES u);
ALTER TABLE u SET UNLOGGED;
DROP TABLE child;
ALTER TABLE u SET UNLOGGED;
CREATE UNLOGGED VIEW v AS SELECT 1;
CREATE TABLE l (id int GENERATED ALWAYS AS IDENTITY (SEQUENCE NAME counter UNLOGGED) PRIMARY KEY);
SELECT relpersistence FROM pg_class WHERE relname = 'counter';
DROP TABLE l;

INSERT INTO u (n, doc, tags) VALUES (1, '{"a": 1}', '{x}');
CREATE INDEX ON u USING hash (n);
CREATE INDEX ON u USING brin (n, id) WITH (pages_per_range = 4);
CREATE INDEX ON u USING gin (doc jsonb_path_ops);
CREATE INDEX ON u USING gin (tags) WHERE n > 0;
CREATE INDEX ON u USING gin ((doc -> 'a'));
INSERT INTO u (n, doc) SELECT 2, to_jsonb(string_agg(md5(g::text), '')) FROM generate_series(1, 2000) g;
UPDATE u SET tags = '{y}' WHERE n = 2;
SELECT id FROM u WHERE doc = '{"a": 1}';
SELECT id FROM u WHERE tags = '{y}' AND n > 0;
CREATE UNIQUE INDEX ON u USING hash (n);
CREATE INDEX ON u USING hash (n, id);
CREATE INDEX ON u USING brin (n DESC);
CREATE INDEX ON u USING gist (n);

CREATE UNIQUE INDEX by_n ON u (n);
CREATE UNIQUE INDEX some_n ON u (n) WHERE n > 0;
ALTER TABLE u ADD UNIQUE USING INDEX some_n;
ALTER TABLE u ADD UNIQUE USING INDEX u_n_idx;
ALTER TABLE u ADD UNIQUE USING INDEX u_pkey;
ALTER TABLE u ADD UNIQUE USING INDEX absent;
ALTER TABLE u ADD PRIMARY KEY USING INDEX by_n;
ALTER TABLE u ADD CONSTRAINT s UNIQUE USING INDEX by_n;
ALTER TABLE u ADD CONSTRAINT some_n UNIQUE USING INDEX by_n;
ALTER TABLE u DROP CONSTRAINT u_pkey, ADD CONSTRAINT u_pkey PRIMARY KEY USING INDEX by_n;
INSERT INTO u (n) VALUES (1);
\d u
DROP TABLE u;
DROP SEQUENCE s;
