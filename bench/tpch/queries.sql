-- 01 totals by status
SELECT l_linestatus, l_returnflag, count(*) AS items, sum(l_quantity) AS units, sum(l_extendedprice) AS gross,
       sum((1 - l_discount) * l_extendedprice) AS net, sum((1 - l_discount) * (1 + l_tax) * l_extendedprice) AS billed,
       avg(l_quantity) AS mean_units, avg(l_extendedprice) AS mean_gross, avg(l_tax) AS mean_tax
FROM lineitem
WHERE l_shipdate < date '1999-01-01' - interval '110 days'
GROUP BY 1, 2 ORDER BY 1, 2;

-- 02 cheapest source
SELECT p_partkey, p_mfgr, s_name, n_name, s_phone, s_address, s_acctbal, s_comment
FROM region, nation, supplier, partsupp, part
WHERE r_name = 'ASIA' AND n_regionkey = r_regionkey AND s_nationkey = n_nationkey AND ps_suppkey = s_suppkey
  AND p_partkey = ps_partkey AND p_type LIKE '%STEEL' AND p_size = 31
  AND ps_supplycost = (
    SELECT min(rival.ps_supplycost)
    FROM partsupp rival, supplier s, nation n, region r
    WHERE rival.ps_partkey = p_partkey AND s.s_suppkey = rival.ps_suppkey AND n.n_nationkey = s.s_nationkey
      AND r.r_regionkey = n.n_regionkey AND r.r_name = 'ASIA')
ORDER BY s_acctbal DESC, s_name, p_partkey LIMIT 100;

-- 03 largest backlog
SELECT l_orderkey, o_orderdate, o_shippriority, sum((1 - l_discount) * l_extendedprice) AS unshipped
FROM orders JOIN customer ON c_custkey = o_custkey JOIN lineitem ON l_orderkey = o_orderkey
WHERE c_mktsegment = 'MACHINERY' AND o_orderdate < date '1995-04-10' AND l_shipdate > date '1995-04-10'
GROUP BY 1, 2, 3 ORDER BY unshipped DESC, 1 LIMIT 10;

-- 04 late orders
SELECT o_orderpriority, count(*) AS late
FROM orders
WHERE EXISTS (SELECT 1 FROM lineitem WHERE l_receiptdate > l_commitdate AND l_orderkey = o_orderkey)
  AND o_orderdate >= date '1996-04-01' AND o_orderdate < date '1996-04-01' + interval '3 months'
GROUP BY 1 ORDER BY 1;

-- 05 domestic trade
SELECT n_name, sum((1 - l_discount) * l_extendedprice) AS net
FROM region, nation, supplier, customer, orders, lineitem
WHERE r_name = 'EUROPE' AND n_regionkey = r_regionkey AND s_nationkey = n_nationkey AND c_nationkey = s_nationkey
  AND o_custkey = c_custkey AND l_orderkey = o_orderkey AND l_suppkey = s_suppkey
  AND o_orderdate >= date '1996-01-01' AND o_orderdate < date '1996-01-01' + interval '1 year'
GROUP BY 1 ORDER BY net DESC, 1;

-- 06 cost of discounts
SELECT sum(l_discount * l_extendedprice) AS forgone
FROM lineitem
WHERE l_quantity < 25 AND l_discount BETWEEN 0.04 - 0.01 AND 0.04 + 0.01
  AND l_shipdate >= date '1996-01-01' AND l_shipdate < date '1996-01-01' + interval '1 year';

-- 07 two-way trade
SELECT seller, buyer, year, sum(net) AS net
FROM (
  SELECT origin.n_name AS seller, target.n_name AS buyer, extract(year FROM l_shipdate) AS year,
         (1 - l_discount) * l_extendedprice AS net
  FROM nation origin, nation target, supplier, customer, orders, lineitem
  WHERE s_nationkey = origin.n_nationkey AND c_nationkey = target.n_nationkey
    AND l_suppkey = s_suppkey AND o_custkey = c_custkey AND l_orderkey = o_orderkey
    AND (origin.n_name = 'JAPAN' AND target.n_name = 'CANADA' OR origin.n_name = 'CANADA' AND target.n_name = 'JAPAN')
    AND l_shipdate BETWEEN date '1993-01-01' AND date '1994-12-31') trade
GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;

-- 08 market share
SELECT year, sum(CASE WHEN seller = 'INDIA' THEN net ELSE 0 END) / sum(net) AS share
FROM (
  SELECT extract(year FROM o_orderdate) AS year, origin.n_name AS seller, (1 - l_discount) * l_extendedprice AS net
  FROM region, nation target, customer, orders, lineitem, part, supplier, nation origin
  WHERE r_name = 'ASIA' AND target.n_regionkey = r_regionkey AND c_nationkey = target.n_nationkey
    AND o_custkey = c_custkey AND l_orderkey = o_orderkey AND p_partkey = l_partkey AND s_suppkey = l_suppkey
    AND origin.n_nationkey = s_nationkey AND p_type = 'SMALL PLATED COPPER'
    AND o_orderdate BETWEEN date '1996-01-01' AND date '1997-12-31') market
