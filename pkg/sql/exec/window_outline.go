package exec

import (
	"slices"

	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// extent is the rows or the peer groups in [from, to).
type extent struct{ from, to int }

func (e extent) len() int        { return e.to - e.from }
func (e extent) clamp(n int) int { return min(max(n, e.from), e.to) }

// windowPartition is one partition, as far as it has been read.
type windowPartition struct {
	rows, groups extent
	open         bool // more rows may come
}

// place says where a row is. It holds until the outline changes.
type place struct {
	row, group int
	partition  *windowPartition
}

// outline says where a window's partitions and peer groups lie.
type outline struct {
	partitionBy, orderBy []plan.SortKey
	// The calls set these. Unless one minds peers, a partition is one group.
	mindsPeers, mindsKeys bool

	rows       int
	partitions []windowPartition
	firstGroup int
	starts     []int       // the first row of each group from firstGroup on
	keys       slidingRows // the one sort key of each group

	last          *vector.Batch // a copy of the latest row
	newPartitions []bool
	newGroups     []bool
	sel           vector.Selection
}

func newOutline(n *plan.Window) outline {
	columns := n.Input.Types()
	o := outline{orderBy: n.OrderBy, last: vector.NewBatch(columns)}
	for _, c := range n.PartitionBy {
		o.partitionBy = append(o.partitionBy, plan.SortKey{Column: c})
	}
	if len(n.OrderBy) > 0 {
		o.keys = newSlidingRows(columns[n.OrderBy[0].Column:][:1])
	}
	return o
}

func (o *outline) reset() {
	o.rows, o.firstGroup, o.partitions, o.starts = 0, 0, o.partitions[:0], o.starts[:0]
	if o.mindsKeys {
		o.keys.reset()
	}
}

func (o *outline) size() int {
	size := 40*len(o.partitions) + 8*len(o.starts)
	if o.mindsKeys {
		size += o.keys.rows.Size()
	}
	return size
}

// add takes in the next rows.
func (o *outline) add(b *vector.Batch) {
	o.newPartitions = vector.Sized(o.newPartitions, b.Rows)
	clear(o.newPartitions)
	o.newPartitions[0] = o.rows == 0
	o.markChanges(o.newPartitions, b, o.partitionBy)
	if o.newGroups = append(o.newGroups[:0], o.newPartitions...); o.mindsPeers {
		o.markChanges(o.newGroups, b, o.orderBy)
	}

	o.sel = o.sel[:0]
	for i, isNew := range o.newGroups {
		if !isNew {
			continue
		}
		if row, group := o.rows+i, o.firstGroup+len(o.starts); o.newPartitions[i] {
			o.endPartitionAt(row, false)
			o.partitions = append(o.partitions, windowPartition{rows: extent{from: row}, groups: extent{from: group}})
		}
		o.starts, o.sel = append(o.starts, o.rows+i), append(o.sel, int32(i))
	}
	o.rows += b.Rows
	o.endPartitionAt(o.rows, true)
	if o.mindsKeys && len(o.sel) > 0 {
		o.keys.rows.AppendRows(&vector.Batch{Rows: b.Rows, Columns: b.Columns[o.orderBy[0].Column:]}, o.sel)
	}
	o.last.Reset()
	o.sel = o.sel.Range(b.Rows-1, b.Rows)
	o.last.AppendRows(b, o.sel)
}

// markChanges marks the rows of b that differ in a key from the row before.
func (o *outline) markChanges(marks []bool, b *vector.Batch, keys []plan.SortKey) {
	marks[0] = marks[0] || compareRows(keys, o.last, 0, b, 0) != 0
	for k, key := range keys {
		if v := b.Columns[key.Column]; len(v.Ints) > 0 && len(v.Nulls) == 0 {
			for i := 1; i < len(marks); i++ {
				marks[i] = marks[i] || v.Ints[i] != v.Ints[i-1]
			}
			continue
		}
		for i := 1; i < len(marks); i++ {
			marks[i] = marks[i] || compareRows(keys[k:k+1], b, i-1, b, i) != 0
		}
	}
}

func (o *outline) endPartitionAt(row int, open bool) {
	if n := len(o.partitions); n > 0 {
		p := &o.partitions[n-1]
		p.rows.to, p.groups.to, p.open = row, o.firstGroup+len(o.starts), open
	}
}

// closePartition says that no more rows will come.
func (o *outline) closePartition() { o.endPartitionAt(o.rows, false) }

// indexes finds a row in o.partitions and o.starts.
func (o *outline) indexes(row int) (partition, group int) {
	partition, _ = slices.BinarySearchFunc(o.partitions, row+1, func(p windowPartition, row int) int { return p.rows.from - row })
	group, _ = slices.BinarySearch(o.starts, row+1)
	return max(0, partition-1), max(0, group-1)
}

// locate appends the places of up to n rows.
func (o *outline) locate(places []place, from, n int) []place {
	p, g := o.indexes(from)
	for row := from; row < min(from+n, o.rows); row++ {
		if g+1 < len(o.starts) && o.starts[g+1] == row {
			if g++; o.partitions[p].rows.to == row {
				p++
			}
		}
		places = append(places, place{row, o.firstGroup + g, &o.partitions[p]})
	}
	return places
}

// dropBefore forgets the partitions and groups that end before a row.
func (o *outline) dropBefore(row int) {
	p, g := o.indexes(row)
	if p >= len(o.partitions)/2 {
		o.partitions = slices.Delete(o.partitions, 0, p)
	}
	if g >= len(o.starts)/2 {
		o.starts, o.firstGroup = slices.Delete(o.starts, 0, g), o.firstGroup+g
	}
	if o.mindsKeys {
		o.keys.dropBefore(o.firstGroup)
	}
}

// startOf returns a group's first row. For one that is forgotten it gives the
// first row that is not.
func (o *outline) startOf(group int) int {
	if i := max(0, group-o.firstGroup); i < len(o.starts) {
		return o.starts[i]
	}
	return o.rows
}

// peersOf returns the rows of a group.
func (o *outline) peersOf(group int) extent { return extent{o.startOf(group), o.startOf(group + 1)} }
