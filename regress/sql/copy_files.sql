\pset null (null)
CREATE TABLE sale (id int, day date, amount numeric CHECK (amount >= 0), paid bool, note text DEFAULT 'none');

-- These load as the clean file does.
\copy sale FROM PROGRAM 'printf "id,day,amount,paid,note\n1,2024-02-29,1.50,t,café\n"' (FORMAT csv, HEADER match)
\copy sale FROM PROGRAM 'printf "\357\273\277 ID ,Day,AMOUNT,paid,note\r\n\r\n1,2024-02-29,1.50,t,café"' (FORMAT csv, HEADER match)
\copy sale FROM PROGRAM 'printf "Sales\n\nid;day;amount;paid;note\n +1 ;29 Feb 2024;150e-2;YES;caf\351\n"' (FORMAT csv, HEADER 3, DELIMITER ';', ENCODING 'latin1')
\copy sale FROM PROGRAM 'printf "01|20240229|1.50|on|café\n"' USING DELIMITERS '|' WITH NULL AS ''
SET DateStyle = DMY;
\copy sale FROM PROGRAM 'printf "1,29/02/2024,1.50,1,café\n"' CSV
RESET DateStyle;
SELECT *, count(*) FROM sale GROUP BY 1, 2, 3, 4, 5;
TRUNCATE sale;

-- These fail whole.
\copy sale FROM PROGRAM 'printf "1;2024-02-29;1.50;t;x\n"' CSV
\copy sale FROM PROGRAM 'printf "Sales\nid,day,amount,paid,note\n"' CSV HEADER
\copy sale FROM PROGRAM 'printf "1,,,,x\n2,,,,caf\351\n"' CSV
\copy sale FROM PROGRAM 'printf "1;;1,50;;x\n"' CSV DELIMITER ';'
\copy sale FROM PROGRAM 'printf "1,,1,50,t,x\n"' CSV
\copy sale FROM PROGRAM 'printf "1,2024-01-01,,,x\n2,03/04/2024,,,x\n"' CSV
\copy sale FROM PROGRAM 'printf "1,29/02/2024,,,x\n"' (FORMAT csv, ON_ERROR ignore)
SELECT count(*) FROM sale;

-- ON_ERROR skips bad values, and not broken constraints.
COPY sale (id, amount) FROM STDIN (ON_ERROR ignore, LOG_VERBOSITY verbose);
1	1
x	2
3	y
4	4
\.
COPY sale (id, amount) FROM STDIN (ON_ERROR ignore) WHERE id <> 6;
x	5
6	-6
7	-7
\.

-- WHERE sees the defaults too.
COPY sale (amount, id) FROM STDIN WHERE id % 2 = 0 AND note = 'none';
8	8
9	9
\.
COPY (SELECT id, amount FROM sale ORDER BY id) TO STDOUT WITH CSV HEADER FORCE QUOTE amount;
COPY (DELETE FROM sale WHERE id = 8 RETURNING id, note) TO STDOUT;
COPY sale FROM STDIN WHERE id IN (SELECT 1);
DROP TABLE sale;
