package exec

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// projection evaluates a list of expressions.
type projection struct {
	evaluators []*expr.Evaluator
	out        vector.Batch
}

func newProjection(exprs []*expr.Expr) projection {
	p := projection{out: vector.Batch{Columns: make([]*vector.Vector, len(exprs))}}
	for _, e := range exprs {
		p.evaluators = append(p.evaluators, expr.Compile(e))
	}
	return p
}

// eval returns a batch that may share columns with in.
func (p *projection) eval(env *Env, in *vector.Batch) (_ *vector.Batch, err error) {
	p.out.Rows = in.Rows
	for i, e := range p.evaluators {
		if p.out.Columns[i], err = e.Eval(&env.Env, in); err != nil {
			return nil, err
		}
	}
	return &p.out, nil
}

func (p *projection) release() { clear(p.out.Columns) }

// project makes a new row from each row. It cuts a batch short if its values are large.
type project struct {
	unary
	exprs      []*expr.Expr
	projection projection
	// order puts last what uses the session, such as nextval, and so must not be tried twice.
	order []int

	batch  *vector.Batch // nil unless some of its rows are left
	row    int
	stride expr.Stride
	sel    vector.Selection
	piece  subset
}

func (r *run) project(input operator, exprs []*expr.Expr) operator {
	p := &project{unary: unary{r, input}, exprs: exprs, projection: newProjection(exprs)}
	var last []int
	var made []types.Type
	for i, e := range exprs {
		if expr.NeedsSession(e) {
			last = append(last, i)
		} else {
			p.order = append(p.order, i)
		}
		if e.Op != expr.Column {
			made = append(made, e.Type)
		}
	}
	p.order = append(p.order, last...)
	return inPortions(p, made)
}

func (p *project) Next() (b *vector.Batch, err error) {
	if p.batch == nil {
		if p.batch, err = p.input.Next(); p.batch == nil {
			return nil, err
		}
		p.row = 0
	}
	if b = &p.projection.out; p.batch.Rows == 1 {
		_, err = p.projection.eval(p.Env, p.batch)
	} else {
		b.Rows, err = p.stride.Take(p.batch.Rows-p.row, p.try)
	}
	if err != nil {
		return nil, err
	}
	if p.row += b.Rows; p.row == p.batch.Rows {
		p.batch = nil
	}
	return p.emit(b)
}

// try evaluates the next rows.
func (p *project) try(rows int) (err error) {
	in := p.batch
	if rows < in.Rows {
		p.sel = p.sel.Range(p.row, p.row+rows)
		in = p.piece.of(in, p.sel)
	}
	for _, i := range p.order {
		if p.projection.out.Columns[i], err = p.projection.evaluators[i].TryEval(&p.Env.Env, in); err != nil {
			return err
		}
	}
	return nil
}

func (p *project) close() {
	p.batch = nil
	p.piece.release()
	p.projection.release()
	p.input.close()
}

// filter passes on the rows that meet a predicate.
type filter struct {
	unary
	predicate *expr.Evaluator
	passed    subset
}

func newFilter(r *run, n *plan.Filter) *filter {
	f := &filter{unary: r.over(n.Input), predicate: expr.Compile(n.Predicate)}
	if expr.IsAdvisory(n.Predicate) {
		f.input = &trickle{unary: f.unary}
	}
	return f
}

func (f *filter) Next() (*vector.Batch, error) {
	for {
		b, err := f.input.Next()
		if b == nil {
			return nil, err
		}
		sel, err := selectRows(f.Env, f.predicate, b)
		if err != nil {
			return nil, err
		}
		if sel.Count(b.Rows) > 0 {
			return f.passed.of(b, sel), nil
		}
	}
}

func (f *filter) close() {
	f.passed.release()
	f.input.close()
}

func compileOptional(e *expr.Expr) *expr.Evaluator {
	if e == nil {
		return nil
	}
	return expr.Compile(e)
}

// selectRows returns the rows of b that meet a predicate, or nil if all do.
func selectRows(env *Env, predicate *expr.Evaluator, b *vector.Batch) (vector.Selection, error) {
	sel, err := predicate.Select(&env.Env, b)
	if len(sel) == b.Rows {
		return nil, err
	}
	return sel, err
}

// subset is a buffer for some rows of another batch.
type subset struct{ batch vector.Batch }

// of returns the selected rows of b, whose bytes it borrows.
func (s *subset) of(b *vector.Batch, sel vector.Selection) *vector.Batch {
	if sel == nil {
		return b
	}
	for _, v := range b.Columns[len(s.batch.Columns):] {
		s.batch.Columns = append(s.batch.Columns, vector.New(v.Kind))
	}
	s.batch.Select(b, sel)
	return &s.batch
}

func (s *subset) release() { s.batch.Reset() }
