-- A query that pins the key runs on one segment, and must find the row however the value is spelled.
CREATE TABLE ints (k int) DISTRIBUTED BY (k);
INSERT INTO ints SELECT generate_series(-20, 20);
SELECT k FROM ints WHERE k = -5::int2;
SELECT k FROM ints WHERE -5::int8 = k;
SELECT k FROM ints WHERE k = 5.0;
SELECT k FROM ints WHERE k = 5::float8;
SELECT k FROM ints WHERE k = '5';
SELECT k FROM ints WHERE k = 2 + 3 AND k > 0;
SELECT k FROM ints WHERE k::text = '5';
SELECT k FROM ints WHERE k IN (1, 2.0, 5::int8, NULL) ORDER BY k;
SELECT k FROM ints WHERE k = 1 OR k = 2 OR k > 19 ORDER BY k;
SELECT count(*) FROM ints WHERE k = 5.5 OR k = 5000000000 OR k = NULL;
SELECT count(*) FROM ints WHERE k = 1 AND k = 2;
SELECT count(*) FROM ints WHERE NOT k = 1;

CREATE TABLE numerics (k numeric) DISTRIBUTED BY (k);
INSERT INTO numerics VALUES (2), (2.0), (2.00), (0), (0.000), ('NaN'), (1e30);
SELECT count(*) FROM numerics WHERE k = 2;
SELECT count(*) FROM numerics WHERE k = 2::float4;
SELECT count(*) FROM numerics WHERE k = -0.0;
SELECT count(*) FROM numerics WHERE k = 'NaN';
SELECT count(*) FROM numerics WHERE k = 1000000000000000000000000000000.0;
SELECT count(*) FROM numerics GROUP BY k ORDER BY k;

CREATE TABLE floats (k float4) DISTRIBUTED BY (k);
INSERT INTO floats VALUES (0), ('-0'), (1.5), (0.1), ('NaN'), (-'NaN'::float4);
SELECT count(*) FROM floats WHERE k = 0;
SELECT count(*) FROM floats WHERE k = 1.5::float8;
SELECT count(*) FROM floats WHERE k = 0.1;
SELECT count(*) FROM floats WHERE k = '0.1';
SELECT count(*) FROM floats WHERE k = 'NaN';

CREATE TABLE varchars (k varchar(5)) DISTRIBUTED BY (k);
CREATE TABLE chars (k char(5)) DISTRIBUTED BY (k);
INSERT INTO varchars VALUES ('a'), ('a '), ('a  '), ('a   '), ('a    ');
INSERT INTO chars SELECT k FROM varchars;
SELECT count(*) FROM varchars WHERE k = 'a ';
SELECT count(*) FROM varchars WHERE k = 'a'::char(3);
SELECT count(*) FROM chars WHERE k = 'a ';
SELECT count(*) FROM chars WHERE k = 'a '::varchar;
SELECT count(*) FROM chars WHERE k = 'a'::text;
SELECT count(*) FROM chars WHERE k = 'a '::text;

CREATE TABLE dates (k date) DISTRIBUTED BY (k);
CREATE TABLE instants (k timestamptz) DISTRIBUTED BY (k);
SET TimeZone = 'Asia/Tokyo';
INSERT INTO dates SELECT date '2024-01-01' + g FROM generate_series(0, 9) g;
INSERT INTO instants SELECT k FROM dates;
SELECT k FROM dates WHERE k = timestamp '2024-01-03';
SELECT k FROM dates WHERE k = timestamptz '2024-01-03 15:00+00';
SELECT k FROM instants WHERE k = date '2024-01-05';
SELECT k FROM instants WHERE k = timestamp '2024-01-06';
RESET TimeZone;

CREATE TABLE intervals (k interval) DISTRIBUTED BY (k);
INSERT INTO intervals VALUES ('1 mon'), ('30 days'), ('720 h');
SELECT count(*) FROM intervals WHERE k = '29 days 24 h';

-- A cast on the way in can move a row, though the key is copied from key to key.
CREATE TABLE rounded (k numeric(3,0)) DISTRIBUTED BY (k);
TRUNCATE numerics;
INSERT INTO numerics SELECT g / 10.0 FROM generate_series(5, 24) g;
INSERT INTO rounded SELECT k FROM numerics;
SELECT count(*) FROM rounded WHERE k = 1;

DROP TABLE ints, numerics, floats, varchars, chars, dates, instants, intervals, rounded;
