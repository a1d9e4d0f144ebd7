package sequence

import (
	"math"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/go-hclog"
	"pgregory.net/rapid"

	"drupe/pkg/pgerror"
	"drupe/pkg/store"
	"drupe/pkg/types"
)

// node is a store that can lose its power.
type node struct {
	*Counters
	t  rapid.TB
	fs *vfs.MemFS
}

func (n *node) must(err error) {
	if err != nil {
		n.t.Fatal(err)
	}
}

func (n *node) open(open func(store.Config) (*store.Store, error)) {
	s, err := open(store.Config{FS: n.fs, Dir: "/", Log: hclog.NewNullLogger(), Halt: func(err error) { panic(err) }})
	n.must(err)
	n.Counters, err = Open(s)
	n.must(err)
}

func newNode(t rapid.TB) *node {
	n := &node{t: t, fs: vfs.NewCrashableMem()}
	n.open(func(c store.Config) (*store.Store, error) {
		return store.Create(c, store.Identity{Content: store.Coordinator})
	})
	return n
}

func (n *node) crash() {
	n.fs = n.fs.CrashClone(vfs.CrashCloneCfg{})
	n.must(n.store.Close())
	n.open(store.Open)
}

func define(t rapid.TB, o Options) *Descriptor {
	d := &Descriptor{Storage: 7}
	if err := d.Configure(o); err != nil {
		t.Fatal(err)
	}
	return d
}

func TestNoValueRepeats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := newNode(t)
		defer func() { n.must(n.store.Close()) }()
		increment := rapid.SampledFrom([]int64{1, -3, math.MaxInt64 / 100, math.MinInt64}).Draw(t, "increment")
		d := define(t, Options{Increment: new(types.IntValue(increment))})
		model, mayHaveSkipped := d.Initial, false
		for _, action := range rapid.SliceOfN(rapid.IntRange(-3, 60), 1, 8).Draw(t, "actions") {
			switch action {
			case -3:
				model, mayHaveSkipped = Position{d.Start, false}, false
				n.must(n.Of(d).Set(d, model))
			case -2:
				n.Close()
				n.crash()
			case -1, 0:
				n.crash()
				mayHaveSkipped = mayHaveSkipped || model.Called
			}
			for range action {
				want, ended := d.after(model)
				got, err := n.Of(d).Next(d)
				if pgerror.Is(err, pgerror.SequenceGeneratorLimitExceeded) && (ended != nil || mayHaveSkipped) {
					break
				}
				if err != nil || ended != nil || got != want && (!mayHaveSkipped || d.room(got) > d.room(want)) {
					t.Fatalf("after %v: got %d, %v; want %d, %v", model, got, err, want, ended)
				}
				model, mayHaveSkipped = Position{got, true}, false
			}
		}
	})
}

func TestBulkUseForcesSeldom(t *testing.T) {
	n, d := newNode(t), define(t, Options{})
	defer n.store.Close()
	c, before := n.Of(d), n.store.Position()
	for range 5_000_000 {
		_, err := c.Next(d)
		n.must(err)
	}
	if forces := n.store.Position() - before; forces > 50 {
		t.Errorf("%d forced writes", forces)
	}
}

func TestDropLeavesNothing(t *testing.T) {
	n, d := newNode(t), define(t, Options{})
	_, err := n.Of(d).Next(d)
	n.must(err)
	n.Drop(d.Storage)
	n.Close()
	n.crash()
	defer n.store.Close()
	if left := n.Storages(); len(left) > 0 {
		t.Errorf("storages %v are left", left)
	}
}
