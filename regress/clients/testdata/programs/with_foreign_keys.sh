# Foreign keys survive pg_dump, psql and SQLAlchemy show them, and pgbench runs with its own.
set -e
psql -Xq -v ON_ERROR_STOP=1 <<'SQL'
CREATE TABLE users (id int PRIMARY KEY, email text UNIQUE, favourite int);
CREATE TABLE posts (id int PRIMARY KEY, author int REFERENCES users ON DELETE CASCADE, reader text);
INSERT INTO users VALUES (1, 'a', 1);
INSERT INTO posts VALUES (1, 1, 'nobody');
ALTER TABLE posts ADD FOREIGN KEY (reader) REFERENCES users (email) MATCH FULL ON UPDATE SET NULL NOT VALID;
ALTER TABLE users ADD FOREIGN KEY (favourite) REFERENCES posts DEFERRABLE INITIALLY DEFERRED;
SQL
dump=$(pg_dump --clean --table users --table posts)
grep CONSTRAINT <<<"$dump"
psql -Xq -v ON_ERROR_STOP=1 <<<"$dump" >/dev/null
psql -X -c '\d users' | grep -E 'FOREIGN|Foreign|Referenced'
psql -X -c 'DELETE FROM users' -c 'TABLE posts' -c 'INSERT INTO posts VALUES (1, 1)' 2>&1 || true
/usr/bin/python3 -c '
import sqlalchemy
print(sqlalchemy.inspect(sqlalchemy.create_engine("postgresql://")).get_foreign_keys("posts"))'

pgbench --initialize --foreign-keys --quiet 2>/dev/null
for script in tpcb-like simple-update select-only; do
  pgbench --builtin "$script" --client 3 --transactions 30 --protocol prepared 2>&1 | grep 'actually processed'
done
psql -X -c 'DELETE FROM pgbench_branches' 2>&1 || true
