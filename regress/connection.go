package regress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

// How a connection fails varies from run to run, so these words stand in for the error.
const (
	lost         = "connection lost\n"
	reconnecting = "connection lost; reconnecting\n"
	refused      = "could not connect\n"
)

// steadyCause matches the reasons for a lost segment that do not depend on who noticed first.
var steadyCause = regexp.MustCompile(`did not vote|writes there were lost`)

// ids matches the numbers in the account of a deadlock, which depend on what ran before.
var ids = regexp.MustCompile(`\b\d+\b`)

var numericTypes = []uint32{
	pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.Float4OID, pgtype.Float8OID,
	pgtype.NumericOID, pgtype.OIDOID, pgtype.XIDOID,
}

// connection is a named connection of an isolation file. From start until done is closed, the
// statement's goroutine owns pg, out and isTrue.
type connection struct {
	cluster *cluster.Cluster
	node    cluster.Node
	pid     int // of the process that accepted pg
	socket  net.Conn
	pg      *pgconn.PgConn
	done    chan struct{}
	out     strings.Builder // what the last statement printed
	isTrue  bool            // whether it returned just one value, true
}

// start sends sql, connecting first if need be.
func (c *connection) start(ctx context.Context, sql string) {
	c.out.Reset()
	c.isTrue = false
	c.done = make(chan struct{})
	if !c.open(ctx) {
		close(c.done)
		return
	}
	go func() {
		defer close(c.done)
		c.exec(ctx, sql)
	}()
}

// open reports whether a statement can be sent, and prints why not.
func (c *connection) open(ctx context.Context) bool {
	pid, _ := c.cluster.PID(c.node)
	if c.pg != nil && !c.pg.IsClosed() {
		if pid == c.pid {
			return true
		}
		_ = c.pg.Close(ctx)
		if c.pg.TxStatus() != 'I' {
			c.out.WriteString(lost)
			return false
		}
		c.out.WriteString(reconnecting)
	}
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	c.pid = pid
	err := c.connect(ctx)
	if err != nil && !c.printServerError(err) {
		c.out.WriteString(refused)
	}
	return err == nil
}

func (c *connection) connect(ctx context.Context) error {
	config, err := c.cluster.Config(c.node)
	if err != nil {
		return err
	}
	config.OnNotice = func(_ *pgconn.PgConn, n *pgconn.Notice) { c.printMessage((*pgconn.PgError)(n)) }
	// pgconn dials again to cancel the statement of a broken connection, which would hide
	// whether the server notices the break by itself.
	dial, dialed := config.DialFunc, false
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if dialed {
			return nil, net.ErrClosed
		}
		dialed = true
		return dial(ctx, network, address)
	}
	if c.pg, err = pgconn.ConnectConfig(ctx, &config.Config); err == nil {
		c.socket = c.pg.Conn()
	}
	return err
}

func (c *connection) exec(ctx context.Context, sql string) {
	results := c.pg.Exec(ctx, sql)
	for results.NextResult() {
		c.printResult(results.ResultReader())
	}
	if err := results.Close(); err != nil {
		c.isTrue = false
		if !c.printServerError(err) || c.pg.IsClosed() {
			c.out.WriteString(lost)
		}
	}
}

func (c *connection) printResult(r *pgconn.ResultReader) {
	var t table
	for _, f := range r.FieldDescriptions() {
		t.names = append(t.names, f.Name)
		t.numeric = append(t.numeric, slices.Contains(numericTypes, f.DataTypeOID))
	}
	for r.NextRow() {
		var row []string
		for _, value := range r.Values() {
			row = append(row, string(value))
		}
		t.rows = append(t.rows, row)
	}
	tag, err := r.Close()
	c.isTrue = len(t.rows) == 1 && slices.Equal(t.rows[0], []string{"t"})
	switch {
	case err != nil: // exec prints it.
	case t.names == nil:
		fmt.Fprintln(&c.out, tag)
	case len(t.rows) == 1:
		fmt.Fprintf(&c.out, "%s(1 row)\n\n", t)
	default:
		fmt.Fprintf(&c.out, "%s(%d rows)\n\n", t, len(t.rows))
	}
}

// printServerError prints err, and reports true, if it came from the server.
func (c *connection) printServerError(err error) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	if ok {
		c.printMessage(e)
		fmt.Fprintf(&c.out, "SQLSTATE:  %s\n", e.Code)
	}
	return ok
}

func (c *connection) printMessage(e *pgconn.PgError) {
	if pgerror.Code(e.Code) == pgerror.SegmentUnavailable && !steadyCause.MatchString(e.Detail) {
		e.Detail = "$CAUSE"
	}
	if pgerror.Code(e.Code) == pgerror.DeadlockDetected {
		e.Detail = ids.ReplaceAllLiteralString(e.Detail, "$ID")
	}
	for _, field := range [][2]string{{e.Severity, e.Message}, {"DETAIL", e.Detail}, {"HINT", e.Hint}} {
		if field[1] != "" {
			fmt.Fprintf(&c.out, "%s:  %s\n", field[0], field[1])
		}
	}
}

// quit drops the connection, as a client that dies does.
func (c *connection) quit() {
	if c.socket != nil {
		_ = c.socket.Close()
		<-c.done
	}
	c.socket, c.pg = nil, nil
}
