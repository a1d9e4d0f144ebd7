package status

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"drupe/pkg/metrics"
)

const (
	sampleInterval = time.Second
	samplesKept    = 300
)

// sample is what happened in one interval.
type sample struct {
	ReadOnly, OnePhase, TwoPhase, Aborts float64 // a second
	Median, Slowest                      Seconds // of commits that wrote; the latter is the 99th percentile
}

// reading is the metrics at one moment.
type reading struct {
	at                                   time.Time
	readOnly, onePhase, twoPhase, aborts float64
	within                               []uint64 // the commits that took at most each of metrics.Bounds, and then all
}

type history struct {
	mu      sync.Mutex
	samples []sample
}

func (h *history) read() []sample {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.samples)
}

func (h *history) add(s sample) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.samples = append(h.samples[max(0, len(h.samples)+1-samplesKept):], s)
}

// Run feeds the charts until ctx ends.
func (p *Page) Run(ctx context.Context) {
	ticker := time.NewTicker(sampleInterval)
	defer ticker.Stop()
	for last := takeReading(); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now := takeReading()
		p.history.add(now.since(last))
		last = now
	}
}

func valueOf(m prometheus.Metric) *dto.Metric {
	var value dto.Metric
	_ = m.Write(&value) // counters and histograms never fail
	return &value
}

func takeReading() reading {
	count := func(c prometheus.Counter) float64 { return valueOf(c).GetCounter().GetValue() }
	r := reading{
		at: time.Now(), readOnly: count(metrics.ReadOnlyCommits), onePhase: count(metrics.OnePhaseCommits),
		twoPhase: count(metrics.TwoPhaseCommits) + count(metrics.XACommits), aborts: count(metrics.Aborts),
		within: make([]uint64, len(metrics.Bounds)+1),
	}
	for _, timer := range []metrics.Timer{metrics.OnePhaseLatency, metrics.TwoPhaseLatency} {
		h := valueOf(timer).GetHistogram()
		for i, bucket := range h.GetBucket() {
			r.within[i] += bucket.GetCumulativeCount()
		}
		r.within[len(metrics.Bounds)] += h.GetSampleCount()
	}
	return r
}

func (r reading) since(last reading) sample {
	seconds, within := r.at.Sub(last.at).Seconds(), make([]uint64, len(r.within))
	for i := range within {
		within[i] = r.within[i] - last.within[i]
	}
	return sample{
		ReadOnly: (r.readOnly - last.readOnly) / seconds, OnePhase: (r.onePhase - last.onePhase) / seconds,
		TwoPhase: (r.twoPhase - last.twoPhase) / seconds, Aborts: (r.aborts - last.aborts) / seconds,
		Median: quantile(0.5, within), Slowest: quantile(0.99, within),
	}
}

// quantile interpolates within a bucket, as Prometheus does. It is zero if there were no commits.
func quantile(q float64, within []uint64) Seconds {
	rank := q * float64(within[len(within)-1])
	if rank == 0 {
		return 0
	}
	var floor, below float64
	for i, bound := range metrics.Bounds {
		count := float64(within[i])
		if count >= rank {
			return Seconds(floor + (bound-floor)*(rank-below)/(count-below))
		}
		floor, below = bound, count
	}
	return Seconds(floor)
}
