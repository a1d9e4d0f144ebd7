package regress

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"drupe/regress/cluster"
)

const (
	batchWriters = 6
	batchRows    = 12 // the keys 1..12 reach all three segments
)

// insertBatch is the statement that writes a batch into a table (key int, batch int8).
func insertBatch(table string) string {
	return fmt.Sprintf("INSERT INTO %s SELECT g, $1::int8 FROM generate_series(1, %d) g", table, batchRows)
}

func countRows(c *client, table string) (rows int64, err error) {
	err = c.QueryRow(c.ctx, "SELECT count(*) FROM "+table).Scan(&rows)
	return rows, err
}

// round is the life of one table, which is short so that counting it stays quick.
type round struct {
	table                 string
	started, acknowledged atomic.Int64 // batches
	full                  atomic.Bool
}

// write commits batches until the table is full. After each, another connection must see it.
func (r *round) write(writer, witness *client) error {
	const batchesPerTable = 60
	defer r.full.Store(true)
	for !r.full.Load() {
		batch := r.started.Add(1)
		if _, err := writer.Exec(writer.ctx, insertBatch(r.table), batch); err != nil {
			return err
		}
		r.acknowledged.Add(1)
		var rows int
		err := witness.QueryRow(witness.ctx, "SELECT count(*) FROM "+r.table+" WHERE batch = $1", batch).Scan(&rows)
		if err != nil {
			return err
		}
		if rows != batchRows {
			return fmt.Errorf("another connection saw %d rows of a batch that had committed", rows)
		}
		if batch >= batchesPerTable {
			break
		}
	}
	return nil
}

// read counts the rows until the table is full, and tallies the counts during which a batch committed.
func (r *round) read(reader *client, counts, overlapped *atomic.Int64) error {
	for !r.full.Load() {
		before := r.acknowledged.Load()
		rows, err := countRows(reader, r.table)
		switch batches := rows / batchRows; {
		case err != nil:
			return err
		case rows%batchRows != 0:
			return fmt.Errorf("a count of %d is torn", rows)
		case batches < before || batches > r.started.Load():
			return fmt.Errorf("a count saw %d batches, with %d acknowledged and %d started", batches, before, r.started.Load())
		}
		counts.Add(1)
		if r.acknowledged.Load() > before {
			overlapped.Add(1)
		}
	}
	return nil
}

func TestNoCountIsTorn(t *testing.T) {
	const wantCounts, readerCount = 100_000, 24
	c := newCluster(t)
	clients := make([]*client, 2*batchWriters+readerCount)
	for i := range clients {
		clients[i] = connect(t, c, cluster.QD)
	}
	writers, witnesses, readers := clients[:batchWriters], clients[batchWriters:2*batchWriters], clients[2*batchWriters:]

	var counts, overlapped atomic.Int64
	var commits int64
	for counts.Load() < wantCounts {
		r := &round{table: "batches"}
		writers[0].run("DROP TABLE IF EXISTS batches; CREATE TABLE batches (key int, batch int8) DISTRIBUTED BY (key)")
		var g errgroup.Group
		for i := range writers {
			g.Go(func() error { return r.write(writers[i], witnesses[i]) })
		}
		for _, reader := range readers {
			g.Go(func() error { return r.read(reader, &counts, &overlapped) })
		}
		must(t, g.Wait())
		commits += r.acknowledged.Load()
	}
	t.Logf("%d counts and %d commits; a commit was acknowledged during %d of the counts", counts.Load(), commits, overlapped.Load())
	if overlapped.Load() < wantCounts/10 {
		t.Error("too few counts overlapped a commit to show anything")
	}
}

func TestKillingEveryNodeLosesNothing(t *testing.T) {
	const lives, commitsPerLife = 3, 500
	c := newCluster(t)
	connect(t, c, cluster.QD).run("CREATE TABLE batches (key int, batch int8) DISTRIBUTED BY (key)")

	var last, commits atomic.Int64
	var acknowledged sync.Map
	for life := range int64(lives) {
		var load sync.WaitGroup
		for i := range batchWriters {
			writer, sql := connect(t, c, cluster.QD), insertBatch("batches")
			if i == 0 { // one key, so one segment and one phase
				sql = fmt.Sprintf("INSERT INTO batches SELECT $1::int8, $1 FROM generate_series(1, %d)", batchRows)
			}
			load.Go(func() {
				for {
					batch := last.Add(1)
					if _, err := writer.Exec(writer.ctx, sql, batch); err != nil {
						return
					}
					acknowledged.Store(batch, true)
					commits.Add(1)
				}
			})
		}
		enough := commits.Load() + commitsPerLife
		must(t, poll(interrupted, func() bool { return commits.Load() >= enough }))
		var killers errgroup.Group
		for _, n := range c.Nodes() {
			killers.Go(func() error { return c.Kill(interrupted, n) })
		}
		must(t, killers.Wait())
		load.Wait()
		must(t, c.Start(interrupted))

		reader := connect(t, c, cluster.QD)
		reader.want(fmt.Sprintf("SELECT batch, count(*) FROM batches GROUP BY 1 HAVING count(*) <> %d", batchRows), "")
		rows, _ := reader.Query(reader.ctx, "SELECT DISTINCT batch FROM batches")
		var batch int64
		present := map[int64]bool{}
		_, err := pgx.ForEachRow(rows, []any{&batch}, func() error { present[batch] = true; return nil })
		must(t, err)
		for batch := range acknowledged.Range {
			if !present[batch.(int64)] {
				t.Fatalf("batch %d was acknowledged, and is gone after kill %d", batch, life+1)
			}
		}
	}
	must(t, settle(interrupted, c))
}
