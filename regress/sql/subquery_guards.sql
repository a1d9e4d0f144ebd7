-- A subquery is not evaluated for the rows that CASE, COALESCE, AND or OR keep from it.
CREATE TABLE inputs (id int PRIMARY KEY, divisor int, word text, doc jsonb);
CREATE TABLE amounts (id int PRIMARY KEY, amount int);
INSERT INTO inputs VALUES (1, 0, 'one', '1'), (2, 2, '2', '[1, 2]'), (3, NULL, NULL, NULL), (4, 5, '9', '[]');
INSERT INTO amounts VALUES (1, 0), (2, 5), (3, 2), (4, 10);
SELECT id, CASE WHEN divisor <> 0 THEN (SELECT sum(amount / divisor) FROM amounts) END FROM inputs ORDER BY 1;
SELECT id, CASE divisor WHEN 0 THEN -1 ELSE (SELECT 10 / divisor) END FROM inputs ORDER BY 1;
SELECT id, CASE WHEN id > 1 THEN (SELECT 10 / amount FROM amounts WHERE id = i.id) END FROM inputs i ORDER BY 1;
SELECT id, CASE WHEN id > 1 THEN (SELECT 10 / count(*) FROM amounts WHERE id < i.id) END FROM inputs i ORDER BY 1;
SELECT id, coalesce(nullif(id, 2), (SELECT amount FROM amounts WHERE id = word::int)) FROM inputs ORDER BY 1;
SELECT id, CASE WHEN word ~ '^\d+$' THEN word::int IN (SELECT id FROM amounts) END FROM inputs ORDER BY 1;
SELECT id, CASE WHEN word IS NOT NULL THEN (SELECT jsonb_object_agg(word, id) FROM amounts WHERE id = 1) END FROM inputs ORDER BY 1;
SELECT id FROM inputs WHERE divisor = 0 OR EXISTS (SELECT FROM amounts WHERE amount = 10 / divisor) ORDER BY 1;
SELECT id FROM inputs WHERE jsonb_typeof(doc) <> 'array' OR EXISTS (SELECT FROM jsonb_array_elements(doc)) ORDER BY 1;
SELECT sum((SELECT 10 / divisor)) FILTER (WHERE divisor <> 0) FROM inputs;
SELECT id, CASE WHEN divisor > 0 THEN ARRAY(SELECT id FROM amounts ORDER BY id LIMIT divisor - 1) END FROM inputs ORDER BY 1;
SELECT id, amount FROM (SELECT id AS wanted, divisor FROM inputs) i
LEFT JOIN amounts ON id = wanted AND (divisor = 0 OR EXISTS (SELECT FROM amounts WHERE amount = 10 / divisor)) ORDER BY wanted;
UPDATE inputs SET divisor = CASE WHEN word ~ '^\d+$' THEN (SELECT amount FROM amounts WHERE id = word::int) ELSE 0 END;
SELECT id, divisor FROM inputs ORDER BY 1;

-- A row that does reach it still fails.
SELECT CASE WHEN id > 0 THEN (SELECT 10 / divisor) END FROM inputs;

CREATE SEQUENCE calls;
SELECT id, CASE WHEN id = 2 THEN (SELECT nextval('calls') + id) END FROM inputs ORDER BY 1;
SELECT currval('calls');

-- Guards that are the same for all rows.
SELECT CASE WHEN EXISTS (SELECT FROM amounts WHERE id > 9) THEN (SELECT 10 / count(*) FROM amounts WHERE id > 9) END;
PREPARE share(int) AS SELECT CASE WHEN $1 <> 0 THEN (SELECT sum(amount) / $1 FROM amounts) END;
EXECUTE share(0);
EXECUTE share(2);
