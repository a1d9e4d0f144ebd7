package exec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"drupe/pkg/pgerror"
	"drupe/pkg/spill"
	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// onEach runs a test in utility mode, on one segment and on three.
func onEach(t *testing.T, test func(*testing.T, *database)) {
	for _, segments := range []int{0, 1, 3} {
		t.Run(fmt.Sprint(segments, " segments"), func(t *testing.T) {
			db := newDatabase(t, segments, 100)
			db.exec("CREATE TABLE t (k int, v int) DISTRIBUTED BY (k)")
			db.exec("INSERT INTO t SELECT g, g % 10 FROM generate_series(1, 1000) g")
			test(t, db)
		})
	}
}

func TestQueries(t *testing.T) {
	onEach(t, func(_ *testing.T, db *database) {
		db.exec("CREATE TABLE e (n numeric, f float8, c char(3), i interval) DISTRIBUTED RANDOMLY")
		db.exec(`INSERT INTO e VALUES (2.0, 0, 'a', '1 day'), (2.00, '-0', 'a ', '24 hours'), (1e30, 'NaN', E'a\t', '1 hour'),
			('NaN', 'NaN', '', NULL), (NULL, NULL, NULL, NULL), (NULL, -1, NULL, '2 days')`)
		for _, c := range [][2]string{
			{"SELECT 1 WHERE false", ""},
			{"SELECT count(*), sum(v) FROM t WHERE 1 = 0", "0|NULL"},
			{"SELECT count(*), count(DISTINCT v), max(k) FROM t WHERE k < 0", "0|0|NULL"},
			{"SELECT count(*) FROM t WHERE k = NULL", "0"},
			{"SELECT 1 FROM t HAVING true", "1"},
			{"SELECT avg(k), count(DISTINCT k), count(DISTINCT v) FROM t", "500.5000000000000000|1000|10"},
			{"SELECT sum(10 / v) FILTER (WHERE v <> 0), sum(DISTINCT 10 / v) FILTER (WHERE v <> 0) FROM t", "2600|21"},
			{"SELECT k FROM t ORDER BY v DESC, -k LIMIT 2", "999 989"},
			{"SELECT k FROM t ORDER BY k LIMIT NULL OFFSET 998", "999 1000"},
			{"SELECT k FROM t ORDER BY k LIMIT 9223372036854775807 OFFSET 999", "1000"},
			{"SELECT k FROM t ORDER BY k LIMIT length(current_user) - 4", "1 2"},
			{"SELECT count(*) FROM (SELECT FROM t LIMIT 250 OFFSET 800) q", "200"},
			{"SELECT k FROM (SELECT k FROM t ORDER BY v, k DESC) q WHERE k < 22 AND k % 10 < 2", "20 10 21 11 1"},
			{"SELECT count(*) FROM (SELECT k, v - 1 AS w, v FROM t) q WHERE w <> -1 AND k / v > 900", "10"},
			{"SELECT count(*) FROM t WHERE v > 10 AND k > 1 / (length(now()::text) * 0)", "0"},
			{"SELECT 6 / (3 - g) FROM generate_series(1, 5) g LIMIT 2", "3 6"},
			{"SELECT g FROM generate_series(1, 100000) g ORDER BY g DESC LIMIT 2", "100000 99999"},
			{"SELECT g FROM generate_series(1, 9223372036854775807) g LIMIT 1 OFFSET 5000", "5001"},
			{"SELECT DISTINCT g % 2 FROM generate_series(1, 9223372036854775807) g LIMIT 2", "1 0"},

			{"SELECT count(DISTINCT n), count(DISTINCT f), count(DISTINCT c), count(DISTINCT i) FROM e", "3|3|3|3"},
			{"SELECT count(*) FROM e GROUP BY n ORDER BY n", "2 1 1 2"},
			{"SELECT count(*) FROM e GROUP BY f ORDER BY f DESC", "1 2 2 1"},
			{"SELECT count(*) FROM e GROUP BY c::text::bpchar || ''::bpchar, i ORDER BY i, 1", "1 2 1 1 1"},
			{"SELECT DISTINCT x FROM (VALUES (2.00), (2.0)) v (x)", "2.00"},

			{"SELECT generate_series(2147483646, 2147483647)", "2147483646 2147483647"},
			{"SELECT generate_series(9223372036854775807, -9223372036854775808, -9223372036854775808)", "9223372036854775807 -1"},
			{"SELECT generate_series(1, NULL), generate_series(2, 1)", ""},
			{"SELECT generate_series(1, 2, 0.5)", "1 1.5 2.0"},
			{"SELECT generate_series('2024-01-31'::timestamp, '2024-03-30', '1 month')::date", "2024-01-31 2024-02-29 2024-03-29"},
			{"SELECT k, generate_series(2, k), generate_series(5, 4, -1) FROM t WHERE k IN (1, 4) ORDER BY 1, 3 DESC",
				"1|NULL|5 1|NULL|4 4|4|NULL 4|2|5 4|3|4"},
			{"SELECT count(*), sum(g) FROM (SELECT generate_series(1, k * v) g FROM t WHERE k > 990) q", "44835|141699084"},
		} {
			db.expect(c[0], c[1])
		}
	})
}

