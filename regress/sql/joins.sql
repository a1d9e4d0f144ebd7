-- Each kind of join, between tables that are placed in each way.
CREATE TABLE customers (id int PRIMARY KEY, name text, region int) DISTRIBUTED BY (id);
CREATE TABLE orders (id bigint PRIMARY KEY, customer int, total numeric) DISTRIBUTED BY (id);
CREATE TABLE regions (region int, title text) DISTRIBUTED REPLICATED;
CREATE TABLE notes (customer int, note text) DISTRIBUTED RANDOMLY;
INSERT INTO customers VALUES (1, 'ann', 1), (2, 'bob', 1), (3, 'cy', 2), (4, 'di', NULL), (5, 'ed', 9);
INSERT INTO orders VALUES (1, 1, 10), (2, 1, 20), (3, 3, 5), (4, NULL, 1), (5, 7, 2.5);
INSERT INTO regions VALUES (1, 'north'), (2, 'south'), (3, 'west');
INSERT INTO notes VALUES (1, 'a'), (1, 'b'), (5, 'c'), (NULL, 'd');
SELECT name, total FROM customers c JOIN orders o ON o.customer = c.id ORDER BY 1, 2;
SELECT name, total FROM customers c LEFT JOIN orders o ON o.customer = c.id AND total > 5 ORDER BY 1, 2;
SELECT name, total FROM customers c RIGHT JOIN orders o ON o.customer = c.id ORDER BY 1, 2;
SELECT name, note FROM customers c FULL JOIN notes n ON n.customer = c.id ORDER BY 1, 2;
SELECT * FROM regions NATURAL FULL JOIN customers ORDER BY region, id;
SELECT title, count(id) FROM regions LEFT JOIN customers USING (region) GROUP BY 1 ORDER BY 1;
SELECT count(*), sum(total) FROM orders, notes, regions;
SELECT a.id, count(b.id) FROM orders a LEFT JOIN orders b ON b.total < a.total GROUP BY 1 ORDER BY 1;
SELECT name, title, note, total FROM notes n JOIN orders o USING (customer), customers c LEFT JOIN regions USING (region)
WHERE c.id = n.customer ORDER BY 3, 4;
SELECT c.id, o.id FROM customers c FULL JOIN orders o
ON c.id = o.customer AND EXISTS (SELECT FROM notes WHERE customer = c.id AND o.total > 10) ORDER BY 1, 2;

-- Semi and anti joins. A NULL in the subquery leaves NOT IN with no row.
SELECT name FROM customers WHERE id IN (SELECT customer FROM orders) ORDER BY 1;
SELECT name FROM customers c WHERE NOT EXISTS (SELECT FROM orders WHERE customer = c.id) ORDER BY 1;
SELECT name FROM customers WHERE id NOT IN (SELECT customer FROM orders);
SELECT name, id IN (SELECT customer FROM notes), region <> ALL (SELECT region FROM regions) FROM customers ORDER BY 1;
SELECT title FROM regions r WHERE EXISTS (SELECT FROM customers WHERE region = r.region) ORDER BY 1;

-- Subqueries that refer to the row.
SELECT name, (SELECT count(*) FROM orders WHERE customer = c.id), (SELECT max(note) FROM notes WHERE customer <= c.id) FROM customers c ORDER BY 1;
SELECT id FROM orders o WHERE total > (SELECT avg(total) FROM orders WHERE customer = o.customer);
SELECT name, total FROM customers c LEFT JOIN LATERAL (SELECT total FROM orders WHERE customer = c.id ORDER BY total DESC LIMIT 1) o ON true ORDER BY 1;
SELECT name, x FROM customers c, LATERAL (SELECT c.id AS x UNION SELECT customer FROM notes WHERE customer > c.id) u ORDER BY 1, 2;
SELECT name, o.id FROM customers c, LATERAL (SELECT id FROM orders ORDER BY id LIMIT c.region) o WHERE c.id < 4 ORDER BY 1, 2;
SELECT name, k, n FROM customers c, LATERAL (SELECT c.region AS k, count(*) AS n FROM notes GROUP BY c.region ORDER BY c.region) g ORDER BY 1;
SELECT (SELECT total FROM orders WHERE customer = c.id) FROM customers c;
SELECT (SELECT name FROM customers);

-- WITH and set operations.
WITH RECURSIVE chain(id, depth) AS (SELECT 3::bigint, 0 UNION ALL SELECT o.id - 1, depth + 1 FROM chain JOIN orders o USING (id)) SELECT * FROM chain;
WITH once AS (SELECT id, random() AS r FROM customers) SELECT count(*) FROM once a JOIN once b USING (id, r);
SELECT id, (WITH mine AS (SELECT * FROM orders WHERE customer = c.id) SELECT count(*) FILTER (WHERE EXISTS (SELECT FROM mine)) FROM notes) FROM customers c ORDER BY 1;
SELECT customer FROM orders INTERSECT ALL SELECT customer FROM notes ORDER BY 1;
SELECT id FROM customers EXCEPT SELECT region FROM regions ORDER BY 1;
SELECT count(*), count(DISTINCT x) FROM (SELECT region FROM regions UNION ALL SELECT id FROM customers UNION ALL SELECT 0) u (x);
SELECT DISTINCT ON (customer) customer, total FROM orders ORDER BY customer, total DESC;
SELECT region, name, count(*), grouping(region, name) FROM customers WHERE id < 4 GROUP BY ROLLUP (region, name) ORDER BY 1, 2;
SELECT id, rank() OVER (PARTITION BY customer ORDER BY total), sum(total) OVER (ORDER BY id ROWS 1 PRECEDING) FROM orders ORDER BY 1;

-- An array of keys, and a constant of a wider type.
SELECT name FROM customers WHERE id = ANY ('{5,NULL,1,1}'::int[]) ORDER BY id LIMIT 3;
SELECT count(*) FROM customers WHERE id = ANY ('{}'::int[]) OR id = ANY (NULL::int[]);
SELECT count(*) FILTER (WHERE id = 2.0), count(*) FILTER (WHERE id < 2.5), count(*) FILTER (WHERE 1e30 > id) FROM customers;
SELECT d < timestamp '2024-01-02', d < timestamp '2024-01-02 00:01', d = timestamp '2024-01-02' FROM (VALUES (date '2024-01-02')) v (d);

-- What a constant settles is not evaluated.
SELECT id / 0 + NULL, id / 0 > 0 AND false, id / 0 > 0 OR true FROM customers WHERE id = 1;
SELECT id FROM customers WHERE NOT (id / 0 > 0 OR NULL) OR id / 0 NOT BETWEEN NULL AND NULL OR id = 2;
