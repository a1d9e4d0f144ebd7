package cdbtm

// What the drivers tell those who watch a cluster.

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"drupe/pkg/metrics"
	"drupe/pkg/pgerror"
	"drupe/pkg/store"
)

var commandsSent = func() (counters [len(commandNames)]prometheus.Counter) {
	for command := NoCommand + 1; int(command) < len(counters); command++ {
		counters[command] = metrics.Commands(command.String())
	}
	return counters
}()

// count records how a commit has ended. A transaction whose segments all found
// nothing to write has only read.
func (t *Transaction) count(err error, wroteLocally bool) {
	switch {
	case pgerror.Is(err, pgerror.TransactionResolutionUnknown):
		metrics.UnknownOutcomes.Inc()
	case err != nil:
		metrics.Aborts.Inc()
	case !wroteLocally && (t.writers == 0 || !t.twoPhase && t.left.Load()):
		metrics.ReadOnlyCommits.Inc()
	case t.twoPhase:
		metrics.TwoPhaseCommits.Inc()
		metrics.TwoPhaseLatency.Since(t.started)
	default:
		metrics.OnePhaseCommits.Inc()
		metrics.OnePhaseLatency.Since(t.started)
	}
}

// RecentGxid returns the gxid that the session has now, or else the last that it
// has had since the previous call, or zero.
func (t *Transaction) RecentGxid() Gxid {
	recent := t.recent
	t.recent = t.gxid
	return recent
}

// WhyDown returns nil if a segment's link is open.
func (c *Coordinator) WhyDown(segment store.ContentID) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.segments[segment].down
}

// Linked reports whether the QD's link is open.
func (p *Participant) Linked() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.link != nil
}

// Undelivered reports whether the verdict waits for a segment to come back.
func (s Status) Undelivered() bool {
	return s.State == RetryCommitPrepared || s.State == RetryAbortPrepared
}

// finishing holds when each commit that awaits acknowledgements was announced.
// It needs the coordinator's mutex.
type finishing map[Gxid]time.Time

func (f finishing) end(gxid Gxid) {
	if announced, found := f[gxid]; found {
		metrics.FinishPhase.Since(announced)
		delete(f, gxid)
	}
}
