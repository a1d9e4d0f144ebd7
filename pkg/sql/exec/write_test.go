package exec

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// eachRow visits the rows of t, whose first column is its key, on every node.
func (db *database) eachRow(visit func(s *fakeStorage, key, id int64)) {
	for _, s := range db.stores {
		all := s.all(db.tables["t"])
		for row, id := range rowIDs(all) {
			visit(s, all.Columns[0].Ints[row], id)
		}
	}
}

// overtake has another transaction set v in the row of t with a key.
func (db *database) overtake(k, v int64) {
	db.eachRow(func(s *fakeStorage, key, id int64) {
		if key == k {
			s.newer[id] = []types.Value{types.IntValue(k), types.IntValue(v)}
		}
	})
}

func (db *database) expectLocked(want ...int64) {
	db.t.Helper()
	var got []int64
	db.eachRow(func(s *fakeStorage, key, id int64) {
		if slices.Contains(s.locked, id) {
			got = append(got, key)
		}
	})
	if slices.Sort(got); !slices.Equal(got, want) {
		db.t.Errorf("locked %v, want %v", got, want)
	}
	for _, s := range db.stores {
		s.locked = nil
	}
}

func TestChangedRowsAreCheckedAgain(t *testing.T) {
	for sql, want := range map[string]string{
		"UPDATE t SET v = v * 10 WHERE k <= 3 AND v < 5 RETURNING k, v":           "1|10 2|40",
		"UPDATE t SET k = k + 5000 + v WHERE k <= 3 AND v < 5 RETURNING k, v":     "5002|1 5006|4",
		"DELETE FROM t WHERE k <= 3 AND v < 5 RETURNING k, v":                     "1|1 2|4",
		"SELECT k, v FROM t WHERE k <= 4 AND v < 5 ORDER BY k LIMIT 3 FOR UPDATE": "1|1 2|4 4|4",
	} {
		onEach(t, func(t *testing.T, db *database) {
			db.overtake(2, 4)
			db.overtake(3, 9)
			if got := strings.Join(slices.Sorted(slices.Values(db.exec(sql))), " "); got != want {
				t.Errorf("%s gave %s, want %s", sql, got, want)
			}
		})
	}
}

func TestLimitLocksOnlyWhatItReads(t *testing.T) {
	onEach(t, func(_ *testing.T, db *database) {
		db.expect("SELECT k FROM t ORDER BY -k LIMIT 2 OFFSET 1 FOR UPDATE", "999 998")
		db.expectLocked(998, 999, 1000)
		db.eachRow(func(s *fakeStorage, key, id int64) { s.busy[id] = key <= 300 && key != 7 })
		for range 2 {
			db.expect("SELECT k FROM t ORDER BY k LIMIT 2 FOR UPDATE SKIP LOCKED", "7 301")
			db.expectLocked(7, 301)
			db.index("t", true, table.IndexColumn{})
		}
		db.expect("SELECT count(*), count(DISTINCT k) FROM (SELECT k FROM t ORDER BY random() LIMIT 690 FOR SHARE SKIP LOCKED) q", "690|690")
		db.expect("SELECT k FROM t WHERE k < 200 LIMIT 5 FOR SHARE SKIP LOCKED", "7")
	})
}

func TestWritesVisitSegmentsInOrder(t *testing.T) {
	db := newDatabase(t, 3, 100)
	db.exec("CREATE TABLE t (k int, v int) DISTRIBUTED BY (k)")
	db.exec("CREATE TABLE r (k int, v int) DISTRIBUTED REPLICATED")
	db.index("t", true, table.IndexColumn{})
	db.index("r", true, table.IndexColumn{})
	for _, c := range []struct {
		sql, segments string
		rows          int64
		ends          bool
	}{
		{"INSERT INTO t VALUES (5, 0), (1, 0), (2, 0) ON CONFLICT DO NOTHING", "[0 1 2]", 3, false},
		{"INSERT INTO t VALUES (5, 1) ON CONFLICT (k) DO UPDATE SET k = excluded.k", "[2]", 1, true},
		{"UPDATE t SET v = 1", "[0 1 2]", 3, false},
		{"UPDATE t SET v = length(current_user) WHERE k = 1", "[1]", 1, true},
		{"UPDATE t SET v = 1 WHERE k = 1 RETURNING 1", "[1]", 1, false},
		{"UPDATE t SET k = 3 WHERE k = 2", "[0]", 1, true},
		{"UPDATE t SET k = 12 WHERE k = 3", "[0 1]", 1, true},
		{"DELETE FROM t WHERE k IN (5, 12)", "[1 2]", 2, false},
		{"INSERT INTO r VALUES (1, 1)", "[0 1 2]", 1, false},
		{"INSERT INTO r VALUES (1, 1) ON CONFLICT DO NOTHING", "[0]", 0, false},
		{"UPDATE r SET v = 2 WHERE k = 1", "[0 1 2]", 1, false},
		{"SELECT k FROM r FOR UPDATE", "[0]", 1, false},
	} {
		s := db.prepare(c.sql)
		_, err := s.run()
		if got := db.cluster; err != nil || fmt.Sprintf("%d", got.dispatched) != c.segments || s.program.Affected() != c.rows || got.ended != c.ends {
			t.Errorf("%s: %d rows on %v, ended: %v, %v", c.sql, s.program.Affected(), got.dispatched, got.ended, err)
		}
	}
}

