package snapshot

// Readers holds the xmin of the oldest live snapshot of each reader.
type Readers[Reader comparable] map[Reader]Gxid

// Hold notes a snapshot. A reader's older one stays noted until it is deleted.
func (r Readers[Reader]) Hold(reader Reader, s *Distributed) {
	if _, held := r[reader]; !held {
		r[reader] = s.Xmin()
	}
}

// Horizon returns the gxid below which every snapshot, live or yet to be
// taken, shows every transaction as finished.
func (r Readers[Reader]) Horizon(present *Distributed) Gxid {
	horizon := present.Xmin()
	for _, xmin := range r {
		horizon = min(horizon, xmin)
	}
	return horizon
}
