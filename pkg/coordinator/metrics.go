package coordinator

import (
	"errors"
	"fmt"

	"drupe/pkg/metrics"
	"drupe/pkg/store"
)

// ready holds when queries work on every segment.
func (c *coordinator) ready() (err error) {
	for i := range c.segments {
		if cause := c.manager.WhyDown(store.ContentID(i)); cause != nil {
			err = errors.Join(err, fmt.Errorf("%s is down: %w", store.ContentID(i), cause))
		}
	}
	return err
}

func (c *coordinator) report(r metrics.Report) {
	for i := range c.segments {
		segment := store.ContentID(i)
		r.GaugeOf("drupe_segment_up", "Whether the link to a segment is open.",
			map[string]string{"segment": segment.String()}, metrics.Flag(c.manager.WhyDown(segment) == nil))
	}
	var running, undelivered float64
	for _, s := range c.manager.Statuses() {
		if s.Undelivered() {
			undelivered++
		} else {
			running++
		}
	}
	r.Gauge("drupe_distributed_transactions", "Transactions in progress that have a gxid.", running)
	r.Gauge("drupe_undelivered_verdicts", "Transactions whose verdict waits for a segment to come back.", undelivered)
}