func TestMovedRowsLandWhereTheyBelong(t *testing.T) {
	db := newDatabase(t, 3, 100)
	db.exec("CREATE TABLE t (k int, v int) DISTRIBUTED BY (k)")
	db.exec("INSERT INTO t SELECT g, g FROM generate_series(1, 500) g")
	returned := db.exec("UPDATE t SET k = k + 1 RETURNING k, gp_segment_id")
	if stored := db.exec("SELECT k, gp_segment_id FROM t"); !slices.Equal(slices.Sorted(slices.Values(returned)), slices.Sorted(slices.Values(stored))) {
		t.Error("RETURNING disagrees with the table")
	}
	db.expect("SELECT count(*) FROM t WHERE k = v + 1", "500")
	db.eachRow(func(s *fakeStorage, key, _ int64) {
		want := table.SegmentOf([]types.Kind{types.Int4}, []types.Value{types.IntValue(key)}, 3)
		if got := store.ContentID(slices.Index(db.stores, s) - 1); got != want {
			t.Errorf("key %d is on segment %d, want %d", key, got, want)
		}
	})
}

func TestIndexesChangeNoResult(t *testing.T) {
	conditions := []string{
		"true", "a = 2", "a = 2::int8", "a = 2.5", "a = 5000000000", "a IS NULL", "a = NULL", "a IN (3, NULL, 1, 3)", "a = 1 OR a = 4",
		"a > 1", "3 >= a", "a BETWEEN 1 AND 3", "a < NULL", "a = length(current_user) - 4", "k < 0 AND a = 1 / (length(now()::text) * 0)",
		"b = '2'", "b IN ('1', '3')", "b IS NULL", "b < '3'", "b = '2 '::char(2)", "c", "NOT c", "k > 50",
	}
	rapid.Check(t, func(r *rapid.T) {
		db := newDatabase(t, rapid.SampledFrom([]int{0, 3}).Draw(r, "segments"), 7)
		db.exec("CREATE TABLE t (k int, a int, b varchar(5), c bool) DISTRIBUTED BY (k)")
		db.exec("INSERT INTO t SELECT g, nullif(g * 7 % 6, 0), nullif(g % 5, 0), nullif(g % 7, 0) < 3 FROM generate_series(1, 100) g")
		var key []table.IndexColumn
		var order []string
		for _, column := range rapid.SliceOfNDistinct(rapid.IntRange(1, 3), 1, 3, rapid.ID).Draw(r, "key") {
			key = append(key, table.IndexColumn{Column: column, Descending: rapid.Bool().Draw(r, "down"), NullsFirst: rapid.Bool().Draw(r, "nulls")})
			order = append(order, db.tables["t"].Columns[column].Name)
		}
		order = order[rapid.IntRange(0, len(order)-1).Draw(r, "skipped"):]
		direction := rapid.SampledFrom([]string{"", " DESC", " NULLS FIRST", " DESC NULLS LAST"}).Draw(r, "direction")
		from := " FROM t WHERE (" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(conditions), 1, 3).Draw(r, "where"), ") AND (") + ")"
		queries := []string{
			"SELECT count(*), sum(k)" + from, "SELECT min(a)" + from, "SELECT max(b)" + from,
			"SELECT " + strings.Join(order, ", ") + from + " ORDER BY " + strings.Join(order, direction+", ") + direction + " LIMIT 9 OFFSET 2",
		}
		var without [][]string
		for _, sql := range queries {
			without = append(without, db.exec(sql))
		}
		db.index("t", false, key...)
		for i, sql := range queries {
			if with := db.exec(sql); !slices.Equal(with, without[i]) {
				r.Fatalf("%s gave %v, and without the index %v", sql, with, without[i])
			}
		}
	})
}