GROUP BY 1 ORDER BY 1;

-- 09 margin by nation
SELECT seller, year, sum(margin) AS margin
FROM (
  SELECT n_name AS seller, extract(year FROM o_orderdate) AS year,
         (1 - l_discount) * l_extendedprice - l_quantity * ps_supplycost AS margin
  FROM lineitem, orders, partsupp, part, supplier, nation
  WHERE p_name LIKE '%ivory%' AND l_partkey = p_partkey AND l_orderkey = o_orderkey AND l_suppkey = s_suppkey
    AND l_partkey = ps_partkey AND l_suppkey = ps_suppkey AND n_nationkey = s_nationkey) sold
GROUP BY 1, 2 ORDER BY 1, 2 DESC;

-- 10 most returns
SELECT c_custkey, c_name, n_name, c_address, c_phone, c_acctbal, c_comment, sum((1 - l_discount) * l_extendedprice) AS refunded
FROM nation, customer, orders, lineitem
WHERE c_nationkey = n_nationkey AND o_custkey = c_custkey AND l_orderkey = o_orderkey AND l_returnflag = 'R'
  AND o_orderdate >= date '1994-05-01' AND o_orderdate < date '1994-05-01' + interval '3 months'
GROUP BY 1, 2, 3, 4, 5, 6, 7 ORDER BY refunded DESC, 1 LIMIT 20;

-- 11 valuable stock
SELECT ps_partkey, sum(ps_availqty * ps_supplycost) AS worth
FROM nation, supplier, partsupp
WHERE n_name = 'KENYA' AND s_nationkey = n_nationkey AND ps_suppkey = s_suppkey
GROUP BY 1
HAVING sum(ps_availqty * ps_supplycost) > (
  SELECT 3 * avg(ps_availqty * ps_supplycost)
  FROM nation, supplier, partsupp
  WHERE n_name = 'KENYA' AND s_nationkey = n_nationkey AND ps_suppkey = s_suppkey)
ORDER BY worth DESC, 1;

-- 12 slow carriers
SELECT l_shipmode,
       sum(CASE WHEN o_orderpriority IN ('1-URGENT', '2-HIGH') THEN 1 ELSE 0 END) AS pressing,
       sum(CASE WHEN o_orderpriority NOT IN ('1-URGENT', '2-HIGH') THEN 1 ELSE 0 END) AS others
FROM lineitem JOIN orders ON o_orderkey = l_orderkey
WHERE l_shipmode IN ('RAIL', 'TRUCK') AND l_commitdate > l_shipdate AND l_receiptdate > l_commitdate
  AND l_receiptdate >= date '1997-01-01' AND l_receiptdate < date '1997-01-01' + interval '1 year'
GROUP BY 1 ORDER BY 1;

-- 13 orders a customer
SELECT placed, count(*) AS customers
FROM (
  SELECT c_custkey, count(o_orderkey) AS placed
  FROM customer LEFT JOIN orders ON o_custkey = c_custkey AND o_comment NOT LIKE '%pending%deposits%'
  GROUP BY 1) activity
GROUP BY 1 ORDER BY 2 DESC, 1 DESC;

-- 14 share of a grade
SELECT 100.00 * sum(CASE WHEN p_type LIKE 'ECONOMY%' THEN (1 - l_discount) * l_extendedprice ELSE 0 END)
       / sum((1 - l_discount) * l_extendedprice) AS percent
FROM part JOIN lineitem ON l_partkey = p_partkey
WHERE l_shipdate >= date '1997-03-01' AND l_shipdate < date '1997-03-01' + interval '1 month';

-- 15 best supplier
WITH quarter (supplier, net) AS (
  SELECT l_suppkey, sum((1 - l_discount) * l_extendedprice)
  FROM lineitem
  WHERE l_shipdate >= date '1994-07-01' AND l_shipdate < date '1994-07-01' + interval '3 months'
  GROUP BY 1)
SELECT s_suppkey, s_name, s_phone, s_address, net
FROM quarter JOIN supplier ON s_suppkey = quarter.supplier
WHERE net = (SELECT max(net) FROM quarter)
ORDER BY 1;

-- 16 choice of sources
SELECT p_type, p_brand, p_size, count(DISTINCT ps_suppkey) AS sources
FROM part JOIN partsupp ON ps_partkey = p_partkey
WHERE p_size IN (2, 7, 11, 20, 28, 33, 41, 50) AND p_type NOT LIKE 'LARGE BRUSHED%' AND p_brand <> 'Brand#21'
  AND ps_suppkey NOT IN (SELECT s_suppkey FROM supplier WHERE s_comment LIKE '%Customer%Complaints%')
