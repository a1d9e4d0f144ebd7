package workload

import (
	"bytes"
	"fmt"
	"strings"
	"time"
)

// inserts adds batches to one table in every way that SQL offers, and reads them.
type inserts struct{ history }

const (
	// A COPY gives each segment enough bytes for a stream, and enough rows for a page.
	copyRows, ballastBytes = 600, 512

	readTotals = "SELECT batch, count(*), sum(item) FROM batches WHERE batch >= $1 AND batch < $2 GROUP BY batch"
	// readRows sends enough to need streams, if it meets a COPY.
	readRows = "SELECT batch, 1, item, ballast FROM batches WHERE batch >= $1 AND batch < $2"
)

func (w *inserts) setUp(s *session) error {
	return s.exec("CREATE TABLE IF NOT EXISTS batches (place int, batch int, item int, ballast text) DISTRIBUTED BY (place)")
}

func (w *inserts) clients() []step {
	return []step{w.oneSegment, w.oneSegment, w.manySegments, w.explicit, w.explicit, w.bulk, w.readCommitted, w.repeatableRead}
}

// insert returns a statement that writes a batch's items from first to last. They
// go to one segment, unless spread.
func insert(s *session, table string, id batchID, first, last int, spread bool) func() error {
	var values []string
	place := s.Int32()
	for item := first; item <= last; item++ {
		if spread {
			place = s.Int32()
		}
		values = append(values, fmt.Sprintf("(%d, %d, %d)", place, id, item))
	}
	return s.statement("INSERT INTO " + table + " VALUES " + strings.Join(values, ", "))
}

func (w *inserts) oneSegment(s *session) error   { return w.statement(s, 1+s.IntN(2), false) }
func (w *inserts) manySegments(s *session) error { return w.statement(s, 3+s.IntN(6), true) }

func (w *inserts) statement(s *session, rows int, spread bool) error {
	return w.write(rows, func(id batchID) (outcome, error) {
		return s.autocommit(insert(s, "batches", id, 1, rows, spread))
	})
}

// explicit writes a batch in two statements, and looks at it before it commits or rolls back.
func (w *inserts) explicit(s *session) error {
	rows := 2 + s.IntN(6)
	return w.write(rows, func(id batchID) (outcome, error) {
		spread := s.IntN(2) == 0
		statements := []func() error{insert(s, "batches", id, 1, rows/2, spread), insert(s, "batches", id, rows/2+1, rows, spread)}
		if s.IntN(4) == 0 {
			statements = append(statements, func() error { return readOwn(s, id, rows) })
		}
		return s.block(s.IntN(5) > 0, statements...)
	})
}

func readOwn(s *session, id batchID, rows int) error {
	seen, err := s.readDigests(readTotals, id, id+1)
	if err == nil && seen[id] != whole(rows) {
		return fmt.Errorf("the writer of batch %d saw %d of its own %d rows", id, seen[id].rows, rows)
	}
	return err
}

func (w *inserts) bulk(s *session) error {
	s.pause(100 * time.Millisecond)
	return w.write(copyRows, func(id batchID) (outcome, error) {
		var data bytes.Buffer
		ballast := strings.Repeat("x", ballastBytes)
		for item := 1; item <= copyRows; item++ {
			fmt.Fprintf(&data, "%d\t%d\t%d\t%s\n", s.Int32(), id, item, ballast)
		}
		statement := func() error {
			_, err := s.conn.PgConn().CopyFrom(s.ctx, &data, "COPY batches FROM STDIN")
			return err
		}
		if s.IntN(2) == 0 {
			return s.autocommit(statement)
		}
		return s.block(s.IntN(4) > 0, statement)
	})
}

func (w *inserts) readCommitted(s *session) error {
	if s.IntN(8) == 0 {
		return w.look(s, readRows, w.newRead(s))
	}
	return w.look(s, readTotals, w.newRead(s))
}

// repeatableRead sometimes holds its snapshot long enough for a segment to die and come back.
func (w *inserts) repeatableRead(s *session) error {
	first := w.newRead(s)
	err := s.exec("BEGIN ISOLATION LEVEL REPEATABLE READ")
	if err == nil {
		err = w.look(s, readTotals, first)
	}
	if err == nil {
		s.pause(pick(s, maxPause, maxPause, 50*maxPause))
		err = w.look(s, readTotals, first.again())
	}
	return s.rollback(err)
}

func (w *inserts) audit(s *session) error {
	w.settle()
	if err := w.look(s, readTotals, &read{to: w.size(), start: w.now()}); err != nil {
		return err
	}
	return w.manySegments(s)
}
