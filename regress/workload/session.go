package workload

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"drupe/pkg/pgerror"
	"drupe/pkg/store"
)

// outcome is what a client was told about its transaction.
type outcome int

const (
	committed outcome = iota
	aborted
	// inDoubt is 08007. The transaction may yet commit, until the cluster has settled.
	inDoubt
	// cutOff is a connection lost during the commit, which takes the death of the
	// QD. Its successor settles the transaction before it lets anyone read.
	cutOff
	outcomes
)

func (o outcome) String() string {
	return [...]string{"committed", "aborted", "unknown (08007)", "unknown (connection lost)"}[o]
}

// session is one client's connections, which it opens again when they die.
type session struct {
	*rand.Rand
	run     *Run
	hasTurn bool
	// ctx bounds the current step.
	ctx   context.Context
	conns map[store.ContentID]*pgx.Conn
	conn  *pgx.Conn // where statements go: the QD, unless a step says otherwise
}

// connect returns a connection to the QD, or to a segment in utility mode.
func (s *session) connect(node store.ContentID) (*pgx.Conn, error) {
	if conn := s.conns[node]; conn != nil && !conn.IsClosed() {
		return conn, nil
	}
	c := s.run.cluster
	mode := "disable"
	if c.TLS {
		mode = "require"
	}
	config, err := pgx.ParseConfig("postgres://postgres@" + c.Address(node) + "/postgres?sslmode=" + mode)
	if err != nil {
		return nil, err
	}
	config.Password = c.Password
	clear(config.RuntimeParams)
	if node != store.Coordinator {
		config.RuntimeParams["options"] = "-c gp_role=utility"
	}
	if s.IntN(2) == 0 {
		config.DefaultQueryExecMode = pgx.QueryExecModeSimpleProtocol
	}
	s.conns[node], err = pgx.ConnectConfig(s.ctx, config)
	return s.conns[node], err
}

func (s *session) close() {
	for _, conn := range s.conns {
		if conn != nil {
			_ = conn.Close(context.Background())
		}
	}
}

// do runs a step within the time that any fault may hold it up.
func (s *session) do(do step) (err error) {
	ctx, cancel := context.WithTimeout(s.run.ctx, patience)
	defer cancel()
	s.ctx = ctx
	if s.conn, err = s.connect(store.Coordinator); err == nil {
		err = do(s)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("a client got no answer for %s", patience)
	}
	return err
}

func (s *session) exec(sql string) error {
	_, err := s.conn.Exec(s.ctx, sql)
	return err
}

func (s *session) statement(sql string) func() error { return func() error { return s.exec(sql) } }

func collect[T any](s *session, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	rows, err := s.conn.Query(s.ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, scan)
}

func pick[T any](s *session, choices ...T) T { return choices[s.IntN(len(choices))] }

// autocommit runs a statement that ends its transaction.
func (s *session) autocommit(statement func() error) (outcome, error) {
	err := statement()
	result := committed
	switch code := sqlState(err); {
	case err == nil:
	case code == "":
		result = cutOff
	case code == pgerror.TransactionResolutionUnknown:
		result = inDoubt
	default:
		result = aborted
	}
	s.run.transactions[result].Add(1)
	return result, err
}

// block runs the statements in an explicit transaction that writes.
func (s *session) block(commit bool, statements ...func() error) (outcome, error) {
	err := s.exec("BEGIN")
	for _, statement := range statements {
		if err == nil {
			err = statement()
		}
	}
	if err == nil && s.IntN(4) == 0 {
		return s.manage(commit)
	}
	if err == nil && commit {
		return s.autocommit(s.statement("COMMIT"))
	}
	s.run.transactions[aborted].Add(1)
	return aborted, s.rollback(err)
}

// rollback returns the error that was its cause, or else its own.
func (s *session) rollback(cause error) error {
	if err := s.exec("ROLLBACK"); cause == nil {
		return err
	}
	return cause
}

// readDigests runs a query whose rows are a batch, a count and a sum of item
// numbers, and adds them up. Further columns are ballast.
func (s *session) readDigests(sql string, args ...any) (map[batchID]digest, error) {
	rows, err := s.conn.Query(s.ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	var id int
	var part digest
	targets := make([]any, max(3, len(rows.FieldDescriptions())))
	targets[0], targets[1], targets[2] = &id, &part.rows, &part.sum
	seen := map[batchID]digest{}
	_, err = pgx.ForEachRow(rows, targets, func() error {
		d := seen[batchID(id)]
		seen[batchID(id)] = digest{d.rows + part.rows, d.sum + part.sum}
		return nil
	})
	return seen, err
}

// record adds a read to a history.
func (s *session) record(h *history, r *read) {
	h.record(r)
	s.run.reads.Add(1)
}

func sqlState(err error) pgerror.Code {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return pgerror.Code(e.Code)
	}
	return ""
}

// faultCodes are the errors that a dead or silent node may cause.
var faultCodes = []pgerror.Code{pgerror.SegmentUnavailable, pgerror.TransactionRollback, pgerror.TransactionResolutionUnknown}

// excused reports whether a fault explains an error.
func excused(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	return network || slices.Contains(faultCodes, sqlState(err)) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, net.ErrClosed) // as TLS reports a connection that the driver has given up
}
