package logical

import (
	"slices"

	"drupe/pkg/sql/expr"
)

// Parts points at the pieces of one relation, so that most work on trees need
// not know their kinds.
type Parts struct {
	Inputs  []*Relation
	Exprs   []**expr.Expr // some of which may be nil
	Reads   []*Var        // outside of expressions
	Defines []*Var
}

// PartsOf returns those of r.
func PartsOf(r Relation) (p Parts) {
	p.Inputs = Inputs(r)
	switch r := r.(type) {
	case *Scan:
		p.define(r.Columns)
	case *SystemView:
		p.define(r.Columns)
	case *CopyData:
		p.define(r.Columns)
	case *CTEScan:
		p.define(r.Columns)
	case *WorkScan:
		p.define(r.Columns).Reads = []*Var{&r.Work}
	case *Values:
		p.define(r.Columns)
		for _, row := range r.Rows {
			for i, e := range row {
				if e.Op != expr.Const { // as the bulk of a long list is
					p.Exprs = append(p.Exprs, &row[i])
				}
			}
		}
	case *Filter:
		p.Exprs = []**expr.Expr{&r.Condition}
	case *Compute:
		p.define(r.Columns).evaluate(r.Exprs)
	case *ProjectSet:
		p.define(r.Columns)
		for _, c := range r.Calls {
			p.evaluate(c.Args)
		}
	case *Join:
		if p.Exprs = []**expr.Expr{&r.On}; r.Kind == Mark {
			p.Defines = []*Var{&r.Mark.Var}
		}
	case *Aggregate:
		p.define(r.Columns).read(r.GroupBy).read(r.Carried)
		for i := range r.Calls {
			p.Exprs = append(p.Exprs, r.Calls[i].Exprs()...)
		}
	case *Window:
		p.define(r.Columns).read(r.PartitionBy).order(r.OrderBy)
		for i := range r.Calls {
			p.Exprs = append(p.Exprs, r.Calls[i].Exprs()...)
		}
	case *Sort:
		p.order(r.Keys)
	case *Limit:
		p.Exprs = []**expr.Expr{&r.Count, &r.Offset}
	case *Union:
		p.define(r.Columns)
		for _, input := range r.Inputs {
			p.read(input.Columns)
		}
	case *Recursion:
		p.define(r.Columns).read(r.Seed.Columns).read(r.Step.Columns)
		p.Defines = append(p.Defines, &r.Work)
	case *Insert:
		if p.define(r.Columns).evaluate(r.Row); r.OnConflict != nil {
			p.define(r.OnConflict.Columns).evaluate(r.OnConflict.Set)
			p.Exprs = append(p.Exprs, &r.OnConflict.Where)
		}
	case *Modify:
		p.define(r.Columns).evaluate(r.Set)
	}
	return p
}

func (p *Parts) define(columns []Column) *Parts {
	for i := range columns {
		p.Defines = append(p.Defines, &columns[i].Var)
	}
	return p
}

func (p *Parts) read(columns []Column) *Parts {
	for i := range columns {
		p.Reads = append(p.Reads, &columns[i].Var)
	}
	return p
}

func (p *Parts) order(keys []SortKey) {
	for i := range keys {
		p.Reads = append(p.Reads, &keys[i].Column.Var)
	}
}

func (p *Parts) evaluate(exprs []*expr.Expr) {
	for i := range exprs {
		p.Exprs = append(p.Exprs, &exprs[i])
	}
}

// Uses returns the Vars that the relation itself refers to.
func (p Parts) Uses() (s Set) {
	for _, e := range p.Exprs {
		s.addExpr(*e)
	}
	for _, v := range p.Reads {
		s.Add(*v)
	}
	return s
}

// HasExpr reports whether one of the relation's own expressions passes a test.
func (p Parts) HasExpr(test func(*expr.Expr) bool) bool {
	return slices.ContainsFunc(p.Exprs, func(e **expr.Expr) bool { return *e != nil && test(*e) })
}

// Inputs points at the relations that r is made from. A CTE is not one.
func Inputs(r Relation) []*Relation {
	switch r := r.(type) {
	case *Filter:
		return []*Relation{&r.Input}
	case *Compute:
		return []*Relation{&r.Input}
	case *ProjectSet:
		return []*Relation{&r.Input}
	case *Aggregate:
		return []*Relation{&r.Input}
	case *Window:
		return []*Relation{&r.Input}
	case *Sort:
		return []*Relation{&r.Input}
	case *Limit:
		return []*Relation{&r.Input}
	case *Lock:
		return []*Relation{&r.Input}
	case *Insert:
		return []*Relation{&r.Input}
	case *Modify:
		return []*Relation{&r.Input}
	case *Join:
		return []*Relation{&r.Left, &r.Right}
	case *Recursion:
		return []*Relation{&r.Seed.Relation, &r.Step.Relation}
	case *Union:
		inputs := make([]*Relation, len(r.Inputs))
		for i := range inputs {
			inputs[i] = &r.Inputs[i].Relation
		}
		return inputs
	default:
		return nil
	}
}

// Walk visits r and all beneath it, parents first.
func Walk(r Relation, visit func(Relation)) {
	visit(r)
	for _, input := range Inputs(r) {
		Walk(*input, visit)
	}
}

// Contains reports whether r or a relation beneath it passes a test.
func Contains(r Relation, test func(Relation) bool) (found bool) {
	Walk(r, func(r Relation) { found = found || test(r) })
	return found
}

// ContainsExpr reports whether an expression in r or beneath it passes a test.
func ContainsExpr(r Relation, test func(*expr.Expr) bool) bool {
	return Contains(r, func(r Relation) bool { return PartsOf(r).HasExpr(test) })
}

// Is reports whether r is of one kind.
func Is[R Relation](r Relation) bool {
	_, ok := r.(R)
	return ok
}
