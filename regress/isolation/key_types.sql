-- A statement that goes to one segment finds its row when the key is compared with another type.
CREATE TABLE v (k varchar(5)) DISTRIBUTED BY (k);
CREATE TABLE i (k int) DISTRIBUTED BY (k);
INSERT INTO v VALUES ('a'), ('a '), ('a  '), ('a   '), ('b');
INSERT INTO i SELECT generate_series(1, 12);
SELECT count(*) FROM v WHERE k = 'a'::char(3);
SELECT count(*) FROM v WHERE k = 'a';
SELECT k FROM i WHERE k = 1.0;
SELECT k FROM i WHERE k = 5::numeric(5, 2);
SELECT k FROM i WHERE k = 7::float8;
SELECT k FROM i WHERE k = 12::int8;
SELECT k FROM i WHERE k = 1.5;
DROP TABLE v, i;
