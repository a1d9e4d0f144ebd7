package exec

import (
	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// values gives the rows of a VALUES list.
type values struct {
	*run
	rows    [][]*expr.Expr
	next    int
	scalars scalars
	out     *vector.Batch
}

func newValues(r *run, n *plan.Values) *values {
	return &values{run: r, rows: n.Rows, out: vector.NewBatch(n.Columns)}
}

func (v *values) start() error {
	v.next = 0
	v.scalars.rewind()
	return nil
}

func (v *values) Next() (*vector.Batch, error) {
	if v.next == len(v.rows) {
		return nil, nil
	}
	v.out.Reset()
	for ; v.next < len(v.rows) && !v.out.Full(); v.next++ {
		for c, e := range v.rows[v.next] {
			value, err := v.scalars.eval(v.Env, e)
			if err != nil {
				return nil, err
			}
			v.out.Columns[c].Append(value)
		}
		v.out.Rows++
	}
	return v.emit(v.out)
}

func (*values) close() {}

// viewScan gives the rows of a system view.
type viewScan struct {
	*run
	node   *plan.ViewScan
	output outlet
}

func newViewScan(r *run, n *plan.ViewScan) *viewScan {
	return &viewScan{run: r, node: n, output: newOutlet(r, n.Types())}
}

func (v *viewScan) start() error {
	rows, err := v.Storage.View(v.node.Name)
	if rows != nil && rows.Rows > 0 {
		v.output.open(&vector.Batch{Rows: rows.Rows, Columns: lists.Pick(rows.Columns, v.node.Positions)}, nil)
	}
	return err
}

func (v *viewScan) Next() (*vector.Batch, error) { return v.output.Next() }
func (v *viewScan) close()                       { v.output.close() }

// receive gives the rows of Env.Input.
type receive struct{ *run }

func (receive) start() error                   { return nil }
func (r receive) Next() (*vector.Batch, error) { return r.pull(r.Input) }
func (receive) close()                         {}