func TestSortsOfEveryForm(t *testing.T) {
	db := newDatabase(t, 0, 100)
	db.exec("CREATE TABLE t (k int) DISTRIBUTED BY (k)")
	db.exec("INSERT INTO t SELECT g * 7919 % 1000 FROM generate_series(0, 999) g")
	for _, key := range []string{
		"k - 500", "(k - 500) / 7::float8", "round((k - 500) / 7.0, 1 + k % 3)", "k * interval '5 hours'",
		"('a long prefix ' || 1000 + k)", "(1000 + k)::text::char(6)",
	} {
		want := db.exec("SELECT generate_series(999, 0, -1)")
		db.expect("SELECT k FROM t ORDER BY "+key+" DESC", strings.Join(want, " "))
		db.expect("SELECT k FROM t ORDER BY "+key+" LIMIT 3", "0 1 2")
	}
}

func TestErrors(t *testing.T) {
	onEach(t, func(t *testing.T, db *database) {
		db.exec("CREATE TABLE strict (k int, v int NOT NULL) DISTRIBUTED BY (k)")
		for sql, code := range map[string]pgerror.Code{
			"SELECT k FROM t LIMIT -1":                         pgerror.InvalidRowCountInLimit,
			"SELECT k FROM t ORDER BY k OFFSET -1":             pgerror.InvalidRowCountInOffset,
			"SELECT generate_series(1, 2, v) FROM t":           pgerror.InvalidParameterValue,
			"SELECT generate_series(1, 'NaN'::numeric)":        pgerror.InvalidParameterValue,
			"SELECT sum(k / v) FROM t":                         pgerror.DivisionByZero,
			"INSERT INTO strict SELECT k, nullif(v, 3) FROM t": pgerror.NotNullViolation,
		} {
			if _, err := db.prepare(sql).run(); !pgerror.Is(err, code) {
				t.Errorf("%s: got %v, want %s", sql, err, code)
			}
		}
		db.expect("SELECT count(*) FROM strict", "0")
	})
}

func TestBudget(t *testing.T) {
	db := newDatabase(t, 0, 100)
	budget, err := spill.Open(vfs.NewMem(), "", 16<<20, 1<<10)
	if err != nil {
		t.Fatal(err)
	}
	db.env.Memory = spill.Quota{Budget: budget, WorkBytes: 1 << 20}
	const from = " FROM generate_series(1, 200000) g"
	for _, sql := range []string{
		"SELECT g" + from + " ORDER BY g", "SELECT DISTINCT g::text" + from,
		"SELECT count(*)" + from + " GROUP BY g", "SELECT count(DISTINCT g)" + from,
		"SELECT repeat('x', 1000) FROM generate_series(1, 2000) ORDER BY 1",
	} {
		if _, err := db.prepare(sql).run(); !pgerror.Is(err, pgerror.DiskFull) {
			t.Errorf("%s: got %v", sql, err)
		}
	}
	db.expect("SELECT g"+from+" ORDER BY g DESC LIMIT 1", "200000")
}

func TestCancel(t *testing.T) {
	onEach(t, func(t *testing.T, db *database) {
		cause := errors.New("stop")
		ctx, cancel := context.WithCancelCause(t.Context())
		cancel(cause)
		db.env.Context = ctx
		for _, sql := range []string{"SELECT count(*) FROM generate_series(1, 9223372036854775807)", "SELECT k FROM t WHERE v + 1 < 0"} {
			if _, err := db.prepare(sql).run(); !errors.Is(err, cause) {
				t.Errorf("%s: got %v", sql, err)
			}
		}
	})
}

func TestDirectDispatch(t *testing.T) {
	db := newDatabase(t, 3, 100)
	db.exec("CREATE TABLE t (k int) DISTRIBUTED BY (k)")
	db.exec("INSERT INTO t SELECT generate_series(1, 12)")
	db.exec("CREATE TABLE words (w varchar(5), k int2) DISTRIBUTED BY (w, k)")
	db.exec("INSERT INTO words SELECT 'a' || repeat(' ', g), 1 FROM generate_series(0, 4) g")
	db.expect("SELECT gp_segment_id, count(*) FROM t GROUP BY 1 ORDER BY 1", "0|5 1|2 2|5")
	for _, c := range []struct {
		from, count string
		segments    int
	}{
		{"t WHERE k = 12", "1", 1},
		{"t WHERE 12::int8 = k AND k > 0", "1", 1},
		{"t WHERE k = 4294967308", "0", 1},
		{"t WHERE k = 12.0", "1", 1},
		{"t WHERE k IN (1, 12, 2, NULL)", "3", 2},
		{"t WHERE k = 1 OR k > 11", "2", 3},
		{"t WHERE gp_segment_id = 1", "2", 1},
		{"t WHERE gp_segment_id IN (-1, 65536)", "0", 1},
		{"(SELECT k AS key FROM t) q WHERE key = 5", "1", 1},
		{"words WHERE w = 'a ' AND k = 1", "1", 1},
		{"words WHERE w = 'a '", "1", 3},
		{"words WHERE w = 'a'::char(3) AND k = 1", "5", 3},
	} {
		db.expect("SELECT count(*) FROM "+c.from, c.count)
		if len(db.cluster.dispatched) != c.segments {
			t.Errorf("%s ran on %v, want %d segments", c.from, db.cluster.dispatched, c.segments)
		}
	}
	point := db.prepare("SELECT k FROM t WHERE k = $1")
	for key, segment := range map[int]store.ContentID{2: 0, 1: 1, 5: 2} {
		rows, err := point.run(types.IntValue(key))
		if err != nil || !slices.Equal(rows, []string{fmt.Sprint(key)}) || !slices.Equal(db.cluster.dispatched, []store.ContentID{segment}) {
			t.Errorf("key %d gave %v, %v from %v", key, rows, err, db.cluster.dispatched)
		}
	}
}

