package exec

import (
	"slices"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// ranking is a function of a row's place in its partition.
type ranking struct {
	windowArgs
	outline  *outline
	function expr.WindowFunc
	// ntile deals out rows from the first whose argument is not NULL.
	buckets, dealtFrom int
}

func newRanking(w *window, n *expr.WindowCall, f expr.WindowFunc) *ranking {
	w.outline.mindsPeers = w.outline.mindsPeers || f != expr.RowNumber && f != expr.Ntile
	return &ranking{windowArgs: newWindowArgs(n.Args, nil), outline: &w.outline, function: f}
}

func (*ranking) start() error                 { return nil }
func (*ranking) size() int                    { return 0 }
func (*ranking) settle(next int) (int, error) { return next, nil }

func (r *ranking) ready(next []place) (int, error) {
	if r.function == expr.PercentRank || r.function == expr.CumeDist || r.function == expr.Ntile {
		if n := slices.IndexFunc(next, func(at place) bool { return at.partition.open }); n >= 0 {
			return n, nil
		}
	}
	return len(next), nil
}

func (r *ranking) compute(next []place, out *vector.Vector) error {
	out.Resize(out.Kind, len(next))
	switch r.function {
	case expr.RowNumber:
		for i, at := range next {
			out.Ints[i] = int64(at.row - at.partition.rows.from + 1)
		}
	case expr.Rank:
		for i, at := range next {
			out.Ints[i] = int64(r.rowsBefore(at, at.group) + 1)
		}
	case expr.DenseRank:
		for i, at := range next {
			out.Ints[i] = int64(at.group - at.partition.groups.from + 1)
		}
	case expr.PercentRank:
		for i, at := range next {
			out.Floats[i] = float64(r.rowsBefore(at, at.group)) / float64(max(1, at.partition.rows.len()-1))
		}
	case expr.CumeDist:
		for i, at := range next {
			out.Floats[i] = float64(r.rowsBefore(at, at.group+1)) / float64(at.partition.rows.len())
		}
	default:
		return r.ntile(next, out)
	}
	return nil
}

// rowsBefore counts the rows of a partition that precede one of its groups.
func (r *ranking) rowsBefore(at place, group int) int {
	return r.outline.startOf(group) - at.partition.rows.from
}

func (r *ranking) ntile(next []place, out *vector.Vector) error {
	for i, at := range next {
		if r.buckets == 0 || at.row == at.partition.rows.from {
			arg := r.values.value(0, at.row)
			if r.buckets, r.dealtFrom = int(arg.Int), at.row; arg.Null {
				out.SetNull(i)
				continue
			}
			if r.buckets <= 0 {
				return pgerror.New(pgerror.InvalidArgumentForNtile, "argument of ntile must be greater than zero")
			}
		}
		// The first buckets take one row more than the others.
		size, larger := at.partition.rows.len()/r.buckets, at.partition.rows.len()%r.buckets
		if n := at.row - r.dealtFrom; n < larger*(size+1) {
			out.Ints[i] = int64(1 + n/(size+1))
		} else {
			out.Ints[i] = int64(1 + (n-larger)/size)
		}
	}
	return nil
}

// noRow stands for a row that does not exist.
const noRow = -1

// pickValues sets out to some rows of v, and to NULL for noRow.
func pickValues(out, v *vector.Vector, rows vector.Selection, scratch *vector.Selection) {
	*scratch = vector.Sized(*scratch, len(rows))
	for i, row := range rows {
		(*scratch)[i] = max(row, 0)
	}
	out.Select(v, *scratch)
	for i, row := range rows {
		if row == noRow {
			out.SetNull(i)
		}
	}
}

// neighbour is lag or lead.
type neighbour struct {
	windowArgs
	direction     int
	fixed         bool // all rows have the same offset
	floor         int  // no row to come looks further back than this
	rows, scratch vector.Selection
}

func newNeighbour(n *expr.WindowCall, f expr.WindowFunc) *neighbour {
	c := &neighbour{windowArgs: newWindowArgs(n.Args, nil), direction: 1}
	if f == expr.Lag {
		c.direction = -1
	}
	c.fixed = len(n.Args) == 1 || n.Args[1].Op == expr.Const || n.Args[1].Op == expr.Param
	return c
}

func (c *neighbour) start() error            { c.floor = 0; return nil }
func (*neighbour) size() int                 { return 0 }
func (c *neighbour) settle(int) (int, error) { return c.floor, nil }

// target returns the row that one looks at, unless its offset is NULL.
func (c *neighbour) target(row int) (int, bool) {
	if len(c.values.rows.Columns) == 1 {
		return row + c.direction, true
	}
	offset := c.values.value(1, row)
	return row + c.direction*int(offset.Int), !offset.Null
}

func (c *neighbour) ready(next []place) (int, error) {
	for i, at := range next {
		if target, _ := c.target(at.row); at.partition.open && target >= at.partition.rows.to {
			return i, nil
		}
	}
	return len(next), nil
}

func (c *neighbour) compute(next []place, out *vector.Vector) error {
	args := c.values.rows.Columns
	c.rows = vector.Sized(c.rows, len(next))
	for i, at := range next {
		target, known := c.target(at.row)
		if c.rows[i] = noRow; known && target >= at.partition.rows.from && target < at.partition.rows.to {
			c.rows[i] = int32(c.index(target))
		}
		if c.floor = at.partition.rows.from; c.fixed {
			c.floor = max(c.floor, min(target, at.row))
		}
	}
	if len(args) < 3 {
		pickValues(out, args[0], c.rows, &c.scratch)
		return nil
	}
	out.Reset(out.Kind)
	for i, at := range next {
		switch row := c.index(at.row); {
		case c.rows[i] != noRow:
			out.Append(args[0].Value(int(c.rows[i])))
		case args[1].IsNull(row):
			out.Append(types.Null)
		default:
			out.Append(args[2].Value(row))
		}
	}
	return nil
}

// framedValue is first_value, last_value or nth_value.
type framedValue struct {
	windowArgs
	framer
	function      expr.WindowFunc
	rows, scratch vector.Selection
}

func (*framedValue) size() int                      { return 0 }
func (c *framedValue) settle(next int) (int, error) { return min(next, c.floor), nil }

func (c *framedValue) compute(next []place, out *vector.Vector) error {
	c.rows = vector.Sized(c.rows, len(next))
	for i, at := range next {
		pieces, n := c.pieces(c.frames[i], at), 1
		switch c.function {
		case expr.LastValue:
			n = pieces[0].len() + pieces[1].len() + pieces[2].len()
		case expr.NthValue:
			arg := c.values.value(1, at.row)
			if n = int(arg.Int); n <= 0 && !arg.Null {
				return pgerror.New(pgerror.InvalidArgumentForNthValue, "argument of nth_value must be greater than zero")
			}
		}
		c.rows[i] = noRow
		for _, piece := range pieces {
			if n > 0 && n <= piece.len() {
				c.rows[i] = int32(c.index(piece.from + n - 1))
			}
			n -= piece.len()
		}
	}
	c.pass(len(next))
	pickValues(out, c.values.rows.Columns[0], c.rows, &c.scratch)
	return nil
}
