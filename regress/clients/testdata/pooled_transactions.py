"""Eight clients share two server connections, and each keeps its time zone."""
from concurrent.futures import ThreadPoolExecutor

import psycopg

with psycopg.connect() as conn:
    conn.execute("CREATE TABLE account (id int PRIMARY KEY, balance int); INSERT INTO account SELECT generate_series(1, 12), 0")


def transfer(client):
    seen = set()
    with psycopg.connect(prepare_threshold=None) as conn:
        conn.execute(f"SET TIME ZONE 'Etc/GMT+{client}'")
        conn.commit()
        for i in range(25):
            conn.execute("UPDATE account SET balance = balance - 1 WHERE id = %s", [client])
            conn.execute("UPDATE account SET balance = balance + 1 WHERE id = %s", [9 + i % 4])
            seen.add(conn.execute("SELECT sum(balance), current_setting('TimeZone') FROM account").fetchone())
            conn.commit()
    return seen


print(list(ThreadPoolExecutor(8).map(transfer, range(1, 9))))
with psycopg.connect() as conn:
    print(conn.execute("SELECT * FROM account ORDER BY id").fetchall())
