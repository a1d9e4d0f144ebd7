"""psycopg 2, which puts parameters into the text and uses only the simple protocol."""
import datetime as dt
import decimal
import io
import threading
import uuid

import psycopg2
import psycopg2.extras

psycopg2.extras.register_uuid()
conn = psycopg2.connect("")
cur = conn.cursor()


def show(sql, params=None):
    cur.execute(sql, params)
    print(cur.statusmessage, cur.fetchall() if cur.description else None)


def fails(sql):
    try:
        cur.execute(sql)
    except psycopg2.Error as e:
        d = e.diag
        print(type(e).__name__, d.message_primary, d.table_name, d.column_name, d.constraint_name, d.statement_position)
    conn.rollback()


print(conn.server_version // 10000, conn.encoding, conn.get_parameter_status("standard_conforming_strings"))
show("CREATE TABLE item (id serial PRIMARY KEY, name varchar(20) NOT NULL, price numeric(8,2) CHECK (price >= 0), tags text[], doc jsonb)")
cur.executemany("INSERT INTO item (name, price) VALUES (%s, %s)", [(f"it'em {i}", decimal.Decimal(i) / 4) for i in range(20)])
print(cur.rowcount)
psycopg2.extras.execute_values(cur, "INSERT INTO item (name, tags, doc) VALUES %s", [("ü", ["a", "b c", None], psycopg2.extras.Json({"k": [1]}))])
psycopg2.extras.execute_batch(cur, "UPDATE item SET price = price + %s WHERE id = %s", [(1, i) for i in range(1, 6)])
conn.commit()
show("SELECT * FROM item WHERE id IN %s OR id = ANY (%s) ORDER BY id", [(1, 21), [2, 19]])
print([(c.name, c.type_code, c.internal_size, c.precision, c.scale, c.table_column) for c in cur.description])
show("CREATE VIEW priced AS SELECT price, name FROM item")
for sql in [
    "SELECT i.price, p.name, i.id + 1, s.doc FROM item i, priced p, (SELECT doc FROM item) s ORDER BY 1 LIMIT 1",
    "SELECT name, count(*) FROM item GROUP BY name",
    "DELETE FROM item WHERE id < 0 RETURNING price, 1",
]:
    cur.execute(sql)
    for c in cur.description:
        show("SELECT %s::regclass, %s", [c.table_oid, c.table_column])

for value in [
    None, True, -7, 2**40, 1.5, float("inf"), decimal.Decimal("-1.250"), "back\\slash 100%", uuid.UUID(int=5), [[1, 2], [3, 4]], [],
    dt.date(2024, 2, 29), dt.time(1, 2, 3, 4), dt.datetime(2024, 2, 29, 1, 2), dt.timedelta(days=-2, seconds=5),
    dt.datetime(2024, 2, 29, 1, 2, tzinfo=dt.timezone(dt.timedelta(hours=2))),
]:
    show("SELECT %s", [value])
cur.execute("SELECT %s", [b"\x00\xff"])
print(bytes(cur.fetchone()[0]))

fails("INSERT INTO item (id, name) VALUES (1, 'again')")
fails("INSERT INTO item (name) VALUES (NULL)")
fails("UPDATE item SET price = -1")
fails("SELECT 'é', nothing FROM item")
show("DROP TABLE IF EXISTS missing")
print(conn.notices)

with conn.cursor("export") as export:
    export.itersize = 7
    export.execute("SELECT a.id, b.name FROM item a JOIN item b ON b.id = 22 - a.id ORDER BY 1")
    print(list(export))
with conn.cursor("pages", scrollable=True, withhold=True) as pages:
    pages.execute("SELECT id FROM item ORDER BY id")
    print(pages.fetchmany(3))
    conn.commit()
    pages.scroll(10)
    print(pages.fetchone())
    pages.scroll(-5)
    print(pages.fetchone())
    pages.scroll(19, mode="absolute")
    print(pages.fetchall())

cur.copy_from(io.StringIO("100\tcopied\n101\ttab\\there\n"), "item", columns=["id", "name"])
out = io.StringIO()
cur.copy_expert("COPY (SELECT * FROM item WHERE id > 20 ORDER BY id) TO STDOUT WITH CSV HEADER", out)
print(out.getvalue())
conn.commit()

conn.set_session(isolation_level="REPEATABLE READ", readonly=True)
show("SELECT current_setting('transaction_isolation')")
fails("DELETE FROM item")
conn.reset()
show("SHOW transaction_read_only")

threading.Timer(0.3, conn.cancel).start()
fails("SELECT pg_sleep(60)")
