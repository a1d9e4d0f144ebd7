"""Clients that get one server connection in turn find nothing of each other's."""
import psycopg

pids = set()
for turn in range(3):
    with psycopg.connect(autocommit=True) as conn:
        pids.add(conn.execute("SELECT pg_backend_pid()").fetchone())
        print(conn.execute("SHOW lock_timeout").fetchone())
        conn.execute("SET lock_timeout = '1h'")
        conn.execute("CREATE TEMP TABLE mine (a int)")
        conn.execute("PREPARE mine AS SELECT 1")
        conn.execute("DECLARE mine CURSOR WITH HOLD FOR SELECT * FROM mine")
print(len(pids))
