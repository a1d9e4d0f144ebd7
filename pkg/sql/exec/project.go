package exec

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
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

// project makes a new row from each row.
type project struct {
	unary
	exprs      []*expr.Expr
	projection projection
}

func (r *run) project(input operator, exprs []*expr.Expr) operator {
	return &project{unary{r, input}, exprs, newProjection(exprs)}
}

func (p *project) Next() (*vector.Batch, error) {
	b, err := p.input.Next()
	if b == nil {
		return nil, err
	}
	if b, err = p.projection.eval(p.Env, b); err != nil {
		return nil, err
	}
	return p.emit(b)
}

func (p *project) close() {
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
	return &filter{unary: r.over(n.Input), predicate: expr.Compile(n.Predicate)}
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