GROUP BY 1, 2, 3 ORDER BY sources DESC, 1, 2, 3;

-- 17 small lots
SELECT sum(l_extendedprice) / 7.0 AS yearly
FROM part JOIN lineitem ON l_partkey = p_partkey
WHERE p_container = 'LG JAR' AND p_brand = 'Brand#42'
  AND l_quantity < (SELECT avg(usual.l_quantity) * 0.25 FROM lineitem usual WHERE usual.l_partkey = p_partkey);

-- 18 huge orders
SELECT o_orderkey, o_orderdate, o_totalprice, c_custkey, c_name, sum(l_quantity) AS units
FROM lineitem, orders, customer
WHERE l_orderkey = o_orderkey AND o_custkey = c_custkey
  AND o_orderkey IN (SELECT l_orderkey FROM lineitem GROUP BY 1 HAVING sum(l_quantity) > 285)
GROUP BY 1, 2, 3, 4, 5 ORDER BY o_totalprice DESC, 1 LIMIT 100;

-- 19 three offers
SELECT sum((1 - l_discount) * l_extendedprice) AS net
FROM part, lineitem
WHERE l_partkey = p_partkey AND l_shipinstruct = 'COLLECT COD' AND l_shipmode IN ('SHIP', 'FOB')
    AND p_brand = 'Brand#51' AND p_size BETWEEN 1 AND 6 AND l_quantity BETWEEN 4 AND 4 + 10
    AND p_container IN ('SM BAG', 'SM JAR', 'SM CAN', 'SM DRUM')
  OR l_partkey = p_partkey AND l_shipinstruct = 'COLLECT COD' AND l_shipmode IN ('SHIP', 'FOB')
    AND p_brand = 'Brand#14' AND p_size BETWEEN 1 AND 12 AND l_quantity BETWEEN 15 AND 15 + 10
    AND p_container IN ('WRAP BAG', 'WRAP BOX', 'WRAP CAN', 'WRAP PKG')
  OR l_partkey = p_partkey AND l_shipinstruct = 'COLLECT COD' AND l_shipmode IN ('SHIP', 'FOB')
    AND p_brand = 'Brand#33' AND p_size BETWEEN 1 AND 18 AND l_quantity BETWEEN 27 AND 27 + 10
    AND p_container IN ('JUMBO CASE', 'JUMBO BOX', 'JUMBO JAR', 'JUMBO PACK');

-- 20 overstocked
SELECT s_name, s_phone
FROM nation JOIN supplier ON s_nationkey = n_nationkey
WHERE n_name = 'PERU' AND s_suppkey IN (
  SELECT ps_suppkey
  FROM partsupp
  WHERE ps_partkey IN (SELECT p_partkey FROM part WHERE p_name LIKE 'lemon%')
    AND ps_availqty > (
      SELECT sum(l_quantity) * 0.5
      FROM lineitem
      WHERE l_suppkey = ps_suppkey AND l_partkey = ps_partkey
        AND l_shipdate >= date '1996-01-01' AND l_shipdate < date '1996-01-01' + interval '1 year'))
ORDER BY 1;

-- 21 alone to blame
SELECT s_name, count(*) AS delays
FROM nation, supplier, lineitem late, orders
WHERE n_name = 'VIETNAM' AND s_nationkey = n_nationkey AND late.l_suppkey = s_suppkey AND o_orderkey = late.l_orderkey
  AND late.l_commitdate < late.l_receiptdate AND o_orderstatus = 'F'
  AND NOT EXISTS (
    SELECT 1 FROM lineitem other
    WHERE other.l_orderkey = late.l_orderkey AND other.l_suppkey <> late.l_suppkey AND other.l_commitdate < other.l_receiptdate)
  AND EXISTS (SELECT 1 FROM lineitem other WHERE other.l_orderkey = late.l_orderkey AND other.l_suppkey <> late.l_suppkey)
GROUP BY 1 ORDER BY delays DESC, 1 LIMIT 100;

-- 22 idle customers
SELECT prefix, count(*) AS customers, sum(c_acctbal) AS balance
FROM (
  SELECT substring(c_phone FROM 1 FOR 2) AS prefix, c_acctbal
  FROM customer
  WHERE NOT EXISTS (SELECT 1 FROM orders WHERE o_custkey = c_custkey)
    AND substring(c_phone FROM 1 FOR 2) IN ('11', '14', '16', '20', '25', '27', '33')
    AND c_acctbal > (
      SELECT avg(c_acctbal) FROM customer
      WHERE substring(c_phone FROM 1 FOR 2) IN ('11', '14', '16', '20', '25', '27', '33') AND c_acctbal > 0)) idle
GROUP BY 1 ORDER BY 1;
