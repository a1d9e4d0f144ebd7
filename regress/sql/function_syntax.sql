-- The calls that have a syntax of their own. regress/functions checks what each function gives.
SET TimeZone = 'America/New_York';
CREATE TABLE t (id int PRIMARY KEY, s text, at timestamptz, clock time);
INSERT INTO t VALUES (1, 'abc 12', '2024-03-10 01:30', '01:30'), (2, ' Élan_x ', '2024-11-03 01:30-05', '23:59:59.5'), (3, NULL, NULL, NULL);

SELECT s SIMILAR TO '%(1|x)_' a, s NOT SIMILAR TO '%#_%' ESCAPE '#' b, s LIKE '%!_%' ESCAPE '!' c, s ILIKE 'ABC%' d, s ~ '(?<=\s)\d+$' e FROM t ORDER BY id;
SELECT substring(s FROM 2 FOR 2) a, substring(s FOR 1) b, substring(s FROM '\d+') c, substring(s SIMILAR '%#"b_#"%' ESCAPE '#') d,
  position('a' IN s), overlay(s PLACING '-' FROM 2 FOR 3), trim(LEADING FROM s), trim(BOTH ' ax' FROM s), normalize(s, NFD) IS NFC NORMALIZED AS nfc
  FROM t ORDER BY id;
SELECT s COLLATE "C" < 'a' COLLATE "C" a, s COLLATE "default" FROM t ORDER BY s COLLATE "POSIX";
SELECT id COLLATE "C" FROM t;

SELECT at AT TIME ZONE 'Asia/Tokyo' tokyo, at AT TIME ZONE INTERVAL '-2:30' west, at + '1 day' next, extract(hour FROM at), extract('epoch' FROM clock),
  date_trunc('day', at), to_char(at, 'FMDay HH12:MI am TZ'), at::date + clock sum FROM t ORDER BY id;
SELECT (at, at + '2 hours') OVERLAPS (timestamptz '2024-03-10 04:00', interval '1 day') FROM t ORDER BY id;
SELECT extract(fortnight FROM at) FROM t;
SELECT at AT TIME ZONE 'Nowhere' FROM t;

SELECT make_interval(days => id, mins := 5), make_interval(1, weeks => 2), make_date(day => id, month => 2, year => 2024) FROM t ORDER BY id;
SELECT make_interval(fortnights => 1);
SELECT make_interval(days => 1, 2);
SELECT make_interval(days => 1, days => 2);
SELECT concat_ws('-', VARIADIC ARRAY[id, NULL, 9]), format('%2$s %1$L', VARIADIC ARRAY[s, 'x']), num_nulls(s, at) FROM t ORDER BY id;
SELECT concat(VARIADIC 1);

SELECT string_agg(s, '|' ORDER BY id DESC), bool_and(id < 3), stddev(id), percentile_cont(0.25) WITHIN GROUP (ORDER BY id), mode() WITHIN GROUP (ORDER BY id / 2) FROM t;
SELECT id, m[1], m[2] FROM t, regexp_matches(s, '(\w)(\w)', 'g') m ORDER BY 1, 2;
SELECT setseed(0.5);
SELECT random(), random();
DROP TABLE t;
