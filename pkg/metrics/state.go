package metrics

import "github.com/prometheus/client_golang/prometheus"

// State reads metrics off a node at the moment of a scrape. It is a prometheus.Collector.
type State func(Report)

// Describe implements prometheus.Collector.
func (State) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (s State) Collect(out chan<- prometheus.Metric) { s(out) }

// Report takes what a State has read.
type Report chan<- prometheus.Metric

// Gauge reports a value that rises and falls.
func (r Report) Gauge(name, help string, value float64) { r.GaugeOf(name, help, nil, value) }

// GaugeOf reports one of several that share a name.
func (r Report) GaugeOf(name, help string, labels map[string]string, value float64) {
	r <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), prometheus.GaugeValue, value)
}

// Counter reports a value that only rises.
func (r Report) Counter(name, help string, value float64) {
	r <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, nil), prometheus.CounterValue, value)
}

// Flag is a gauge's value for yes or no.
func Flag(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}
