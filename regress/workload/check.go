package workload

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// What a history can show to have gone wrong.
var (
	errPhantom      = errors.New("a read saw what nobody had written")
	errTorn         = errors.New("a read saw part of a transaction")
	errAbortedSeen  = errors.New("a read saw a transaction that was reported as failed")
	errLostCommit   = errors.New("a read missed an acknowledged commit")
	errFlipped      = errors.New("a transaction was there in one read and not in another")
	errUnrepeatable = errors.New("a repeatable read did not repeat")
)

const maxViolations = 8

// check returns the first violations, each batch's only once. No client may be running.
func (h *history) check() error {
	firstSeen := slices.Repeat([]moment{never}, len(h.writes))
	for _, r := range h.reads {
		for id := range r.seen {
			if h.knows(id) {
				firstSeen[id] = min(firstSeen[id], r.end)
			}
		}
	}
	var violations []error
	blamed := map[batchID]bool{}
	blame := func(r *read, id batchID, err error) {
		if err != nil && !blamed[id] && len(violations) < maxViolations {
			blamed[id] = true
			violations = append(violations, fmt.Errorf("%w: batch %d, in the read from moment %d to %d", err, id, r.start, r.end))
		}
	}
	for _, r := range h.reads {
		if r.repeats != nil && !maps.Equal(r.seen, r.repeats.seen) {
			blame(r, r.from, errUnrepeatable)
		}
		for id := range r.seen {
			blame(r, id, h.checkPresent(r, id))
		}
		for id := r.from; id < r.to && h.knows(id); id++ {
			if _, present := r.seen[id]; !present {
				blame(r, id, h.writes[id].checkAbsent(r, firstSeen[id]))
			}
		}
	}
	return errors.Join(violations...)
}

func (h *history) knows(id batchID) bool { return 0 <= id && int(id) < len(h.writes) }

func (h *history) checkPresent(r *read, id batchID) error {
	if !h.knows(id) || id < r.from || id >= r.to || h.writes[id].start > r.end {
		return errPhantom
	}
	switch w := h.writes[id]; {
	case w.outcome == aborted:
		return errAbortedSeen
	case r.seen[id] != whole(w.rows):
		return fmt.Errorf("%w (%d of %d rows; %s)", errTorn, r.seen[id].rows, w.rows, w.outcome)
	}
	return nil
}

func (w write) checkAbsent(r *read, firstSeen moment) error {
	switch {
	case w.outcome == committed && w.fixed < r.start:
		return fmt.Errorf("%w (%d rows, at moment %d)", errLostCommit, w.rows, w.fixed)
	case firstSeen != never && min(firstSeen, w.fixed) < r.start:
		return fmt.Errorf("%w (%s, first seen at moment %d)", errFlipped, w.outcome, firstSeen)
	}
	return nil
}
