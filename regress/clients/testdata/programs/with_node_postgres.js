// node-postgres, which sends every parameter with no type, and reads a cursor as a suspended portal.
const { Client, Pool } = require('pg')
const Cursor = require('pg-cursor')

async function main() {
  const client = new Client()
  await client.connect()
  client.on('notice', (notice) => console.log(notice.severity, notice.message))
  const show = async (...query) => {
    for (const result of [await client.query(...query).catch((error) => error)].flat()) {
      const { code, message, position, constraint, command, rowCount, rows, fields } = result
      console.log(JSON.stringify({ code, message, position, constraint, command, rowCount, rows, types: fields?.map((f) => f.dataTypeID) }))
    }
  }

  await show('')
  await show({ text: '', name: 'empty' })
  await show('DROP TABLE IF EXISTS item; SELECT 1 AS one; SELECT 2 AS two')
  await show('CREATE TABLE item (id int PRIMARY KEY, big int8, price numeric, ok bool, at timestamptz, span interval, data bytea, tags text[], doc jsonb)')
  await show('INSERT INTO item VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING *',
    [0, 2n ** 60n, 1.25, true, new Date(1e12), '1 day 2 hours', Buffer.from([0, 255]), ['a"b', null], { a: [1, 'é'] }])
  await show('INSERT INTO item (id, big) SELECT * FROM unnest($1::int[], $2::int8[])', [[1, 2, 3], [10, 20, null]])
  await show('SELECT id FROM item WHERE id = ANY ($1) AND ($2::text IS NULL OR doc ->> $2 IS NOT NULL) ORDER BY id LIMIT $3', [[0, 1, 3], null, 2])
  await show('SELECT $1 AS plain, $2 || $3 AS joined, $4 + 1 AS sum, coalesce($5, 1.5) AS other', ['a', 'b', 'c', 4, null])
  await show('SELECT json_agg(t ORDER BY id) AS items FROM (SELECT id, big FROM item) t')
  await show('INSERT INTO item (id) VALUES ($1)', [1])
  await show('SELECT * FROM item WHERE id = $1', ['one'])
  await show('SELECT $1::int, $2::int', [1])
  await show('SELECT 1; SELECT $1', [1])

  const byID = { name: 'by id', text: 'SELECT big FROM item WHERE id = $1' }
  await show(byID, [2])
  await show('ALTER TABLE item DROP COLUMN price')
  await show(byID, [1])
  await show('ALTER TABLE item ALTER big TYPE text')
  await show(byID, [1])

  await show('INSERT INTO item (id) SELECT generate_series(4, 9999)')
  const cursor = client.query(new Cursor('SELECT a.id FROM item a JOIN item b ON a.id = b.id / 2 WHERE a.id >= $1 ORDER BY 1', [10]))
  for (const count of [3, 5000, 1]) {
    const rows = await cursor.read(count)
    console.log(rows.length, rows.at(-1))
  }
  await cursor.close()

  const pool = new Pool({ max: 5 })
  await Promise.all(Array.from({ length: 50 }, (_, i) => pool.query('UPDATE item SET ok = $1 WHERE id % 1000 = $2', [true, i])))
  await show('SELECT count(*) FROM item WHERE ok')
  await Promise.all([pool.end(), client.end()])
}

main()
