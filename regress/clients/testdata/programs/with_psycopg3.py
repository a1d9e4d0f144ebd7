"""psycopg 3, which sends an integer as the smallest type that holds it, and a string with no type."""
import datetime as dt
import decimal
import uuid

import psycopg
from psycopg.types import TypeInfo
from psycopg.types.json import Json, Jsonb

conn = psycopg.connect(autocommit=True)


def show(sql, params=None, **options):
    cur = conn.execute(sql, params, **options)
    print(cur.statusmessage, cur.fetchall() if cur.description else None)


for name in "client_encoding DateStyle integer_datetimes IntervalStyle is_superuser server_encoding session_authorization TimeZone".split():
    print(name, conn.info.parameter_status(name))
with conn.transaction(force_rollback=True):
    show("SET TIME ZONE 'Asia/Tokyo'")
    print(conn.info.timezone)
    show("SELECT %s", [dt.datetime(2024, 1, 1, tzinfo=dt.timezone.utc)])
print(conn.info.timezone)
show("")
show("-- nothing\n;")

for value in [
    True, 7, 2**20, 2**40, 2**70, 1.5, decimal.Decimal("-1.250"), "日本語", b"\x00\xff", uuid.UUID(int=5), [1, None], ["a", "b"], [[1.5], [2.5]],
    dt.date(2024, 2, 29), dt.time(1, 2, 3, 4), dt.datetime(2024, 2, 29, 1, 2), dt.timedelta(days=-2, seconds=5),
    Json({"b": 1, "a": None}), Jsonb({"b": 1, "a": None}),
]:
    show("SELECT %t, %b", [value, value])
    show("SELECT %t, %b", [value, value], binary=True)

# However a key is typed, it finds the row that another type wrote.
show("CREATE TABLE item (id int PRIMARY KEY, name text, seen date)")
spellings = [psycopg.types.numeric.Int2, psycopg.types.numeric.Int8, str, decimal.Decimal]
with conn.cursor() as cur:
    for i, spell in enumerate(spellings):
        cur.executemany("INSERT INTO item VALUES (%s, %s, %s)", [(spell(k), f"n{k}", "2024-03-01") for k in range(i, 40, 4)])
for spell in spellings + [float]:
    print([conn.execute("SELECT name FROM item WHERE id = %s", [spell(k)]).fetchone()[0] for k in range(40)])
show("SELECT count(*) FROM item WHERE id = %s", [2**40])
show("SELECT id FROM item WHERE id = ANY (%s) ORDER BY 1", [[3, 5, 99]])

# A pipeline is one transaction up to each Sync.
try:
    with conn.pipeline() as pipeline:
        conn.execute("INSERT INTO item SELECT generate_series(100, 111)")
        pipeline.sync()
        for k in [*range(200, 212), 1]:
            conn.execute("INSERT INTO item VALUES (%s)", [k])
except psycopg.errors.UniqueViolation as e:
    print(e.diag.message_detail)
show("SELECT count(*), max(id) FROM item")

with conn.transaction():
    show("DELETE FROM item WHERE id >= %s", [100])
    with conn.transaction(force_rollback=True):
        show("DELETE FROM item")
    with conn.cursor("first") as first, conn.cursor("second", binary=True, scrollable=True) as second:
        first.execute("SELECT id, name FROM item WHERE id > %s ORDER BY id", [30])
        second.execute("SELECT seen + id AS day FROM item ORDER BY id")
        show("UPDATE item SET name = 'changed'")
        print(first.fetchmany(2), second.fetchone(), [c.name for c in second.description])
        second.scroll(20)
        second.scroll(-3)
        print(first.fetchall(), second.fetchone())
        show("SELECT name, is_holdable, is_binary FROM pg_cursors WHERE name <> '' ORDER BY 1")

# A prepared statement outlives its table.
for definition in ["id int, name text", "name text, extra bool, id int"]:
    show("SELECT name FROM item WHERE id = %s", [7], prepare=True)
    with psycopg.connect() as other:
        other.execute(f"DROP TABLE item; CREATE TABLE item ({definition}); INSERT INTO item (id, name) VALUES (7, '{definition}')")
show("SELECT name FROM item WHERE id = %s", [7], prepare=True)
show("SELECT statement, parameter_types::text, from_sql FROM pg_prepared_statements WHERE statement LIKE 'SELECT name FROM%' ORDER BY 2")

with conn.cursor() as cur:
    with cur.copy("COPY item (id, name) FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(["int4", "text"])
        for k in range(1000):
            copy.write_row((k, None if k % 2 else "x" * k))
    print(cur.rowcount)
    with cur.copy("COPY (SELECT id, name FROM item WHERE id < 5 ORDER BY 1) TO STDOUT (FORMAT binary)") as copy:
        copy.set_types(["int4", "text"])
        print(list(copy.rows()))

info = TypeInfo.fetch(conn, "numeric")
print(info.name, info.oid, info.array_oid, info.regtype)

conn.prepare_threshold = None
show("SET application_name = 'before'")
show("DISCARD ALL")
print(repr(conn.info.parameter_status("application_name")))
show("SELECT count(*) FROM pg_prepared_statements")
