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

	"drupe/pkg/cdbtm"
	"drupe/pkg/fault"
	"drupe/pkg/node"
	"drupe/pkg/pgerror"
	"drupe/pkg/session"
	"drupe/pkg/store"
)

// Run runs a segment until ctx ends. The QD's address is only for telling
// clients where to go: it is the QD that connects.
func Run(ctx context.Context, config node.Config, coordinator string) error {
	n, err := node.Open(config, false)
	if err != nil {
		return err
	}
	participant, err := cdbtm.NewParticipant(ctx, n.TransactionConfig(), n.TLS, executor{n}.execute)
	if err != nil {
		return errors.Join(err, n.Store.Close())
	}
	sql := n.NewSQLServer(node.Reach{
		Dispatch: func(int32) (session.Transactor, error) {
			return nil, pgerror.New(pgerror.CannotConnectNow,
				"this is segment %d: connect to the coordinator (qd) at %s", n.Content, coordinator).
				WithHint("To look at this segment alone, set PGOPTIONS='-c gp_role=utility'.")
		},
		Inject: func(context.Context, store.ContentID, fault.Request) (string, error) {
			return "", pgerror.Unsupported("injecting a fault from a segment into another node")
		},
	})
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

// Clients and the QD share the port. A client starts with a length, whose first
// byte is zero, and the QD with a TLS record.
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
