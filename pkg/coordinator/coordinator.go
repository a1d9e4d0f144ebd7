// Package coordinator assembles the QD: sessions whose plans run on the
// segments, under the distributed transaction manager.
package coordinator

import (
	"context"
	"errors"
	"fmt"
	"net"

	"drupe/pkg/cdbtm"
	"drupe/pkg/dispatch"
	"drupe/pkg/lock"
	"drupe/pkg/metrics"
	"drupe/pkg/monitor"
	"drupe/pkg/node"
	"drupe/pkg/status"
	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

// Config is everything that the QD takes from its surroundings.
type Config struct {
	node.Config
	Segments []string // the address of each, by content id
	Dial     func(ctx context.Context, network, address string) (net.Conn, error)
}

type coordinator struct {
	*node.Node
	manager   *cdbtm.Coordinator
	segments  []string
	exchanges exchanges
}

// Run runs the QD until ctx ends. It serves clients whether or not the segments are up.
func Run(ctx context.Context, config Config) error {
	n, err := node.Open(config.Config, true)
	if err != nil {
		return err
	}
	c := &coordinator{Node: n, segments: config.Segments}
	if c.exchanges, err = openExchanges(n.Store); err == nil {
		c.manager, err = newManager(ctx, n, config)
	}
	if err != nil {
		return errors.Join(err, n.Store.Close())
	}
	n.Doubts = c.manager
	n.SetView(node.SegmentConfiguration, c.fillConfiguration)
	n.SetView(node.DistributedXacts, c.fillTransactions)
	n.Locks = func(ctx context.Context) ([]lock.NodeStatus, error) { return c.manager.Locks(ctx, true) }
	sql := n.NewSQLServer(node.Reach{
		Dispatch: c.newTransactor,
		Inject:   c.manager.Inject,
	})
	sql.Divert = c.serveBackups()
	page := status.New(c, n.Log)
	n.Show(monitor.Subject{Metrics: metrics.Coordinator, Ready: c.ready, Page: page}, c.report)
	return n.Run(ctx, sql.Serve, c.manager.Run, page.Run)
}

func newManager(ctx context.Context, n *node.Node, config Config) (*cdbtm.Coordinator, error) {
	if want := n.Store.Identity().Segments; len(config.Segments) != want {
		return nil, fmt.Errorf("the cluster has %d segments, and %d addresses were given", want, len(config.Segments))
	}
	dialers := make([]*dispatch.Dialer, len(config.Segments))
	for i, address := range config.Segments {
		if _, _, err := net.SplitHostPort(address); err != nil {
			return nil, err
		}
		dialers[i] = &dispatch.Dialer{Address: address, TLS: n.TLS, DialContext: config.Dial, Timeout: n.Settings.SegmentHeartbeatTimeout}
	}
	return cdbtm.NewCoordinator(ctx, n.TransactionConfig(), dialers)
}

func (c *coordinator) fillConfiguration(rows *vector.Batch, _ *xact.Tx) {
	c.DescribeSelf(rows)
	for i, address := range c.segments {
		up, dir := c.manager.Segment(store.ContentID(i))
		node.DescribeNode(rows, store.ContentID(i), up, address, dir)
	}
}

func (c *coordinator) fillTransactions(rows *vector.Batch, _ *xact.Tx) {
	for _, s := range c.manager.Statuses() {
		rows.AppendRow(types.IntValue(s.Gxid), types.TextValue(s.State.String()), types.IntValue(s.Session), types.IntValue(s.Xmin))
	}
}
