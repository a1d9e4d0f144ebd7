package exec

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// projectSet runs some set-returning calls in step for each row of its input.
type projectSet struct {
	unary
	*plan.ProjectSet
	args       projection    // of each call in turn
	values     []types.Value // one row of args
	generators []*expr.Generator

	in      *vector.Batch // nil if all its rows are done
	row     int
	repeats int64            // of that row so far
	origins vector.Selection // the input row of each row of out
	out     *vector.Batch
}

func newProjectSet(r *run, n *plan.ProjectSet) *projectSet {
	p := &projectSet{unary: r.over(n.Input), ProjectSet: n, out: vector.NewBatch(n.Types())}
	var args []*expr.Expr
	for _, call := range n.Calls {
		args = append(args, call.Args...)
		p.generators = append(p.generators, call.NewGenerator())
	}
	p.args, p.values = newProjection(args), make([]types.Value, len(args))
	return p
}

func (p *projectSet) Next() (*vector.Batch, error) {
	p.out.Reset()
	p.origins = p.origins[:0]
	// A batch is made from one batch of the input, whose bytes it borrows.
	for len(p.origins) == 0 {
		if p.in == nil {
			if err := p.nextBatch(); p.in == nil || err != nil {
				return nil, err
			}
		}
		if err := p.fill(); err != nil {
			return nil, err
		}
	}
	p.out.Rows = len(p.origins)
	return p.emit(p.out)
}

func (p *projectSet) nextBatch() (err error) {
	if p.in, err = p.input.Next(); p.in == nil {
		return err
	}
	if _, err := p.args.eval(p.Env, p.in); err != nil {
		return err
	}
	p.row = 0
	return p.beginRow()
}

func (p *projectSet) beginRow() error {
	for i, v := range p.args.out.Columns {
		p.values[i] = v.Value(p.row)
	}
	p.repeats = 0
	values := p.values
	for i, g := range p.generators {
		n := len(p.Calls[i].Args)
		if err := g.Begin(&p.Env.Env, values[:n]); err != nil {
			return err
		}
		values = values[n:]
	}
	return nil
}

// fill makes rows until the batch is full or the input's is used up.
func (p *projectSet) fill() error {
	in := p.in
	for p.in != nil && len(p.origins) < vector.BatchRows && p.out.Size() < vector.BatchBytes {
		more, err := p.advance(p.out.Columns[len(in.Columns):])
		switch {
		case err != nil:
			return err
		case more:
		case p.row+1 == in.Rows:
			p.in = nil
		default:
			p.row++
			if err := p.beginRow(); err != nil {
				return err
			}
		}
	}
	if len(p.origins) > 0 {
		for c, v := range in.Columns {
			p.out.Columns[c].Select(v, p.origins)
		}
	}
	return nil
}

// advance adds the rows of the current input row that there is room for.
func (p *projectSet) advance(out []*vector.Vector) (more bool, err error) {
	rows, rest := 0, out
	for i, g := range p.generators {
		n := len(p.Calls[i].Columns)
		left, err := g.Fill(rest[:n])
		if err != nil {
			return false, err
		}
		more, rows, rest = more || left, max(rows, rest[0].Len()), rest[n:]
	}
	for p.Ordinality && rest[0].Len() < rows {
		p.repeats++
		rest[0].AppendInt(p.repeats)
	}
	for _, v := range out {
		for v.Len() < rows {
			v.AppendNull()
		}
	}
	for len(p.origins) < rows {
		p.origins = append(p.origins, int32(p.row))
	}
	return more, nil
}

func (p *projectSet) close() {
	p.in = nil
	p.args.release()
	p.out.Reset()
	p.input.close()
}