func TestReplicatedCopiesAgree(t *testing.T) {
	db := newDatabase(t, 3, 100)
	db.exec("CREATE TABLE r (x float8) DISTRIBUTED REPLICATED")
	insert := db.prepare("INSERT INTO r SELECT random() FROM generate_series(1, 5)")
	if _, err := insert.run(); err != nil || insert.program.Affected() != 5 {
		t.Fatalf("inserted %d rows, %v", insert.program.Affected(), err)
	}
	db.expect("SELECT count(*) FROM r", "5")
	want := strings.Join(db.exec("SELECT x FROM r"), " ")
	for segment := range 3 {
		db.expect(fmt.Sprint("SELECT x FROM r WHERE gp_segment_id = ", segment), want)
	}
}

func TestWorkStaysOnSegments(t *testing.T) {
	db := newDatabase(t, 3, 100)
	db.exec("CREATE TABLE t (k int, v int) DISTRIBUTED BY (k)")
	db.exec("INSERT INTO t SELECT g, g % 10 FROM generate_series(1, 1000) g")
	for _, c := range []struct {
		sql                      string
		gathered, chunks, values int
	}{
		{"SELECT count(*) FROM t", 3, 12, 0},
		{"SELECT sum(k) FROM t WHERE v + 0 = 1", 3, 12, 1100},
		{"SELECT v, count(*) FROM t GROUP BY v", 30, 12, 1000},
		{"SELECT count(*), count(DISTINCT v) FROM t", 30, 12, 1000},
		{"SELECT k FROM t GROUP BY k HAVING count(*) > 1", 0, 12, 1000},
		{"SELECT k FROM t ORDER BY k DESC LIMIT 2 OFFSET 1", 9, 12, 1000},
		{"SELECT v FROM t WHERE k < 20", 19, 3, 319},
		{"SELECT k FROM t LIMIT 5", 5, 1, 100},
		{"SELECT k FROM t LIMIT 0", 0, 0, 0},
	} {
		db.exec(c.sql)
		chunks, values := 0, 0
		for _, s := range db.cluster.segments {
			chunks, values = chunks+s.storage.chunksRead, values+s.storage.valuesRead
		}
		if db.cluster.rowsGathered != c.gathered || chunks != c.chunks || values != c.values {
			t.Errorf("%s gathered %d rows from %d chunks and %d values", c.sql, db.cluster.rowsGathered, chunks, values)
		}
	}
}

func TestViews(t *testing.T) {
	db := newDatabase(t, 3, 100)
	for i, s := range db.cluster.segments[1:] {
		rows := vector.NewBatch([]types.Type{types.Int4.Type()})
		for range 5000 {
			rows.AppendRow(types.IntValue(i))
		}
		s.storage.views[segmentView] = rows
	}
	db.expect("SELECT count(*), sum(n) FROM "+segmentView, "10000|5000")
}

// copyData is the data of a COPY, which knows its lines.
type copyData struct{ batches }

func (*copyData) Locate(row int, err error) error { return fmt.Errorf("line %d: %w", row+1, err) }

func TestCopyFrom(t *testing.T) {
	onEach(t, func(t *testing.T, db *database) {
		db.exec("CREATE TABLE c (k int, d int DEFAULT 7, s text NOT NULL) DISTRIBUTED BY (k)")
		load := db.prepare("COPY c (s, k) FROM STDIN")
		data := vector.NewBatch([]types.Type{types.Text.Type(), types.Int4.Type()})
		data.AppendRow(types.TextValue("a"), types.IntValue(1))
		data.AppendRow(types.TextValue(""), types.Null)
		db.env.Input = &copyData{batches{data}}
		if _, err := load.run(); err != nil || load.program.Affected() != 2 {
			t.Fatalf("copied %d rows, %v", load.program.Affected(), err)
		}
		data.AppendRow(types.Null, types.IntValue(3))
		db.env.Input = &copyData{batches{data}}
		if _, err := load.run(); !pgerror.Is(err, pgerror.NotNullViolation) || !strings.HasPrefix(err.Error(), "line 3: ") {
			t.Errorf("got %v", err)
		}
		db.expect("COPY (SELECT * FROM c ORDER BY k) TO STDOUT", "1|7|a NULL|7|")
	})
}
