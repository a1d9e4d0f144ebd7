package node

import (
	"crypto/tls"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"drupe/pkg/metrics"
	"drupe/pkg/monitor"
	"drupe/pkg/session"
)

// Show puts the node on its HTTP port, if it has one. The subject's metrics are
// those that not every node has.
func (n *Node) Show(s monitor.Subject, state metrics.State) {
	if n.Monitor == nil {
		return
	}
	states := prometheus.NewRegistry()
	states.MustRegister(metrics.State(n.reportTransactions), metrics.State(n.reportStorage), metrics.State(n.reportCertificates), state)
	all := prometheus.Gatherers{metrics.Node, states}
	if s.Metrics != nil {
		all = append(all, s.Metrics)
	}
	s.Metrics = all
	n.Monitor.Show(s)
}

// Activities says what each session is doing.
func (n *Node) Activities() []session.Activity { return n.sessions.Activities() }

func (n *Node) reportTransactions(r metrics.Report) {
	r.GaugeOf("drupe_node_info", "Which node this is.", map[string]string{"node": n.Content.String(), "cluster_id": n.Store.Identity().Cluster}, 1)
	r.Gauge("drupe_sessions", "Open sessions.", float64(len(n.Activities())))
	r.Gauge("drupe_max_sessions", "The value of max_connections.", float64(n.Settings.MaxConnections))

	var age, longest time.Duration
	prepared, oldest := n.Xacts.Prepared.Oldest()
	if prepared > 0 {
		age = time.Since(oldest)
	}
	r.Gauge("drupe_in_doubt_transactions", "Transactions that are prepared on this node, and await a verdict.", float64(prepared))
	r.Gauge("drupe_in_doubt_oldest_age_seconds", "For how long the oldest of them has waited.", age.Seconds())

	r.Gauge("drupe_heuristic_damage", "Heuristic decisions that proved wrong, and are not forgotten.", float64(n.HeuristicDamage()))

	waits := n.Xacts.Locks.Statuses(false)
	for _, w := range waits {
		longest = max(longest, w.Age)
	}
	r.Gauge("drupe_lock_waiters", "Statements that wait for a lock on this node.", float64(len(waits)))
	r.Gauge("drupe_lock_oldest_wait_seconds", "For how long the first of them has waited.", longest.Seconds())
}

func (n *Node) reportStorage(r metrics.Report) {
	u, err := n.Store.Usage()
	if err == nil {
		r.Gauge("drupe_disk_size_bytes", "The size of the data directory's file system.", float64(u.DiskBytes))
		r.Gauge("drupe_disk_free_bytes", "The room that is left on it.", float64(u.DiskFreeBytes))
	} else {
		n.Log.Warn("cannot measure the disk", "error", err)
	}
	r.Gauge("drupe_store_bytes", "The size of the store's files.", float64(u.Bytes))
	r.Gauge("drupe_store_compaction_debt_bytes", "What compactions have yet to rewrite.", float64(u.CompactionDebtBytes))
	r.Gauge("drupe_store_read_amplification", "The sorted runs that a read may have to consult.", float64(u.ReadAmplification))
	r.Gauge("drupe_cache_bytes", "The size of the blocks in the cache.", float64(u.CacheBytes))
	r.Counter("drupe_cache_hits_total", "Blocks that were found in the cache.", float64(u.CacheHits))
	r.Counter("drupe_cache_misses_total", "Blocks that were not.", float64(u.CacheMisses))

	memory, space := n.Budget.InUse()
	r.Gauge("drupe_query_memory_bytes", "The memory that queries hold.", float64(memory))
	r.Gauge("drupe_temporary_file_bytes", "The space that their temporary files take.", float64(space))
}

func (n *Node) reportCertificates(r metrics.Report) {
	for file, c := range map[string]tls.Certificate{certificateFile: n.TLS.Certificates[0], serverCertificateFile: n.clientTLS.Certificate} {
		r.GaugeOf("drupe_certificate_expiry_timestamp_seconds", "When a certificate that the node uses expires.",
			map[string]string{"file": file}, float64(c.Leaf.NotAfter.Unix()))
	}
}
