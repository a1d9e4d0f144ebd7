// Package metrics declares the events that a process counts for Prometheus. Labels
// are resolved here, so that counting one costs a few atomic additions. What can
// be read off a node's state is not counted: the node reads it when it is scraped.
package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// The metrics of every node, and those that only the QD has.
var (
	Node        = prometheus.NewRegistry()
	Coordinator = prometheus.NewRegistry()
)

func init() {
	Node.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
}

// Bounds are the upper ends of every histogram's buckets, in seconds: 50 µs to 26 s.
var Bounds = prometheus.ExponentialBuckets(50e-6, 2, 20)

// Timer is a histogram of durations.
type Timer struct{ prometheus.Histogram }

// Since adds the time that has passed since start.
func (t Timer) Since(start time.Time) { t.Observe(time.Since(start).Seconds()) }

// Forced writes, by what they make durable. No commit waits for ForcedOutcomes.
var (
	forced = timers(Node, "drupe_forced_write_seconds", "Writes that waited for an fsync, by what they made durable.", "record")

	ForcedPrepare  = forced("prepare")
	ForcedCommit   = forced("commit")
	ForcedOutcomes = forced("outcomes")
	ForcedOther    = forced("other")
)

// Messages to other nodes.
var (
	messages = counters(Node, "drupe_messages_sent_total", "Messages queued for other nodes.", "kind")

	ProtocolMessages  = messages("protocol")
	StatementMessages = messages("statement")
	MotionMessages    = messages("motion")

	// Commands returns the counter of a DtxProtocolCommand.
	Commands = counters(Coordinator, "drupe_dtx_commands_total", "Protocol commands sent to segments.", "command")
)

// Locks.
var (
	LockWaits = Timer{promauto.With(Node).NewHistogram(prometheus.HistogramOpts{
		Name: "drupe_lock_wait_seconds", Help: "Waits for a lock that have ended.", Buckets: Bounds,
	})}
	Deadlocks = counter(Node, "drupe_deadlocks_total", "Waits on this node that were failed to break a deadlock.")
)

// Transactions, by how they ended.
var (
	commits = counters(Coordinator, "drupe_commits_total", "Transactions that committed, by the protocol that they took.", "kind")

	ReadOnlyCommits = commits("read_only")
	OnePhaseCommits = commits("one_phase")
	TwoPhaseCommits = commits("two_phase")
	XACommits       = commits("xa")
	Aborts          = counter(Coordinator, "drupe_aborts_total", "Transactions that were rolled back.")
	UnknownOutcomes = counter(Coordinator, "drupe_unknown_outcomes_total", "Commits whose client was told that the outcome is unknown.")
)

// The time that commits take.
var (
	latency = timers(Coordinator, "drupe_commit_seconds", "From a commit's first command to its client's answer.", "kind")

	OnePhaseLatency = latency("one_phase")
	TwoPhaseLatency = latency("two_phase")

	phases = timers(Coordinator, "drupe_commit_phase_seconds", "The phases of two-phase commits.", "phase")

	VotePhase   = phases("vote")
	DecidePhase = phases("decide")
	FinishPhase = phases("finish")
)

// LinkBreaks counts the links to segments that were open, and broke.
var LinkBreaks = counter(Coordinator, "drupe_link_breaks_total", "Links to segments that broke.")

// HorizonAge is set each time that the QD looks at the horizon.
var HorizonAge = promauto.With(Coordinator).NewGauge(prometheus.GaugeOpts{
	Name: "drupe_horizon_age_seconds", Help: "For how long a transaction has held the horizon still, and so vacuum back.",
})

func counter(r prometheus.Registerer, name, help string) prometheus.Counter {
	return promauto.With(r).NewCounter(prometheus.CounterOpts{Name: name, Help: help})
}

func counters(r prometheus.Registerer, name, help, label string) func(string) prometheus.Counter {
	family := promauto.With(r).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
	return func(value string) prometheus.Counter { return family.WithLabelValues(value) }
}

func timers(r prometheus.Registerer, name, help, label string) func(string) Timer {
	family := promauto.With(r).NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: Bounds}, []string{label})
	return func(value string) Timer { return Timer{family.WithLabelValues(value).(prometheus.Histogram)} }
}
