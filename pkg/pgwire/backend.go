// Package pgwire speaks version 3.0 of PostgreSQL's protocol. It logs clients
// in, turns their messages into calls of a Session, and encodes the results.
package pgwire

import (
	"context"
	"iter"

	"drupe/pkg/access"
	"drupe/pkg/session"
	"drupe/pkg/types"
)

// Backend is the node that clients connect to.
type Backend interface {
	// Password returns nil unless the user has one that is valid now.
	Password(user string) *access.Verifier
	// Open starts a session for a client that has logged in. The parameters
	// always have user and database. No statement may outlive ctx.
	Open(ctx context.Context, client session.Client, params map[string]string) (Session, error)
}

// Session runs a client's requests, and sends their results to its Client.
// When a method returns an error, the transaction has failed already. A FATAL
// error ends the connection. Query texts are valid UTF-8.
type Session interface {
	// ID is unique among the open sessions.
	ID() int32
	Status() session.Status
	// Cancel interrupts the running statement, if there is one. It is called
	// from any goroutine, never once Close has started, and must not block.
	Cancel()
	Close()

	// Query runs the statements of a simple query.
	Query(text string) error

	Parse(name, text string, params []types.OID) error
	// Bind does not keep the slices. A nil parameter is NULL. Each list of
	// formats is as it was sent: empty, one for all, or one for each.
	Bind(portal, statement string, formats []session.Format, params [][]byte, results []session.Format) error
	// DescribeStatement returns nil columns if the statement returns no rows.
	DescribeStatement(name string) ([]types.OID, []session.Column, error)
	// DescribePortal returns nil if the portal returns no rows.
	DescribePortal(name string) ([]session.Column, error)
	// Execute sends up to maxRows rows, or all if that is zero. With last, the
	// next message is a Sync. That promises nothing for COPY FROM STDIN, during
	// which a Sync is ignored.
	Execute(portal string, maxRows int, last bool) (suspended bool, err error)
	// ExecuteEach may do a Bind and an Execute for each of the first so many lists
	// of parameters, if the statement returns no rows. They all get one tag.
	ExecuteEach(statement string, lists iter.Seq2[[]session.Format, [][]byte]) (done int, tag string, err error)
	CloseStatement(name string)
	ClosePortal(name string)
	// Sync ends an implicit transaction.
	Sync() error
	// Fail fails the transaction, because a message was wrong.
	Fail()
}
