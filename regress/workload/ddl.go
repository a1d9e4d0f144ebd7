package workload

import (
	"errors"
	"fmt"
	"math"
	"time"

	"drupe/pkg/pgerror"
)

// ddl changes the catalog in transactions.
type ddl struct {
	// The table "latest" holds one batch, and is dropped or truncated for the
	// next. One client does that, so the batches follow in the order of their ids.
	latest history
	// Each batch of created is an empty table that stays.
	created history
	lastOID uint32
}

const (
	latestRows   = 8
	createLatest = "CREATE TABLE latest (place int, batch int, item int) DISTRIBUTED BY (place)"
	newestOID    = "SELECT localoid FROM gp_distribution_policy ORDER BY localoid DESC LIMIT 1"
)

func (w *ddl) setUp(s *session) error { return w.recreate(s, true) }

func (w *ddl) clients() []step { return []step{w.change, w.readLatest} }

func (w *ddl) change(s *session) error {
	s.pause(30 * time.Millisecond)
	switch commit := s.IntN(5) > 0; s.IntN(5) {
	case 0:
		return w.create(s)
	case 1, 2:
		return w.recreate(s, commit)
	default:
		return w.replace(s, commit, s.statement("TRUNCATE latest"))
	}
}

// recreate also checks that an id is not used again, even if its transaction was lost.
func (w *ddl) recreate(s *session, commit bool) error {
	return w.replace(s, commit, func() error {
		if err := s.exec("DROP TABLE IF EXISTS latest; " + createLatest); err != nil {
			return err
		}
		var oid uint32
		if err := s.conn.QueryRow(s.ctx, newestOID).Scan(&oid); err != nil {
			return err
		}
		if oid <= w.lastOID {
			return fmt.Errorf("a new table got oid %d, and an earlier one had %d", oid, w.lastOID)
		}
		w.lastOID = oid
		return nil
	})
}

func (w *ddl) replace(s *session, commit bool, empty func() error) error {
	return w.latest.write(latestRows, func(id batchID) (outcome, error) {
		return s.block(commit, empty, insert(s, "latest", id, 1, latestRows, true))
	})
}

// readLatest says nothing of the batches that the one it finds has replaced.
func (w *ddl) readLatest(s *session) (err error) {
	r := &read{to: math.MaxInt, start: w.latest.now()}
	if r.seen, err = s.readDigests("SELECT batch, 1, item FROM latest"); err != nil {
		return err
	}
	if len(r.seen) != 1 {
		return fmt.Errorf("a table that is emptied and filled in one transaction holds %d batches: %v", len(r.seen), r.seen)
	}
	for id := range r.seen {
		r.from = id
	}
	s.record(&w.latest, r)
	return nil
}

func (w *ddl) create(s *session) error {
	return w.created.write(0, func(id batchID) (outcome, error) {
		return s.autocommit(s.statement(fmt.Sprintf("CREATE TABLE created_%d (a int) DISTRIBUTED BY (a)", id)))
	})
}

func (w *ddl) audit(s *session) error {
	w.latest.settle()
	w.created.settle()
	r := &read{to: w.created.size(), seen: map[batchID]digest{}, start: w.created.now()}
	for id := range r.to {
		var d digest
		switch err := s.conn.QueryRow(s.ctx, fmt.Sprintf("SELECT count(*) FROM created_%d", id)).Scan(&d.rows); {
		case err == nil:
			r.seen[id] = d
		case sqlState(err) != pgerror.UndefinedTable:
			return err
		}
	}
	s.record(&w.created, r)
	if err := w.readLatest(s); err != nil {
		return err
	}
	return w.recreate(s, true)
}

func (w *ddl) check() error {
	if err := errors.Join(w.latest.check(), w.created.check()); err != nil {
		return fmt.Errorf("in DDL: %w", err)
	}
	return nil
}
