# Keys of every kind survive pg_dump, and still refuse a duplicate.
psql -Xq -v ON_ERROR_STOP=1 <<'SQL'
CREATE TABLE users (id int PRIMARY KEY, email varchar(40) UNIQUE, nick text, gone bool);
CREATE UNIQUE INDEX ON users (lower(nick) DESC) WHERE NOT gone;
CREATE INDEX ON users ((id % 10), email) WHERE email LIKE '%.org';
INSERT INTO users SELECT g, g || '@example.org', 'Nick' || g, g % 2 = 0 FROM generate_series(1, 50) g;
SQL
dump=$(pg_dump --table users)
grep -E 'INDEX [a-z]|ADD CONSTRAINT' <<<"$dump"
psql -Xq -c 'DROP TABLE users'
psql -Xq -v ON_ERROR_STOP=1 <<<"$dump" >/dev/null
psql -X -c '\d users' | grep btree
psql -X -c "INSERT INTO users VALUES (51, '7@example.org')" -c "INSERT INTO users VALUES (51, NULL, 'NICK7', false)" \
  -c "SELECT id FROM users WHERE lower(nick) = 'nick9' AND NOT gone" 2>&1 || true
