package pgwire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/sync/semaphore"

	"drupe/pkg/session"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func code(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Severity + " " + e.Code
	}
	return "no report"
}

func message(kind, body string) string {
	return kind + string(binary.BigEndian.AppendUint32(nil, uint32(4+len(body)))) + body
}

var startup = message("", "\x00\x03\x00\x00user\x00ann\x00\x00")

func query(text string) string { return message("Q", text+"\x00") }

// run is Parse, Bind and Execute.
func run(text string, maxRows byte) string {
	return message("P", "\x00"+text+"\x00\x00\x00") + message("B", strings.Repeat("\x00", 8)) +
		message("E", "\x00\x00\x00\x00"+string(maxRows))
}

// raw is a socket whose replies read as their types, each with its SQLSTATE,
// tag or status, and EOF.
type raw struct {
	*fixture
	socket net.Conn
}

func (f *fixture) rawSocket() raw {
	socket, err := net.Dial("tcp", f.address)
	f.must(err)
	f.Cleanup(func() { socket.Close() })
	return raw{f, socket}
}

func (f *fixture) rawSession() (raw, *pgconn.HijackedConn) {
	conn, err := f.connect().PgConn().Hijack()
	f.must(err)
	f.Cleanup(func() { conn.Conn.Close() })
	return raw{f, conn.Conn}, conn
}

func (r raw) exchange(send, want string) {
	r.Helper()
	r.must(r.socket.SetDeadline(time.Now().Add(10 * time.Second)))
	if send != "" {
		_, err := io.WriteString(r.socket, send)
		r.must(err)
	}
	var got []string
	for range strings.Fields(want) {
		got = append(got, r.reply())
	}
	if got := strings.Join(got, " "); got != want {
		r.Errorf("%q: got %s, want %s", send, got, want)
	}
}

func (r raw) reply() string {
	header := make([]byte, headerBytes)
	if _, err := io.ReadFull(r.socket, header); err != nil {
		return err.Error()
	}
	body := make([]byte, binary.BigEndian.Uint32(header[1:])-4)
	_, err := io.ReadFull(r.socket, body)
	r.must(err)
	switch kind := string(header[:1]); kind {
	case "E", "N":
		_, field, _ := bytes.Cut(body, []byte("\x00C"))
		return kind + ":" + string(field[:5])
	case "C", "Z":
		return kind + ":" + strings.NewReplacer(" ", "", "\x00", "").Replace(string(body))
	default:
		return kind
	}
}

func TestLogin(t *testing.T) {
	f := start(t)
	for _, c := range [][3]string{
		{"ann:wrong", "", "FATAL 28P01"},
		{"bob:" + password, "", "FATAL 28P01"},
		{"ann:" + password, "nope=1", "FATAL 42704"},
	} {
		if _, err := f.dial(c[0], c[1]); code(err) != c[2] {
			t.Errorf("%s: got %v, want %s", c[0], err, c[2])
		}
	}
	conn, err := f.dial("ann:"+password, "max_protocol_version=3.2")
	f.must(err)
	defer conn.Close(t.Context())
	if got := conn.PgConn().ParameterStatus("session_authorization"); got != "ann" {
		t.Errorf("logged in as %q", got)
	}
}

func TestBadLogin(t *testing.T) {
	f := start(t)
	for send, want := range map[string]string{
		"\x00\x00\x00\x03":                                             "E:08P01 EOF",
		"\x00\x01\x00\x00":                                             "E:08P01 EOF",
		message("", "\x00\x02\x00\x00"):                                "E:0A000 EOF",
		message("", "\x00\x03\x00\x00user"):                            "E:08P01 EOF",
		message("", "\x00\x03\x00\x00a\x00b\x00\x00"):                  "E:28000 EOF",
		message("", "\x00\x03\x00\x00user\x00\xff\x00\x00"):            "E:22021 EOF",
		message("", "\x00\x03\x00\x00_pq_.x\x00\x00user\x00a\x00\x00"): "v R",
		startup + query("rows"):                                        "R E:08P01 EOF",
		startup + message("p", mechanism+"\x00"):                       "R E:08P01 EOF",
		startup + message("p", mechanism+"\x00\x00\x00\x00\x01x"):      "R E:08P01 EOF",
		startup + "p\x00\x01\x00\x00":                                  "R E:08P01 EOF",
	} {
		f.rawSocket().exchange(send, want)
	}
}

func TestEncryptionIsDeclined(t *testing.T) {
	r := start(t).rawSocket()
	for _, request := range []string{"\x04\xd2\x16\x30", "\x04\xd2\x16\x2f"} {
		r.exchange(message("", request), "")
		answer := make([]byte, 1)
		if _, err := r.socket.Read(answer); answer[0] != 'N' {
			t.Fatalf("got %q, %v", answer, err)
		}
	}
	r.exchange(startup, "R")
}

func TestLoginLimits(t *testing.T) {
	f := start(t, func(s *Server) { s.logins, s.loginTimeout = semaphore.NewWeighted(1), time.Second })
	conn := f.connect()
	silent := f.rawSocket()
	silent.exchange(startup, "R")
	f.rawSocket().exchange("", "E:53300 EOF")
	silent.exchange("", "E:57014 EOF")
	_, err := conn.Exec(t.Context(), "notice") // outlives the login's deadline
	f.must(err)
}

