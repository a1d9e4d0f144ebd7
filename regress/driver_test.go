package regress

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

// samples holds values of every type, as PostgreSQL prints them.
var samples = map[string][]string{
	"bool":        {"t", "f"},
	"int2":        {"-32768", "32767"},
	"int4":        {"-2147483648", "0"},
	"int8":        {"-9223372036854775808", "9223372036854775807"},
	"float4":      {"0.1", "-Infinity", "3.4028235e+38"},
	"float8":      {"0.1", "Infinity", "5e-324"},
	"numeric":     {"10000", "-1.50", "0.001", "123456789012345678901234567890.123456789", "NaN"},
	"text":        {"", "naïve 日本語"},
	"varchar(5)":  {"ab ", "ééééé"},
	"char(3)":     {"a  "},
	"bytea":       {`\x`, `\x00ff5c`},
	"uuid":        {"f81d4fae-7dec-11d0-a765-00a0c91e6bf6"},
	"date":        {"2024-02-29", "1899-12-31"},
	"timestamp":   {"1999-12-31 23:59:59.999999"},
	"timestamptz": {"2024-02-29 01:02:03.5+00"},
	"interval":    {"1 year 2 mons -3 days +04:05:06.7", "00:00:00"},
}

// Each value goes in and comes out in both formats. pgx's own codecs say what its binary form is.
func TestValuesInTextAndBinary(t *testing.T) {
	c := newCluster(t)
	for name, values := range samples {
		t.Run(name, func(t *testing.T) {
			conn := connect(t, c, cluster.QD)
			conn.run("BEGIN; CREATE TABLE t (v " + name + ") DISTRIBUTED BY (v)")
			insert, err := conn.Prepare(conn.ctx, "insert", "INSERT INTO t VALUES ($1)")
			must(t, err)
			for _, text := range values {
				forms := [][]byte{pgtype.TextFormatCode: []byte(text), pgtype.BinaryFormatCode: toBinary(t, insert.ParamOIDs[0], text)}
				conn.run("TRUNCATE t")
				for format, form := range forms {
					for _, value := range [][]byte{form, nil} {
						must(t, conn.PgConn().ExecPrepared(conn.ctx, "insert", [][]byte{value}, []int16{int16(format)}, nil).Read().Err)
					}
				}
				conn.want("SELECT count(*), count(v) FROM t", "4|2")
				for format, form := range forms {
					formats := []int16{int16(format)}
					got := conn.PgConn().ExecParams(conn.ctx, "SELECT v FROM t WHERE v = $1", [][]byte{form}, nil, formats, formats).Read()
					must(t, got.Err)
					if diff := cmp.Diff([][][]byte{{form}, {form}}, got.Rows); diff != "" {
						t.Errorf("%q in format %d:\n%s", text, format, diff)
					}
				}
			}
		})
	}
}

func toBinary(t *testing.T, oid uint32, text string) []byte {
	codecs := pgtype.NewMap()
	var value any
	must(t, codecs.Scan(oid, pgtype.TextFormatCode, []byte(text), &value))
	binary, err := codecs.Encode(oid, pgtype.BinaryFormatCode, value, []byte{})
	must(t, err)
	return binary
}

