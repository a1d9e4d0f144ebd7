package logical

import (
	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
)

// ColumnsOf returns all the columns that r gives.
func ColumnsOf(r Relation) (columns []Column) {
	eachOutput(r, func(some []Column) { columns = append(columns, some...) })
	return columns
}

// Outputs returns their Vars.
func Outputs(r Relation) (s Set) {
	eachOutput(r, s.addColumns)
	return s
}

func eachOutput(r Relation, give func([]Column)) {
	adding := func(input Relation, own []Column) {
		eachOutput(input, give)
		give(own)
	}
	switch r := r.(type) {
	case *Scan:
		give(r.Columns)
	case *SystemView:
		give(r.Columns)
	case *Values:
		give(r.Columns)
	case *CopyData:
		give(r.Columns)
	case *CTEScan:
		give(r.Columns)
	case *WorkScan:
		give(r.Columns)
	case *Union:
		give(r.Columns)
	case *Recursion:
		give(r.Columns)
	case *Insert:
		give(r.Columns)
	case *Aggregate:
		give(r.GroupBy)
		give(r.Carried)
		give(r.Columns)
	case *Compute:
		adding(r.Input, r.Columns)
	case *ProjectSet:
		adding(r.Input, r.Columns)
	case *Window:
		adding(r.Input, r.Columns)
	case *Modify:
		adding(r.Input, r.Columns)
	case *Join:
		if eachOutput(r.Left, give); r.Kind == Mark {
			give([]Column{r.Mark})
		} else if r.Kind <= Full {
			eachOutput(r.Right, give)
		}
	default:
		eachOutput(*Inputs(r)[0], give)
	}
}

// Free returns the Vars that r refers to and does not define.
func Free(r Relation) Set {
	var used, defined Set
	Walk(r, func(r Relation) {
		p := PartsOf(r)
		used = used.With(p.Uses())
		for _, v := range p.Defines {
			defined.Add(*v)
		}
	})
	return used.Without(defined)
}

// IsLateral reports whether the right side refers to the left.
func (j *Join) IsLateral() bool {
	free := Free(j.Right)
	return !free.IsEmpty() && free.Meets(Outputs(j.Left))
}

// Exprs returns a reference to each column.
func Exprs(columns []Column) []*expr.Expr { return lists.Map(columns, Column.Expr) }

// Where returns the rows of r that meet some conditions.
func Where(r Relation, conditions ...*expr.Expr) Relation {
	if len(conditions) == 0 {
		return r
	}
	return &Filter{r, expr.Conjunction(conditions...)}
}

// Unfiltered is the inverse of Where.
func Unfiltered(r Relation) (input Relation, conditions []*expr.Expr) {
	f, ok := r.(*Filter)
	if !ok {
		return r, nil
	}
	input, conditions = Unfiltered(f.Input)
	return input, append(conditions, expr.Conjuncts(f.Condition)...)
}

// Equality is a condition that two sides of a join are equal in something.
type Equality struct{ Left, Right *expr.Expr }

// Equalities finds the conditions that equate one side with the other, given the
// Vars of each.
func Equalities(conditions []*expr.Expr, left, right Set) (equal []Equality, others []*expr.Expr) {
	only := func(e *expr.Expr, side, other Set) bool { return side.UsedBy(e) && !other.UsedBy(e) }
	for _, e := range conditions {
		switch a, b, ok := expr.AsEquality(e); {
		case !ok || expr.IsVolatile(e):
			others = append(others, e)
		case only(a, left, right) && only(b, right, left):
			equal = append(equal, Equality{a, b})
		case only(b, left, right) && only(a, right, left):
			equal = append(equal, Equality{b, a})
		default:
			others = append(others, e)
		}
	}
	return equal, others
}

// OrderOf returns the order that r's rows come in, if they have one.
func OrderOf(r Relation) []SortKey {
	switch r := r.(type) {
	case *Sort:
		return r.Keys
	case *Filter, *Compute, *ProjectSet, *Lock, *Limit:
		return OrderOf(*Inputs(r)[0])
	default:
		return nil
	}
}
