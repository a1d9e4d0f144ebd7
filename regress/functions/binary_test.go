package functions

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"drupe/regress/cluster"
)

// Drupe sends each value, and an array and a row of it, in PostgreSQL's very bytes, and reads them back.
func TestBinaryFormatsArePostgreSQLs(t *testing.T) {
	c, server := start(t)
	config, err := c.Config(cluster.QD)
	check(t, err)
	drupe, pg := dial(t, config), dial(t, server.Config)
	binary := []int16{pgtype.BinaryFormatCode}
	fetch := func(conn *pgconn.PgConn, sql string, params ...[]byte) [][]byte {
		result := conn.ExecParams(t.Context(), sql, params, nil, binary[:len(params)], binary).Read()
		if result.Err != nil {
			t.Fatalf("%s: %v", sql, result.Err)
		}
		return result.Rows[0]
	}
	for _, name := range slices.Sorted(maps.Keys(values)) { // but the enum, whose OID differs
		for i := 0; i < len(values[name]) && name != "mood"; i += 1 + len(values[name])/30 {
			x, types := literal(values[name][i], name), []string{spelled(name), spelled(strings.TrimSuffix(name, "[]")) + "[]"}
			sql := "SELECT x, ARRAY[x, x], ROW(x, NULL::int) FROM (SELECT " + x + ") t (x)"
			want := fetch(pg, sql)
			if got := fetch(drupe, sql); !slices.EqualFunc(got, want, bytes.Equal) {
				t.Errorf("%s\n got %x\nwant %x", sql, got, want)
			}
			for i, name := range types {
				if got := fetch(drupe, "SELECT $1::"+name, want[i])[0]; !bytes.Equal(got, want[i]) {
					t.Errorf("%s as %s: sent %x, got %x", x, name, want[i], got)
				}
			}
		}
	}
}

func dial(t *testing.T, config *pgx.ConnConfig) *pgconn.PgConn {
	config = config.Copy()
	config.RuntimeParams["TimeZone"] = "UTC"
	conn, err := pgconn.ConnectConfig(t.Context(), &config.Config)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close(t.Context()) })
	return conn
}