func TestParametersAreInferred(t *testing.T) {
	conn := connect(t, newCluster(t), cluster.QD)
	conn.run("CREATE TABLE t (id int8, name varchar(9), price numeric(5,2), day date) DISTRIBUTED BY (id)")
	for sql, want := range map[string]string{
		"INSERT INTO t VALUES ($1, $2, $3, $4)":                     "int8 varchar numeric date",
		"INSERT INTO t (day, id) SELECT $2, $1":                     "int8 date",
		"SELECT $1, $2::int2":                                       "text int2",
		"SELECT 1 FROM t WHERE id IN ($1, $2) AND name LIKE $3":     "int8 int8 text",
		"SELECT price * $1 FROM t WHERE day BETWEEN $2 AND $3":      "numeric date date",
		"SELECT coalesce($1, id) FROM t WHERE $2 LIMIT $3":          "int8 bool int8",
		"SELECT now() - $1::interval FROM generate_series(1, $2) g": "interval int4",
	} {
		described, err := conn.PgConn().Prepare(conn.ctx, "", sql, nil)
		must(t, err)
		var names []string
		for _, oid := range described.ParamOIDs {
			known, _ := conn.TypeMap().TypeForOID(oid)
			names = append(names, known.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %s, want %s", sql, got, want)
		}
	}
	_, err := conn.PgConn().Prepare(conn.ctx, "", "SELECT $2::int", nil)
	wantCode(t, err, pgerror.IndeterminateDatatype)

	// One plan serves keys on every segment, in each of pgx's ways to send a query.
	conn.run("INSERT INTO t SELECT g, 'n' || g FROM generate_series(1, 12) g")
	for mode := pgx.QueryExecModeCacheStatement; mode <= pgx.QueryExecModeSimpleProtocol; mode++ {
		for id := 1; id <= 12; id++ {
			var name string
			must(t, conn.QueryRow(conn.ctx, "SELECT name FROM t WHERE id = $1", mode, id).Scan(&name))
			if name != fmt.Sprint("n", id) {
				t.Errorf("%s: row %d is %s", mode, id, name)
			}
		}
	}
}

func TestPipelineIsOneTransaction(t *testing.T) {
	c := newCluster(t)
	conn := connect(t, c, cluster.QD)
	conn.run("CREATE TABLE t (a int NOT NULL) DISTRIBUTED BY (a)")
	send := func(last string) error {
		var batch pgx.Batch
		for a := range 500 {
			batch.Queue("INSERT INTO t VALUES ($1)", a)
		}
		batch.Queue(last)
		return conn.SendBatch(conn.ctx, &batch).Close()
	}
	wantCode(t, send("INSERT INTO t VALUES (NULL)"), pgerror.NotNullViolation)
	wantCode(t, send("SELECT 1 / a FROM t"), pgerror.DivisionByZero)
	wantNothingLeft(t, c, "t")
	must(t, send("INSERT INTO t SELECT a FROM t"))
	connect(t, c, cluster.QD).want("SELECT count(*) FROM t", "1000")
}

func TestPreparedStatementsFollowTheCatalog(t *testing.T) {
	c := newCluster(t)
	conn, other := connect(t, c, cluster.QD), connect(t, c, cluster.QD)
	// This goes beneath pgx, which would prepare a statement again after an error.
	execute := func(name string) ([]string, error) {
		result := conn.PgConn().ExecPrepared(conn.ctx, name, [][]byte{[]byte("5")}, nil, nil).Read()
		var values []string
		for _, value := range slices.Concat(result.Rows...) {
			values = append(values, string(value))
		}
		return values, result.Err
	}
	other.run("CREATE TABLE t (a int, b text DEFAULT 'first') DISTRIBUTED BY (a)")
	for name, sql := range map[string]string{"write": "INSERT INTO t (a) VALUES ($1)", "read": "SELECT * FROM t WHERE a = $1"} {
		_, err := conn.PgConn().Prepare(conn.ctx, name, sql, nil)
		must(t, err)
	}
	for _, step := range []struct{ change, want string }{
		{"", "5 first"},
		{"BEGIN; DROP TABLE t; ROLLBACK", "5 first 5 first"},
		{"TRUNCATE t", "5 first"},
		{"DROP TABLE t; CREATE TABLE t (a int, b text DEFAULT 'x') DISTRIBUTED BY (b)", "5 x"},
		{"DROP TABLE t; CREATE TABLE t (a int, b text DEFAULT 'y') DISTRIBUTED REPLICATED", "5 y"},
	} {
		other.run(step.change)
		_, err := execute("write")
		must(t, err)
		if got, err := execute("read"); err != nil || strings.Join(got, " ") != step.want {
			t.Fatalf("after %q: got %q and %v, want %s", step.change, got, err, step.want)
		}
	}
	other.run("DROP TABLE t")
	_, err := execute("write")
	wantCode(t, err, pgerror.UndefinedTable)
	other.run("CREATE TABLE t (a int8) DISTRIBUTED BY (a)")
	_, err = execute("read")
	wantCode(t, err, pgerror.FeatureNotSupported)
	_, err = execute("write")
	must(t, err)
	other.want("SELECT * FROM t WHERE a = 5", "5")
}
