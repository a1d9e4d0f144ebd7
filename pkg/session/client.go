package session

import (
	"io"
	"net"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Client is the other end of a session. A failed write is remembered, and is
// returned by the methods that return an error.
type Client interface {
	// Columns announces the rows of a statement of a simple query.
	Columns(columns []Column)
	// Rows sends rows from up to but excluding to.
	Rows(columns []Column, rows *vector.Batch, from, to int, style *types.Style) error
	// Complete ends a statement with its command tag.
	Complete(tag string)
	// Empty stands in for Complete when a query holds no statement.
	Empty()
	Notice(notice *pgerror.Error)
	// ParameterStatus reports the new value of a setting that drivers track.
	ParameterStatus(name, value string)
	// CopyIn asks for the data of a COPY. The reader gives io.EOF at its end,
	// and stops waiting when done is closed.
	CopyIn(columns int, format Format, done <-chan struct{}) io.Reader
	// CopyOut starts sending the data of a COPY. Each Write is one row, and
	// Close marks the end of data that is complete.
	CopyOut(columns int, format Format) io.WriteCloser

	// Terminate ends the session's context, and then the connection, with a FATAL
	// error. It and Address may be called from any goroutine, and do not block.
	Terminate(cause error)
	Address() net.Addr
}

// Column describes a column of a result.
type Column struct {
	Name   string
	Type   types.Type
	Origin bind.Origin
	Format Format
}

func columnsOf(bound []bind.Column) []Column {
	if bound == nil {
		return nil
	}
	columns := make([]Column, len(bound))
	for i, c := range bound {
		columns[i] = Column{Name: c.Name, Type: c.Type, Origin: c.Origin}
	}
	return columns
}

// Format is how a value travels, numbered as in the protocol.
type Format int16

// The formats.
const (
	Text Format = iota
	Binary
)

// Status is where a session stands between messages, lettered as in the
// protocol.
type Status byte

// The statuses.
const (
	Idle          Status = 'I'
	InBlock       Status = 'T'
	InFailedBlock Status = 'E'
)
