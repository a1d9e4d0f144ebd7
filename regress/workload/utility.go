package workload

import "drupe/pkg/store"

// utility writes batches on one segment at a time, behind the QD's back. They
// have a table of their own, because distributed snapshots do not cover them.
type utility struct{ history }

const utilityRows = 2

func (w *utility) setUp(s *session) error {
	return s.exec("CREATE TABLE IF NOT EXISTS local (place int, batch int, item int) DISTRIBUTED RANDOMLY")
}

func (w *utility) clients() []step { return []step{w.insert} }

func (w *utility) insert(s *session) (err error) {
	s.pause(3 * maxPause)
	there := *s
	if there.conn, err = s.connect(store.ContentID(s.IntN(len(s.run.cluster.Nodes) - 1))); err != nil {
		return err
	}
	if err := there.exec("SET allow_segment_dml = on"); err != nil {
		return err
	}
	return w.write(utilityRows, func(id batchID) (outcome, error) {
		return there.autocommit(insert(&there, "local", id, 1, utilityRows, false))
	})
}

func (w *utility) audit(s *session) (err error) {
	r := &read{to: w.size(), start: w.now()}
	if r.seen, err = s.readDigests("SELECT batch, 1, item FROM local"); err != nil {
		return err
	}
	s.record(&w.history, r)
	return w.insert(s)
}
