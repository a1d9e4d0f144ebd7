package pgwire

import (
	"bytes"
	"unicode/utf8"

	"github.com/jackc/pgproto3/v2"

	"drupe/pkg/pgerror"
	"drupe/pkg/session"
	"drupe/pkg/types"
)

// The types of the messages that a client may send once it has logged in.
const (
	// Parse, Bind, Describe, Execute, Close and Flush: an error skips to Sync.
	extendedKinds = "PBDECH"
	// Query, Sync and FunctionCall: the answer ends with ReadyForQuery.
	readyKinds = "QSF"
	// CopyData, CopyDone and CopyFail.
	copyKinds = "dcf"
	allKinds  = extendedKinds + readyKinds + copyKinds + "X"
)

var syncMessage = []byte{'S', 0, 0, 0, 4}

// serve answers messages, and returns the error that ends the connection.
func (c *conn) serve() error {
	c.ready()
	for c.broken == nil && c.ctx.Err() == nil {
		kind, size, err := c.awaitHeader(allKinds, maxMessageBytes)
		switch {
		case err != nil:
			return err
		case kind == 'X':
			return errGone
		case isOneOf(kind, copyKinds) || c.skipping && kind != 'S':
			c.in.unread = size // a client learns late that its COPY or its pipeline failed
			continue
		}
		c.skipping = false
		if err = c.admit(kind, size); err != nil {
			c.session.Fail()
		} else {
			c.watch.begin()
			err = c.handle()
			c.watch.end()
			c.endCopy()
		}
		if c.broken != nil {
			break
		}
		if err != nil {
			report := pgerror.From(err)
			if report.Severity == pgerror.Fatal || c.ctx.Err() != nil && report.Code == pgerror.QueryCanceled {
				return err
			}
			c.sendError(report)
			if c.skipping = isOneOf(kind, extendedKinds); c.skipping {
				c.flush()
			}
		}
		if isOneOf(kind, readyKinds) {
			c.ready()
		}
	}
	return c.broken
}

func (c *conn) ready() {
	c.put((&pgproto3.ReadyForQuery{TxStatus: byte(c.session.Status())}).Encode(c.out))
	c.flush()
}

// handle decodes the buffered message and acts on it.
func (c *conn) handle() error {
	if c.in.buffered()[0] == 'B' {
		if dealt, err := c.runBatch(); dealt {
			return err
		}
	}
	msg, err := decode(c.decoder.Receive)
	if err == nil {
		err = check(msg)
	}
	if err != nil {
		c.session.Fail()
		return err
	}
	switch msg := msg.(type) {
	case *pgproto3.Query:
		return c.session.Query(msg.String)
	case *pgproto3.Parse:
		return c.confirm(c.session.Parse(msg.Name, msg.Query, convert[types.OID](msg.ParameterOIDs)), &pgproto3.ParseComplete{})
	case *pgproto3.Bind:
		err := c.session.Bind(msg.DestinationPortal, msg.PreparedStatement,
			convert[session.Format](msg.ParameterFormatCodes), msg.Parameters, convert[session.Format](msg.ResultFormatCodes))
		return c.confirm(err, &pgproto3.BindComplete{})
	case *pgproto3.Describe:
		return c.describe(msg)
	case *pgproto3.Execute:
		last := bytes.HasPrefix(c.in.buffered(), syncMessage)
		suspended, err := c.session.Execute(msg.Portal, max(int(int32(msg.MaxRows)), 0), last)
		if !suspended {
			return err
		}
		return c.confirm(err, &pgproto3.PortalSuspended{})
	case *pgproto3.Close:
		if msg.ObjectType == 'S' {
			c.session.CloseStatement(msg.Name)
		} else {
			c.session.ClosePortal(msg.Name)
		}
		return c.confirm(nil, &pgproto3.CloseComplete{})
	case *pgproto3.Sync:
		c.declined = 0
		return c.session.Sync()
	case *pgproto3.Flush:
		c.flush()
	}
	return nil
}

// check finds what is wrong with a message whatever the session's state.
func check(msg pgproto3.FrontendMessage) error {
	switch msg := msg.(type) {
	case *pgproto3.Query:
		return checkText(msg.String)
	case *pgproto3.Parse:
		return checkText(msg.Query)
	case *pgproto3.Bind:
		if err := checkFormats(msg.ParameterFormatCodes); err != nil {
			return err
		}
		return checkFormats(msg.ResultFormatCodes)
	case *pgproto3.Describe:
		return checkObject("DESCRIBE", msg.ObjectType)
	case *pgproto3.Close:
		return checkObject("CLOSE", msg.ObjectType)
	case *pgproto3.FunctionCall:
		return pgerror.Unsupported("the fast-path function call")
	}
	return nil
}

func checkText(text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	return types.ValidateText([]byte(text))
}

func checkFormats(codes []int16) error {
	for _, code := range codes {
		if f := session.Format(code); f != session.Text && f != session.Binary {
			return pgerror.New(pgerror.InvalidParameterValue, "unsupported format code: %d", code)
		}
	}
	return nil
}

func checkObject(message string, object byte) error {
	if object != 'S' && object != 'P' {
		return violation("invalid %s message subtype %d", message, object)
	}
	return nil
}

// confirm sends msg unless there is an error, which it passes on.
func (c *conn) confirm(err error, msg pgproto3.BackendMessage) error {
	if err == nil {
		c.put(msg.Encode(c.out))
	}
	return err
}

func (c *conn) describe(msg *pgproto3.Describe) error {
	var columns []session.Column
	var err error
	if msg.ObjectType == 'S' {
		var params []types.OID
		params, columns, err = c.session.DescribeStatement(msg.Name)
		err = c.confirm(err, &pgproto3.ParameterDescription{ParameterOIDs: convert[uint32](params)})
	} else {
		columns, err = c.session.DescribePortal(msg.Name)
	}
	if err != nil || columns == nil {
		return c.confirm(err, &pgproto3.NoData{})
	}
	c.Columns(columns)
	return nil
}

func convert[To, From ~int16 | ~uint32](from []From) []To {
	to := make([]To, len(from))
	for i, n := range from {
		to[i] = To(n)
	}
	return to
}
