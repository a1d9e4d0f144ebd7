"""Two-phase commit through the tpc_* calls of psycopg 3 and psycopg2."""
import psycopg
import psycopg2


def query(conn, sql):
    with conn.cursor() as cursor:
        cursor.execute(sql)
        return cursor.description and cursor.fetchall()


def refused(driver, call, *args):
    try:
        call(*args)
    except driver.Error as e:
        print("refused:", e.diag.sqlstate, e.diag.message_primary)
    else:
        raise AssertionError(f"{call.__name__} went through")


def exercise(driver):
    conn, other = driver.connect(""), driver.connect("")
    other.autocommit = True
    query(other, "CREATE TABLE orders (id int PRIMARY KEY)")

    def work(xid, first):
        conn.tpc_begin(xid)
        query(conn, f"INSERT INTO orders SELECT generate_series({first}, {first + 9})")

    def show(when):
        recovered = sorted((str(x), x.format_id, x.gtrid, x.bqual, x.owner, x.database) for x in other.tpc_recover())
        print(driver.__name__, when, query(other, "SELECT count(*), min(id), max(id) FROM orders"), recovered)

    work(conn.xid(1, "order", "committed"), 10)
    conn.tpc_prepare()
    show("prepared")
    conn.tpc_commit()
    show("committed")

    work(conn.xid(1, "order", "rolled back"), 20)
    conn.tpc_prepare()
    conn.tpc_rollback()
    work(conn.xid(1, "order", "one phase"), 30)
    conn.tpc_commit()
    show("rolled back, and committed in one phase")

    for xid, first in (conn.xid(42, "order", "left behind"), 40), ("a plain gid", 50):
        work(xid, first)
        conn.tpc_prepare()
        conn.close()
        conn = driver.connect("")
    show("left behind")
    work("a plain gid", 60)
    refused(driver, conn.tpc_prepare)
    conn.close()

    conn = driver.connect("")
    for xid in other.tpc_recover():
        (conn.tpc_commit if xid.format_id else conn.tpc_rollback)(xid)
    show("recovered")
    refused(driver, conn.tpc_commit, "a plain gid")
    query(other, "DROP TABLE orders")


exercise(psycopg)
exercise(psycopg2)