func TestMessages(t *testing.T) {
	f := start(t)
	sync, data, done := message("S", ""), message("d", "abc"), message("c", "")
	// Each script alternates what is sent with the replies.
	for _, script := range [][]string{
		{query("rows"), "T D D C:OK Z:I", query(""), "I Z:I", query("notice"), "N:25001 C:OK Z:I"},
		{query("oops"), "E:42601 Z:I", query("fatal"), "E:XX009 EOF"},
		{run("rows", 1) + message("D", "P\x00") + message("H", ""), "1 2 D s T", message("C", "S\x00") + sync, "3 Z:I"},
		{run("last", 0) + run("last", 0) + sync, "1 2 C:false 1 2 C:true Z:I", message("D", "S\x00") + sync, "t n Z:I"},
		{run("oops", 0), "1 2 E:42601", run("rows", 0) + query("rows") + sync + query(""), "Z:I I Z:I"},

		{message("Q", ""), "E:08P01 Z:E", query("\xff"), "E:22021 Z:E"},
		{message("P", "x") + sync, "E:08P01 Z:E"},
		{message("B", "\x00\x00\x00\x00\x00\x01\xff\xff\xff\xfe") + sync, "E:08P01 Z:E"},
		{message("B", "\x00\x00\x00\x01\x00\x07\x00\x00\x00\x00") + sync, "E:22023 Z:E"},
		{message("D", "X\x00") + sync, "E:08P01 Z:E"},
		{message("F", ""), "E:08P01 Z:E", message("F", strings.Repeat("\x00", 10)), "E:0A000 Z:E"},
		{message("?", ""), "E:08P01 EOF"},
		{"Q\x00\x00\x00\x03", "E:08P01 EOF"},
		{"Q\x7f\x00\x00\x00", "E:08P01 EOF"},
		{message("X", ""), "EOF"},

		{query("copy out"), "H d c C:OK Z:I"},
		{query("copy in"), "G", data + sync + message("H", "") + message("d", "") + data + done, "C:COPY6 Z:I"},
		{query("copy in"), "G", message("f", "no\x00") + data + done + query(""), "E:57014 Z:I I Z:I"},
		{query("copy in"), "G", query("rows"), "E:08P01 EOF"},
		{run("copy in", 0) + sync, "1 2 G", data + done + sync, "C:COPY3 Z:I"},
		{run("bad copy", 0) + sync, "1 2 G E:22P04", data + done + sync + query(""), "Z:I I Z:I"},
	} {
		r, _ := f.rawSession()
		for i := 0; i < len(script); i += 2 {
			r.exchange(script[i], script[i+1])
		}
	}
}

func TestDriver(t *testing.T) {
	f := start(t)
	conn := f.connect()
	for _, param := range []string{"", strings.Repeat("x", 3*maxIdleBytes), "small"} {
		var n int
		var echo string
		before := f.writes.Load()
		f.must(conn.QueryRow(t.Context(), "rows", param).Scan(&n, &echo))
		if n != 1 || echo != param {
			t.Errorf("got %d and %d bytes, want 1 and %d", n, len(echo), len(param))
		}
		if writes := f.writes.Load() - before; param == "small" && writes != 1 {
			t.Errorf("a small statement took %d writes", writes)
		}
	}
	tag, err := conn.PgConn().CopyFrom(t.Context(), bytes.NewReader(make([]byte, 3<<20)), "copy in")
	if err != nil || tag.RowsAffected() != 3<<20 {
		t.Errorf("got %v, %v", tag, err)
	}
}

func TestCancel(t *testing.T) {
	f := start(t)
	cancel := func(conn *pgconn.HijackedConn, flip byte) {
		key := bytes.Clone(conn.SecretKey)
		key[0] ^= flip
		f.rawSocket().exchange(message("", "\x04\xd2\x16\x2e"+string(binary.BigEndian.AppendUint32(nil, conn.PID))+string(key)), "EOF")
	}
	r, conn := f.rawSession()
	r.exchange(query("copy in"), "G")
	cancel(conn, 1)
	r.exchange(message("c", ""), "C:COPY0 Z:I")

	// The cancel finds half a message, and the stream stays in step.
	data := message("d", "abcdef")
	r.exchange(query("copy in")+data[:8], "G")
	cancel(conn, 0)
	r.exchange("", "E:57014 Z:I")
	r.exchange(data[8:]+message("c", "")+query(""), "I Z:I")
}

func TestShutdown(t *testing.T) {
	f := start(t)
	idle, _ := f.rawSession()
	busy, _ := f.rawSession()
	copying, _ := f.rawSession()
	busy.exchange(query("wait"), "")
	copying.exchange(query("copy in"), "G")
	<-f.waiting
	f.shutDown()
	for _, r := range []raw{idle, busy, copying} {
		r.exchange("", "E:57P01 EOF")
	}
}

func TestMemoryFollowsBytes(t *testing.T) {
	in := input{source: strings.NewReader(strings.Repeat("x", 10_000))}
	if _, err := in.peek(maxMessageBytes); !errors.Is(err, io.EOF) || cap(in.buf) > 20_000 {
		t.Errorf("got %v, with a buffer of %d bytes", err, cap(in.buf))
	}
}

func TestRowsDoNotAllocate(t *testing.T) {
	rows := vector.NewBatch(resultTypes)
	for i := range 100 {
		rows.AppendRow(types.IntValue(i), types.TextValue("text"))
	}
	c := newConn(t.Context(), nil, hclog.NewNullLogger())
	columns := []session.Column{{Type: resultTypes[0], Format: session.Binary}, {Type: resultTypes[1]}}
	allocations := testing.AllocsPerRun(10, func() {
		c.out = c.out[:0]
		if err := c.Rows(columns, rows, 0, rows.Rows, nil); err != nil {
			t.Fatal(err)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
