package bind

// Functions in FROM, which are always LATERAL.

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

const inFromFunction = "functions in FROM"

// tableFunction is one function of a FROM item.
type tableFunction struct {
	name  string
	set   *expr.SetCall // nil if it gives just one row
	names []string      // of its columns; nil if they have none of their own
	// values are those of the one row, or are made from the columns of set.
	values  []*expr.Expr
	columns []logical.Column
}

func (s *scope) fromFunctions(n *pg.RangeFunction) (item, error) {
	functions, err := s.barring(inFromFunction, inFromFunction, "").tableFunctions(n)
	if err != nil {
		return item{}, err
	}
	step := &logical.ProjectSet{Input: logical.OneRow(), Ordinality: n.Ordinality}
	alone := len(functions) == 1 && !n.Ordinality
	var fields []field
	for _, f := range functions {
		if f.names == nil && len(functions) == 1 {
			f.names = []string{cmp.Or(n.Alias.GetAliasname(), f.name)}
		} else if f.names == nil {
			f.names = []string{f.name}
		}
		switch {
		case f.set != nil:
			step.Calls, step.Columns = append(step.Calls, *f.set), append(step.Columns, f.columns...)
		case !alone: // it has a value only in the first row
			one := s.vars.New(types.Int8.Type())
			step.Calls, step.Columns = append(step.Calls, s.upTo(bigint(1))), append(step.Columns, one)
			f.values = lists.Map(f.values, func(e *expr.Expr) *expr.Expr { return onlyIf(s.op(one.Expr(), "=", bigint(1)), e) })
		}
		for i, e := range f.values {
			fields = append(fields, field{f.names[i], e})
		}
	}
	if n.Ordinality {
		count := s.vars.New(types.Int8.Type())
		step.Columns, fields = append(step.Columns, count), append(fields, field{"ordinality", count.Expr()})
	}
	it := item{source: step}
	if len(step.Calls) == 0 {
		it = s.fromRow(functions[0].name, fields)
	} else {
		columns := s.compute(&it.source, fieldValues(fields), isColumn)
		it.relation = relationOf(functions[0].name, fieldNames(fields), columns)
	}
	it.kind = functionRelation
	return it, checkTargetCount(len(fields))
}

func (s *scope) tableFunctions(n *pg.RangeFunction) (functions []tableFunction, err error) {
	for _, pair := range n.Functions {
		call, definitions := pair.GetList().Items[0], pair.GetList().Items[1].GetList().GetItems()
		calls := splitUnnest(call)
		if len(n.Coldeflist) > 0 {
			if err := checkDefinitions(n, len(calls), definitions); err != nil {
				return nil, err
			}
			definitions = n.Coldeflist
		}
		for _, call := range calls {
			f, err := s.tableFunction(call, definitions)
			if err != nil {
				return nil, err
			}
			functions = append(functions, f)
		}
	}
	return functions, nil
}

// checkDefinitions checks a column definition list that follows the whole item.
func checkDefinitions(n *pg.RangeFunction, calls int, own []*pg.Node) error {
	refuse := func(message, hint string) error {
		return errorAt(location(n.Coldeflist[0]), pgerror.SyntaxError, "%s", message).WithHint("%s", hint)
	}
	switch {
	case len(n.Functions) > 1:
		return refuse("ROWS FROM() with multiple functions cannot have a column definition list",
			"Put a separate column definition list for each function inside ROWS FROM().")
	case len(own) > 0:
		return errorAt(location(n.Coldeflist[0]), pgerror.SyntaxError, "multiple column definition lists are not allowed for the same function")
	case calls > 1:
		return refuse("UNNEST() with multiple arguments cannot have a column definition list",
			"Use separate UNNEST() calls inside ROWS FROM(), and attach a column definition list to each one.")
	case n.Ordinality:
		return refuse("WITH ORDINALITY cannot be used with a column definition list", "Put the column definition list inside ROWS FROM().")
	default:
		return nil
	}
}

// splitUnnest reads unnest(a, b) as unnest(a), unnest(b).
func splitUnnest(n *pg.Node) []*pg.Node {
	call := n.GetFuncCall()
	if len(call.GetArgs()) < 2 || !slices.Equal(words(call.Funcname), []string{"unnest"}) || aggregateSyntax("", call) != "" || call.Over != nil {
		return []*pg.Node{n}
	}
	return lists.Map(call.Args, func(arg *pg.Node) *pg.Node { return pg.MakeFuncCallNode(call.Funcname, []*pg.Node{arg}, call.Location) })
}

func (s *scope) tableFunction(n *pg.Node, definitions []*pg.Node) (f tableFunction, err error) {
	defer func() { s.sets = nil }() // nothing but FROM has been bound at this level
	e, err := s.expr(n)
	if err == nil {
		e, err = s.orText(e, n)
	}
	if err != nil {
		return f, err
	}
	f = tableFunction{name: s.columnName(n), values: []*expr.Expr{e}}
	inner := s.firstCall(pointers(f.values), pendingSet)
	if inner != nil && s.setOf(inner).offset == n.GetFuncCall().GetLocation() {
		set := s.setOf(inner)
		if f.set, f.columns, f.values = &set.SetCall, set.columns, exprsOf(set.columns); set.names[0] != f.name {
			f.names = set.names
		}
		inner = s.firstCall(pointers(set.Args), pendingSet)
	}
	if inner != nil {
		return f, errorAt(s.offsetOf(inner), pgerror.FeatureNotSupported, "set-returning functions must appear at top level of FROM")
	}
	clear(s.callKinds)
	switch {
	case f.set != nil && f.set.NeedsColumns():
		return f, s.defineColumns(&f, definitions, n)
	case len(f.values) == 1 && f.values[0].Type.Kind == types.Record:
		return f, s.openRecord(&f, definitions, n)
	case len(definitions) == 0:
		return f, nil
	case len(f.values) > 1:
		return f, errorAt(location(definitions[0]), pgerror.SyntaxError, "a column definition list is redundant for a function with OUT parameters")
	default:
		return f, errorAt(location(definitions[0]), pgerror.SyntaxError, `a column definition list is only allowed for functions returning "record"`)
	}
}
