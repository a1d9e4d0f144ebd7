package exec

import (
	"drupe/pkg/spill"
	"drupe/pkg/sql/exec/hashed"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// grouper numbers groups until it is frozen for lack of memory. From then on it sets
// aside the rows that would start new ones, in parts that are grouped later, each by
// itself. So all rows of a group are taken in one go, and in their order.
type grouper struct {
	holder
	table   *hashed.Groups
	columns []types.Type // of the rows

	aside   *partitions // nil unless it is frozen
	current asidePart
	waiting []asidePart

	known, unknown vector.Selection
}

type asidePart struct {
	rows  *spill.Spool // nil for the input
	depth int
}

func newGrouper(columns, keys []types.Type) *grouper {
	return &grouper{table: hashed.NewGroups(keys), columns: columns}
}

func (g *grouper) open(q spill.Quota) {
	g.account.Open(q)
	g.clear()
}

// clear drops all groups.
func (g *grouper) clear() {
	g.table.Reset(g.account.WorkBytes() / 2)
	g.account.Release()
}

func (g *grouper) close() {
	g.aside, g.current, g.waiting = nil, asidePart{}, nil
	g.table.Reset(0)
	g.account.Close()
}

// find returns the group of each row, the rows that started new ones, and those that
// have one at all; nil if all do.
func (g *grouper) find(rows, keys *vector.Batch) (ids []int32, fresh, known vector.Selection, err error) {
	if g.aside == nil {
		ids, fresh = g.table.Find(keys)
		return ids, fresh, nil, nil
	}
	ids = g.table.LookUp(keys)
	g.known, g.unknown = vector.Sized(g.known, len(ids))[:0], g.unknown[:0]
	for i, id := range ids {
		if id == hashed.Absent {
			g.unknown = append(g.unknown, int32(i))
		} else {
			g.known = append(g.known, int32(i))
		}
	}
	if len(g.unknown) == 0 {
		return ids, nil, nil, nil
	}
	return ids, nil, g.known, g.aside.add(rows, keys, g.unknown)
}

// charge accounts for the groups and for their states, and freezes if they do not fit.
func (g *grouper) charge(stateBytes int) error {
	size := g.table.Size() + stateBytes
	if g.aside == nil {
		if g.account.Fits(size) {
			return nil
		}
		g.aside = newPartitions(&g.account, g.columns, size, g.current.depth)
	}
	return g.account.Need(size)
}

// nextPart drops all groups, and returns rows that were set aside, or nil if none are left.
func (g *grouper) nextPart(r *run) (vector.Source, error) {
	if g.current.rows != nil {
		g.current.rows.Close()
	}
	g.clear()
	if aside := g.aside; aside != nil {
		for _, part := range aside.parts {
			if part.Rows() > 0 {
				g.waiting = append(g.waiting, asidePart{part, aside.depth + 1})
			}
		}
		g.aside = nil
		if err := aside.flush(); err != nil {
			return nil, err
		}
	}
	if len(g.waiting) == 0 {
		return nil, nil
	}
	g.current = pop(&g.waiting)
	return r.replay(g.current.rows), nil
}

// unseen is find and charge for rows that are all key. It returns those that are new.
func (g *grouper) unseen(rows *vector.Batch) (vector.Selection, error) {
	_, fresh, _, err := g.find(rows, rows)
	if err != nil {
		return nil, err
	}
	return fresh, g.charge(0)
}
