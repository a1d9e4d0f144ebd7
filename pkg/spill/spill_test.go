package spill

import (
	"bytes"
	"os"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
	"pgregory.net/rapid"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

type fataler interface{ Fatalf(string, ...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func newAccount(b *Budget, workBytes int) *Account {
	a := new(Account)
	a.Open(Quota{b, workBytes})
	return a
}

func checkEmpty(t fataler, b *Budget) {
	files, err := b.fs.List(b.dir)
	if memory, space := b.InUse(); memory != 0 || space != 0 || len(files) > 0 || err != nil {
		t.Fatalf("%d bytes of memory and %d of space are left, in files %q: %v", memory, space, files, err)
	}
}

var columns = []types.Type{types.Int8.Type(), types.Text.Type()}

// numbered returns rows whose text follows from their number.
func numbered(from, rows int) *vector.Batch {
	b := vector.NewBatch(columns)
	for n := from; n < from+rows; n++ {
		b.AppendRow(types.IntValue(n), types.Value{Bytes: bytes.Repeat([]byte{'x'}, n%97), Null: n%5 == 0})
	}
	return b
}

func TestReadersSeeEveryRowInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		budget, err := Open(vfs.NewMem(), "node", 64<<20, 0)
		must(t, err)
		a, s := newAccount(budget, rapid.SampledFrom([]int{1 << 10, 100 << 10, 1 << 30}).Draw(t, "work")), NewSpool(columns)
		s.Open(a)
		var readers [2]Reader
		var read [2]int
		restart := func(i int) { readers[i].Open(s); read[i] = 0 }
		restart(0)
		restart(1)
		t.Repeat(map[string]func(*rapid.T){
			"append": func(t *rapid.T) {
				must(t, s.Append(numbered(s.Rows(), rapid.SampledFrom([]int{1, 30, 5000}).Draw(t, "rows")), nil))
			},
			"read": func(t *rapid.T) {
				i := rapid.IntRange(0, 1).Draw(t, "reader")
				b, err := readers[i].Next()
				if must(t, err); (b == nil) != (read[i] == s.Rows()) {
					t.Fatalf("got %v after %d of %d rows", b, read[i], s.Rows())
				}
				if b != nil {
					if b.Rows > vector.BatchRows || !sameRows(b, numbered(read[i], b.Rows)) {
						t.Fatalf("the %d rows from %d on are wrong", b.Rows, read[i])
					}
					read[i] += b.Rows
				}
			},
			"flush":   func(t *rapid.T) { must(t, s.Flush()) },
			"restart": func(*rapid.T) { restart(0) },
			"clear":   func(*rapid.T) { s.Clear(); restart(0); restart(1) },
		})
		if peak := a.Usage().PeakBytes; peak > 2*int64(a.WorkBytes())+1<<10 {
			t.Fatalf("it held %d bytes", peak)
		}
		a.Close()
		checkEmpty(t, budget)
	})
}

func sameRows(a, b *vector.Batch) bool {
	for c, v := range a.Columns {
		for i := range a.Rows {
			if !v.Identical(i, b.Columns[c], i) {
				return false
			}
		}
	}
	return true
}

func TestBusyNodeMakesOthersSpill(t *testing.T) {
	const megabyte = 1 << 20
	budget, err := Open(vfs.NewMem(), "node", 32*megabyte, 0)
	must(t, err)
	first, second := newAccount(budget, 7*megabyte), newAccount(budget, 7*megabyte)
	if first.Fits(8*megabyte) || !first.Fits(7*megabyte) || second.Fits(2*megabyte) || !second.Fits(megabyte) {
		t.Error("work_mem or a quarter of the budget is not the bound")
	}
	third := newAccount(budget, 7*megabyte)
	if !third.Fits(floorBytes) {
		t.Error("a little is refused")
	}
	must(t, second.Need(24*megabyte))
	if err := third.Need(2 * megabyte); !pgerror.Is(err, pgerror.OutOfMemory) {
		t.Errorf("past the budget: %v", err)
	}
	first.Close()
	must(t, third.Need(2*megabyte))
	second.Close()
	third.Close()
	checkEmpty(t, budget)
}

func TestLackOfSpace(t *testing.T) {
	full := errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpFileWriteAt {
			return &os.PathError{Op: "write", Path: op.Path, Err: syscall.ENOSPC}
		}
		return nil
	}))
	for limit, fs := range map[int64]vfs.FS{0: full, 8 << 10: vfs.NewMem()} {
		budget, err := Open(fs, "node", 16<<20, limit)
		must(t, err)
		a, s := newAccount(budget, 1<<10), NewSpool(columns)
		s.Open(a)
		if err := s.Append(numbered(0, 1000), nil); !pgerror.Is(err, pgerror.DiskFull) {
			t.Errorf("with a limit of %d: %v", limit, err)
		}
		a.Close()
		checkEmpty(t, budget)
	}
}
