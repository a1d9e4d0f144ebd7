package workload

import (
	"math"
	"sync"
)

// A batch is the rows that one transaction writes, numbered from 1 to its size.
// Its id is its place in the history.
type batchID int

// digest stands for the rows of one batch.
type digest struct{ rows, sum int }

func whole(rows int) digest { return digest{rows, rows * (rows + 1) / 2} }

// moment orders the starts and ends of all clients' requests.
type moment int

const never moment = math.MaxInt

type write struct {
	rows    int
	outcome outcome
	start   moment
	// fixed is when the batch's fate could change no more. From then on, a batch
	// that is ever seen must always be seen.
	fixed moment
}

// read is one answer about the batches from up to but excluding to.
type read struct {
	from, to   batchID
	seen       map[batchID]digest
	start, end moment // the snapshot was taken between them
	repeats    *read  // an earlier read under the same snapshot, or nil
}

// again returns a second read under the same snapshot.
func (r *read) again() *read { return &read{from: r.from, to: r.to, start: r.start, repeats: r} }

// history is what clients were told about one set of batches.
type history struct {
	mu     sync.Mutex
	clock  moment
	writes []write
	reads  []*read
}

func (h *history) now() moment {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clock++
	return h.clock
}

// size returns the id of the next batch.
func (h *history) size() batchID {
	h.mu.Lock()
	defer h.mu.Unlock()
	return batchID(len(h.writes))
}

// write records a transaction that writes a new batch.
func (h *history) write(rows int, transact func(batchID) (outcome, error)) error {
	start := h.now()
	h.mu.Lock()
	id := batchID(len(h.writes))
	h.writes = append(h.writes, write{rows: rows, outcome: inDoubt, start: start, fixed: never})
	h.mu.Unlock()

	result, err := transact(id)
	if result != inDoubt {
		end := h.now()
		h.mu.Lock()
		defer h.mu.Unlock()
		h.writes[id].outcome, h.writes[id].fixed = result, end
	}
	return err
}

// window is how many batches a client reads at a time.
const window = 200

// newRead mostly picks the newest batches, and those about to be written.
func (h *history) newRead(s *session) *read {
	to := h.size() + window/10
	if s.IntN(8) == 0 {
		to = 1 + batchID(s.IntN(int(to)))
	}
	return &read{from: max(0, to-window), to: to, start: h.now()}
}

// look runs a query for readDigests, whose parameters are the bounds of the read.
func (h *history) look(s *session, sql string, r *read) (err error) {
	if r.seen, err = s.readDigests(sql, r.from, r.to); err == nil {
		s.record(h, r)
	}
	return err
}

// record ends a read.
func (h *history) record(r *read) {
	r.end = h.now()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.reads = append(h.reads, r)
}

// settle notes that nothing is in doubt any more.
func (h *history) settle() {
	now := h.now()
	h.mu.Lock()
	defer h.mu.Unlock()
	for i := range h.writes {
		h.writes[i].fixed = min(h.writes[i].fixed, now)
	}
}
