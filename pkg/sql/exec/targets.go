package exec

import (
	"slices"

	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// targets chooses the segments that a fragment runs on.
type targets struct {
	node     *plan.Dispatch
	segments []store.ContentID
	entries  operator // of a global index, or nil

	scalars scalars
	values  [][]types.Value // of the pin
	kinds   []types.Kind    // of the key in hand
	key     []types.Value
}

func newTargets(r *run, n *plan.Dispatch) *targets {
	t := &targets{node: n}
	if n.Pin != nil && n.Pin.Entries != nil {
		t.entries = r.compile(n.Pin.Entries)
	} else if n.Pin != nil {
		width := len(n.Pin.Values)
		t.values, t.kinds, t.key = make([][]types.Value, width), make([]types.Kind, width), make([]types.Value, width)
	}
	return t
}

// choose returns one or more segments, valid until the next call.
func (t *targets) choose(env *Env) ([]store.ContentID, error) {
	segments, err := t.pinned(env)
	if err == nil && len(segments) == 0 {
		t.segments = append(t.segments, env.Cluster.AnySegment())
	}
	return t.segments, err
}

// pinned returns the segments in order, or none if any one will do: because
// it has a copy of the table, or because no row can pass the filter.
func (t *targets) pinned(env *Env) ([]store.ContentID, error) {
	t.segments = t.segments[:0]
	switch {
	case t.entries != nil && env.Cluster.Finished(t.node.Pin.BuiltBy):
		if err := t.readEntries(); err != nil {
			return nil, err
		}
	case t.entries == nil && t.node.Pin != nil:
		if err := t.evaluatePin(env); err != nil {
			return nil, err
		}
		t.addKeys(0)
	case !t.node.Single:
		for segment := range t.node.Segments {
			t.segments = append(t.segments, store.ContentID(segment))
		}
	}
	if t.node.Single && len(t.segments) > 1 {
		t.segments = t.segments[:1]
	}
	return t.segments, nil
}

func (t *targets) readEntries() error {
	defer t.entries.close()
	if err := t.entries.start(); err != nil {
		return err
	}
	return drain(t.entries, func(b *vector.Batch) error {
		for _, segment := range b.Columns[0].Ints {
			t.add(segment)
		}
		return nil
	})
}

func (t *targets) evaluatePin(env *Env) error {
	t.scalars.rewind()
	for c, exprs := range t.node.Pin.Values {
		var err error
		if t.values[c], err = t.scalars.appendKeys(t.values[c][:0], env, exprs); err != nil {
			return err
		}
		t.kinds[c] = exprs[0].Type.Kind // the others hash alike
	}
	return nil
}

// addKeys adds the segment of every key that starts with t.key[:column].
func (t *targets) addKeys(column int) {
	if column == len(t.key) {
		t.addKey()
		return
	}
	for i := 0; i < len(t.values[column]) && len(t.segments) < t.node.Segments; i++ {
		t.key[column] = t.values[column][i]
		t.addKeys(column + 1)
	}
}

func (t *targets) addKey() {
	id := t.key[0].Int
	if !t.node.Pin.BySegmentID {
		id = int64(table.SegmentOf(t.kinds, t.key, t.node.Segments))
	}
	t.add(id)
}

func (t *targets) add(id int64) {
	if id < 0 || id >= int64(t.node.Segments) {
		return
	}
	if at, found := slices.BinarySearch(t.segments, store.ContentID(id)); !found {
		t.segments = slices.Insert(t.segments, at, store.ContentID(id))
	}
}

// release lets go of the parameters' bytes.
func (t *targets) release() {
	clear(t.key)
	for _, values := range t.values {
		clear(values)
	}
}
