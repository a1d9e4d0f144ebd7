package logical

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
)

// Substitution gives expressions to put in the place of some Vars.
type Substitution map[Var]*expr.Expr

// Substituting returns the substitution of each expression for its column.
func Substituting(columns []Column, exprs []*expr.Expr) Substitution {
	s := make(Substitution, len(columns))
	for i, c := range columns {
		s[c.Var] = exprs[i]
	}
	return s
}

// Expr returns e, which may be nil, with the substitution made.
func (s Substitution) Expr(e *expr.Expr) *expr.Expr {
	return expr.Rewrite(e, func(node *expr.Expr) *expr.Expr {
		if node.Op != expr.Column {
			return nil
		}
		return s[Var(node.Index)]
	})
}

// Apply makes the substitution in every expression of r and beneath it.
func (s Substitution) Apply(r Relation) {
	Walk(r, func(r Relation) {
		for _, e := range PartsOf(r).Exprs {
			*e = s.Expr(*e)
		}
	})
}

// Renaming gives new Vars for some old ones.
type Renaming map[Var]Var

// Expr returns e, which may be nil, with its Vars renamed.
func (n Renaming) Expr(e *expr.Expr) *expr.Expr {
	return expr.Rewrite(e, func(node *expr.Expr) *expr.Expr {
		if node.Op != expr.Column {
			return nil
		}
		return n.Column(ColumnOf(node)).Expr()
	})
}

// Column returns c, renamed.
func (n Renaming) Column(c Column) Column {
	n.rename(&c.Var)
	return c
}

func (n Renaming) rename(v *Var) {
	if renamed, ok := n[*v]; ok {
		*v = renamed
	}
}

// Copy returns a copy of a relation that changes no table, with new Vars for all that it defines.
func (v *Vars) Copy(r Relation) (Relation, Renaming) {
	r = copyTree(r, map[*Scan]*Scan{})
	names := Renaming{}
	Walk(r, func(r Relation) {
		for _, defined := range PartsOf(r).Defines {
			names[*defined] = Var(*v)
			*v++
		}
	})
	Walk(r, func(r Relation) {
		p := PartsOf(r)
		for _, named := range append(p.Defines, p.Reads...) {
			names.rename(named)
		}
		for _, e := range p.Exprs {
			*e = names.Expr(*e)
		}
	})
	return r, names
}

func copyTree(r Relation, scans map[*Scan]*Scan) Relation {
	c := copyOne(r)
	for _, input := range Inputs(c) {
		*input = copyTree(*input, scans)
	}
	switch c := c.(type) {
	case *Scan:
		scans[r.(*Scan)] = c
	case *Lock:
		c.Target = scans[c.Target]
	}
	return c
}

func copyOne(r Relation) Relation {
	columns := slices.Clone[[]Column]
	result := func(r Result) Result { return Result{r.Relation, columns(r.Columns)} }
	switch r := r.(type) {
	case *Scan:
		return &Scan{r.Table, r.Alias, columns(r.Columns)}
	case *SystemView:
		c := *r
		c.Columns = columns(r.Columns)
		return &c
	case *Values:
		return &Values{columns(r.Columns), lists.Map(r.Rows, slices.Clone)}
	case *CTEScan:
		return &CTEScan{r.CTE, columns(r.Columns)}
	case *WorkScan:
		return &WorkScan{r.Work, columns(r.Columns)}
	case *Filter:
		return new(*r)
	case *Compute:
		return &Compute{r.Input, columns(r.Columns), slices.Clone(r.Exprs)}
	case *ProjectSet:
		return &ProjectSet{r.Input, lists.Map(r.Calls, expr.SetCall.Clone), columns(r.Columns), r.Ordinality}
	case *Join:
		return new(*r)
	case *Aggregate:
		return &Aggregate{r.Input, columns(r.GroupBy), columns(r.Carried), lists.Map(r.Calls, expr.Aggregate.Clone), columns(r.Columns)}
	case *Window:
		return &Window{r.Input, columns(r.PartitionBy), slices.Clone(r.OrderBy), lists.Map(r.Calls, expr.WindowCall.Clone), columns(r.Columns)}
	case *Sort:
		return &Sort{r.Input, slices.Clone(r.Keys)}
	case *Limit:
		return new(*r)
	case *Lock:
		return new(*r)
	case *Union:
		return &Union{lists.Map(r.Inputs, result), columns(r.Columns)}
	case *Recursion:
		return &Recursion{result(r.Seed), result(r.Step), r.Distinct, columns(r.Columns), r.Work, r.Name}
	default:
		panic("a statement's writes are never copied")
	}
}
