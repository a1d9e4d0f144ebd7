// Package segment assembles a QE: it runs what the QD dispatches, and lets a
// superuser look at its rows in utility mode.
package segment

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"syscall"
	"time"

	"drupe/pkg/backup"
	"drupe/pkg/cdbtm"
	"drupe/pkg/dispatch"
	"drupe/pkg/fault"
	"drupe/pkg/metrics"
	"drupe/pkg/monitor"
	"drupe/pkg/node"
	"drupe/pkg/pgerror"
	"drupe/pkg/session"
	"drupe/pkg/store"
)

// Config is everything that a segment takes from its surroundings.
type Config struct {
	node.Config
	// Coordinator is only for telling clients where to go: it is the QD that connects.
	Coordinator string
	// Dial is for reaching other segments, whose addresses the QD gives.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// Run runs a segment until ctx ends.
func Run(ctx context.Context, config Config) error {
	n, err := node.Open(config.Config, false)
	if err != nil {
		return err
	}
	dialer := dispatch.Dialer{TLS: n.TLS, DialContext: config.Dial, Timeout: n.Settings.SegmentHeartbeatTimeout}
	participant, err := cdbtm.NewParticipant(ctx, n.TransactionConfig(), dialer, executor{n}.execute)
	if err != nil {
		return errors.Join(err, n.Store.Close())
	}
	n.Doubts = participant
	sql := n.NewSQLServer(node.Reach{
		Dispatch: func(int32) (session.Transactor, error) {
			return nil, pgerror.New(pgerror.CannotConnectNow,
				"this is segment %d: connect to the coordinator (qd) at %s", n.Content, config.Coordinator).
				WithHint("To look at this segment alone, set PGOPTIONS='-c gp_role=utility'.")
		},
		Inject: func(context.Context, store.ContentID, fault.Request) (string, error) {
			return "", pgerror.Unsupported("injecting a fault from a segment into another node")
		},
	})
	ready := func() error {
		if !participant.Linked() {
			return errors.New("the coordinator is not linked")
		}
		return nil
	}
	participant.Backup = backup.NewSource(n.Store, n.Log, ready, nil).Serve
	show(n, participant, ready)
	return n.Run(ctx, func(ctx context.Context, conn net.Conn) {
		switch conn, first, err := peek(ctx, conn); {
		case err != nil:
			conn.Close()
		case first == tlsHandshake:
			participant.Serve(ctx, conn)
		default:
			sql.Serve(ctx, conn)
		}
	}, participant.Run)
}

func show(n *node.Node, p *cdbtm.Participant, ready func() error) {
	n.Show(monitor.Subject{Ready: ready}, func(r metrics.Report) {
		r.Gauge("drupe_coordinator_linked", "Whether the coordinator's link is open.", metrics.Flag(p.Linked()))
	})
}

// Clients and nodes share the port. A client starts with a length, whose first
// byte is zero, and a node with a TLS record.
const (
	tlsHandshake = 22
	peekTimeout  = 10 * time.Second
)

func peek(ctx context.Context, conn net.Conn) (net.Conn, byte, error) {
	ctx, cancel := context.WithTimeout(ctx, peekTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	first := make([]byte, 1)
	_, err := io.ReadFull(conn, first)
	return peeked{conn, io.MultiReader(bytes.NewReader(first), conn)}, first[0], err
}

type peeked struct {
	net.Conn
	reader io.Reader
}

func (p peeked) Read(b []byte) (int, error) { return p.reader.Read(b) }

// SyscallConn lets pgwire ask whether a client has left.
func (p peeked) SyscallConn() (syscall.RawConn, error) {
	if socket, ok := p.Conn.(syscall.Conn); ok {
		return socket.SyscallConn()
	}
	return nil, errors.ErrUnsupported
}
