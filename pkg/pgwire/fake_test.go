package pgwire

import (
	"context"
	"fmt"
	"io"
	"iter"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/jackc/pgx/v5"

	"drupe/pkg/access"
	"drupe/pkg/pgerror"
	"drupe/pkg/session"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const password = "secret"

// fixture is a server of fake sessions on loopback.
type fixture struct {
	*testing.T
	server       *Server
	address      string
	shutDown     context.CancelFunc
	waiting      chan struct{} // a session has started to wait
	ids, writes  atomic.Int32
	openSessions atomic.Int32
}

func start(t *testing.T, tune ...func(*Server)) *fixture {
	f := &fixture{T: t, waiting: make(chan struct{}, 1)}
	f.server = NewServer(f, nil, hclog.NewNullLogger())
	for _, change := range tune {
		change(f.server)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.must(err)
	ctx, cancel := context.WithCancel(t.Context())
	f.address, f.shutDown = listener.Addr().String(), cancel
	var running sync.WaitGroup
	running.Go(func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			running.Go(func() { f.server.Serve(ctx, countedConn{socket, &f.writes}) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		running.Wait()
		if n := f.openSessions.Load(); n != 0 {
			t.Errorf("%d sessions were not closed", n)
		}
	})
	return f
}

type countedConn struct {
	net.Conn
	writes *atomic.Int32
}

func (c countedConn) Write(p []byte) (int, error) {
	c.writes.Add(1)
	return c.Conn.Write(p)
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) dial(login, options string) (*pgx.Conn, error) {
	return pgx.Connect(f.Context(), fmt.Sprintf("postgres://%s@%s/db?sslmode=disable&%s", login, f.address, options))
}

func (f *fixture) connect() *pgx.Conn {
	conn, err := f.dial("ann:"+password, "")
	f.must(err)
	f.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

var verifier, _ = access.NewVerifier(password)

func (f *fixture) Password(user string) *access.Verifier {
	return map[string]*access.Verifier{"ann": verifier}[user]
}

func (f *fixture) Open(ctx context.Context, client session.Client, params map[string]string) (Session, error) {
	if params["nope"] != "" {
		return nil, pgerror.New(pgerror.UndefinedObject, "nope")
	}
	f.openSessions.Add(1)
	client.ParameterStatus("session_authorization", params["user"])
	s := &fake{fixture: f, Client: client, id: f.ids.Add(1), status: session.Idle, statements: map[string]string{}}
	s.canceled, s.cancel = context.WithCancel(ctx)
	return s, nil
}

// fake runs a few one-word statements, in a single portal.
type fake struct {
	session.Client
	fixture    *fixture
	id         int32
	status     session.Status
	canceled   context.Context
	cancel     context.CancelFunc
	statements map[string]string
	portal     string
	param      types.Value
	formats    []session.Format
}

var resultTypes = []types.Type{types.Int4.Type(), types.Text.Type()}

func (s *fake) ID() int32              { return s.id }
func (s *fake) Status() session.Status { return s.status }
func (s *fake) Cancel()                { s.cancel() }
func (s *fake) Close()                 { s.fixture.openSessions.Add(-1) }
func (s *fake) Sync() error            { return nil }
func (s *fake) Fail()                  { s.status = session.InFailedBlock }
func (s *fake) ClosePortal(string)     {}

func (s *fake) ExecuteEach(string, iter.Seq2[[]session.Format, [][]byte]) (int, string, error) {
	return 0, "", nil
}

func (s *fake) CloseStatement(name string) { delete(s.statements, name) }

func (s *fake) Query(text string) error {
	s.portal, s.param, s.formats = text, types.Null, nil
	if columns := s.columns(text); columns != nil {
		s.Columns(columns)
	}
	_, err := s.Execute("", 0, false)
	return err
}

func (s *fake) Parse(name, text string, _ []types.OID) error {
	s.statements[name] = text
	return nil
}

func (s *fake) Bind(_, statement string, _ []session.Format, params [][]byte, results []session.Format) error {
	s.portal, s.param, s.formats = s.statements[statement], types.Null, results
	if len(params) > 0 && params[0] != nil {
		s.param = types.TextValue(string(params[0]))
	}
	return nil
}

func (s *fake) columns(text string) []session.Column {
	if text != "rows" {
		return nil
	}
	columns := []session.Column{{Name: "n", Type: resultTypes[0]}, {Name: "param", Type: resultTypes[1]}}
	for i, format := range s.formats {
		columns[i].Format = format
	}
	return columns
}

func (s *fake) DescribeStatement(name string) ([]types.OID, []session.Column, error) {
	return []types.OID{types.Text.OID()}, s.columns(s.statements[name]), nil
}

func (s *fake) DescribePortal(string) ([]session.Column, error) { return s.columns(s.portal), nil }

func (s *fake) Execute(_ string, maxRows int, last bool) (suspended bool, err error) {
	tag := "OK"
	switch s.portal {
	case "":
		s.Empty()
		return false, nil
	case "rows":
		rows := vector.NewBatch(resultTypes)
		rows.AppendRow(types.IntValue(1), s.param)
		rows.AppendRow(types.IntValue(2), types.Null)
		if maxRows == 1 {
			return true, s.Rows(s.columns(s.portal), rows, 0, 1, nil)
		}
		err = s.Rows(s.columns(s.portal), rows, 0, 2, nil)
	case "last":
		tag = fmt.Sprint(last)
	case "notice":
		s.Notice(pgerror.New(pgerror.ActiveSQLTransaction, "\x00\xff").WithSeverity(pgerror.Warning))
	case "wait":
		s.fixture.waiting <- struct{}{}
		select {
		case <-s.canceled.Done():
			err = pgerror.New(pgerror.QueryCanceled, "canceled")
		case <-time.After(5 * time.Second):
		}
	case "copy in":
		var n int64
		n, err = io.Copy(io.Discard, s.CopyIn(2, session.Text, s.canceled.Done()))
		tag = fmt.Sprint("COPY ", n)
	case "bad copy":
		s.CopyIn(2, session.Text, nil)
		err = pgerror.New(pgerror.BadCopyFileFormat, "bad")
	case "copy out":
		w := s.CopyOut(1, session.Text)
		fmt.Fprintln(w, "row")
		err = w.Close()
	case "fatal":
		err = pgerror.New(pgerror.FaultInjected, "fatal").WithSeverity(pgerror.Fatal)
	default:
		err = pgerror.New(pgerror.SyntaxError, "syntax error").At(2)
	}
	if err == nil {
		s.Complete(tag)
	}
	return false, err
}
