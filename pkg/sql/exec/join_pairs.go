package exec

import (
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// pairs lists rows of two batches side by side. The probe rows ascend.
type pairs struct{ probe, build vector.Selection }

func (p pairs) emptied() pairs { return pairs{p.probe[:0], p.build[:0]} }

func (p *pairs) add(probe, build int32) {
	p.probe, p.build = append(p.probe, probe), append(p.build, build)
}

func (p *pairs) addAll(probe int32, builds vector.Selection) {
	for _, build := range builds {
		p.add(probe, build)
	}
}

// bit compiles to a flag read, so loops that count with it do not branch.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func mark(flags []bool, rows vector.Selection) {
	for _, row := range rows {
		flags[row] = true
	}
}

// selectFlags returns the rows, from one on, whose flags are set, or unset, or either.
func selectFlags(into vector.Selection, flags []bool, from int, set, unset bool) vector.Selection {
	into = vector.Sized(into, len(flags)-from)
	n, wanted := 0, [2]int{bit(unset), bit(set)}
	for i, flag := range flags[from:] {
		into[n] = int32(from + i)
		n += wanted[bit(flag)]
	}
	return into[:n]
}

// pairRows makes rows from columns of a probe row, a build row and a mark. They borrow
// the bytes of both, and the very columns of a probe batch whose rows all come once.
type pairRows struct {
	positions         []int // in the two rows
	probeWidth, width int
	own               vector.Batch
	rows              vector.Batch
	ready             bool // rows are there to be taken
}

func newPairRows(probe, build []types.Type, positions []int) pairRows {
	all := slices.Concat(probe, build, []types.Type{types.Bool.Type()})
	r := pairRows{positions: positions, probeWidth: len(probe), width: len(all) - 1}
	for _, position := range positions {
		r.own.Columns = append(r.own.Columns, vector.New(all[position].Kind))
	}
	r.rows.Columns = make([]*vector.Vector, len(positions))
	return r
}

func (r *pairRows) take() *vector.Batch {
	r.ready = false
	return &r.rows
}

func (r *pairRows) pair(probe, build *vector.Batch, p pairs) {
	r.fill(len(p.probe), probe, build, p, nil, nil)
}

func (r *pairRows) probeOnly(probe *vector.Batch, rows vector.Selection, marks []bool) {
	r.fill(len(rows), probe, nil, pairs{probe: rows}, marks, rows)
}

func (r *pairRows) buildOnly(build *vector.Batch, rows vector.Selection, marks []bool) {
	r.fill(len(rows), nil, build, pairs{build: rows}, marks, rows)
}

// fill gives NULLs for a side whose batch is nil.
func (r *pairRows) fill(rows int, probe, build *vector.Batch, p pairs, marks []bool, marked vector.Selection) {
	if r.rows.Rows, r.ready = rows, rows > 0; !r.ready {
		return
	}
	whole := probe != nil && rows == probe.Rows && isEachRow(p.probe)
	for c, position := range r.positions {
		v := r.own.Columns[c]
		switch ofProbe := position < r.probeWidth; {
		case position == r.width:
			v.Resize(types.Bool, rows)
			for i, row := range marked {
				v.Ints[i] = int64(bit(marks[row]))
			}
		case ofProbe && whole:
			v = probe.Columns[position]
		case ofProbe && probe != nil:
			v.Select(probe.Columns[position], p.probe)
		case !ofProbe && build != nil:
			v.Select(build.Columns[position-r.probeWidth], p.build)
		default:
			v.Repeat(v.Kind, types.Null, rows)
		}
		r.rows.Columns[c] = v
	}
}

func isEachRow(rows vector.Selection) bool {
	for i, row := range rows {
		if row != int32(i) {
			return false
		}
	}
	return true
}

func (r *pairRows) release() {
	r.own.Reset()
	clear(r.rows.Columns)
	r.ready = false
}
