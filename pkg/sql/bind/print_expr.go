package bind

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
)

// term returns an expression with the cast that its place has given it.
func (w *writer) term(n *pg.Node) term {
	t, e := w.uncast(n), w.values[n]
	if cast := w.typer.Casts[e]; cast != nil && !isUntyped(e) && cast.Type.Kind != e.Type.Kind {
		return w.cast(t, cast.Type)
	}
	return t
}

func (w *writer) terms(nodes []*pg.Node) { list(w, ", ", nodes, w.expandedTerm) }

func (w *writer) expandedTerm(n *pg.Node) {
	if fields, expands := w.stars[n]; expands {
		list(w, ", ", fields, func(f field) { w.starField(n, f).write() })
	} else {
		w.term(n).write()
	}
}

// starField returns one of the fields that a star stands for.
func (w *writer) starField(star *pg.Node, f field) term {
	if n := star.GetAIndirection(); n != nil {
		return w.indirection(n.Arg, append(slices.Clone(n.Indirection[:len(n.Indirection)-1]), pg.MakeStrNode(f.name)))
	}
	return w.column(w.sources[f.value])
}

func (w *writer) column(o origin) term {
	if o.entry == nil {
		return w.atom(parse.QuoteName(o.name))
	}
	return w.atom(parse.QuoteName(o.entry.printed.name), ".", parse.QuoteName(o.entry.printed.columns[o.field]))
}

// enclosed returns a term that lists expressions between two texts.
func (w *writer) enclosed(open string, nodes []*pg.Node, end string) term {
	return term{atom, func() {
		w.put(open)
		w.terms(nodes)
		w.put(end)
	}}
}

// uncast returns an expression as it is written. Only a literal shows what its place has made of it.
func (w *writer) uncast(node *pg.Node) term {
	switch n := node.Node.(type) {
	case *pg.Node_AConst:
		return w.literalAs(node, nil)
	case *pg.Node_ColumnRef:
		if row := w.rows[n.ColumnRef.Location]; row != nil {
			return w.atom(parse.QuoteName(row.printed.name), ".*")
		}
		return w.column(w.sources[w.values[node]])
	case *pg.Node_TypeCast:
		return w.typeCast(n.TypeCast, w.values[node])
	case *pg.Node_AExpr:
		return w.operation(n.AExpr, w.values[node])
	case *pg.Node_BoolExpr:
		return w.logical(connectives[logicals[n.BoolExpr.Boolop]], lists.Map(n.BoolExpr.Args, w.uncast)...)
	case *pg.Node_NullTest:
		return w.postfix(w.term(n.NullTest.Arg), strings.ReplaceAll(n.NullTest.Nulltesttype.String(), "_", " "))
	case *pg.Node_BooleanTest:
		return w.postfix(w.uncast(n.BooleanTest.Arg), string(tests[n.BooleanTest.Booltesttype]))
	case *pg.Node_CollateClause:
		return w.postfix(w.uncast(n.CollateClause.Arg), "COLLATE "+parse.QuoteName(lastWord(n.CollateClause.Collname)))
	case *pg.Node_FuncCall:
		return term{atom, func() { w.call(n.FuncCall) }}
	case *pg.Node_NamedArgExpr:
		return w.enclosed(parse.QuoteName(n.NamedArgExpr.Name)+" => ", []*pg.Node{n.NamedArgExpr.Arg}, "")
	case *pg.Node_GroupingFunc:
		return w.enclosed("GROUPING(", n.GroupingFunc.Args, ")")
	case *pg.Node_CoalesceExpr:
		return w.enclosed("COALESCE(", n.CoalesceExpr.Args, ")")
	case *pg.Node_MinMaxExpr:
		return w.enclosed(strings.TrimPrefix(n.MinMaxExpr.Op.String(), "IS_")+"(", n.MinMaxExpr.Args, ")")
	case *pg.Node_RowExpr:
		return w.enclosed("ROW(", n.RowExpr.Args, ")")
	case *pg.Node_AArrayExpr:
		return w.enclosed("ARRAY[", n.AArrayExpr.Elements, "]")
	case *pg.Node_AIndirection:
		return w.indirection(n.AIndirection.Arg, n.AIndirection.Indirection)
	case *pg.Node_CaseExpr:
		return term{atom, func() { w.caseExpr(n.CaseExpr, w.values[node].Type) }}
	case *pg.Node_SubLink:
		return w.subLink(n.SubLink)
	case *pg.Node_SqlvalueFunction:
		name := strings.ToUpper(valueFunctionName(n.SqlvalueFunction))
		if precision := n.SqlvalueFunction.Typmod; precision >= 0 {
			return w.atom(name, "(", strconv.Itoa(int(precision)), ")")
		}
		return w.atom(name)
	}
	w.err = inStored(refuseNode(node, "printing this kind of expression"), "")
	return w.atom()
}

// literalAs returns a literal as the type that it was read as, with the modifier of to if that is not nil.
func (w *writer) literalAs(n *pg.Node, to *types.Type) term {
	e := w.values[n]
	if e == nil { // as for LIMIT ALL
		return w.atom("NULL")
	}
	read := e
	if cast := w.typer.Casts[e]; cast != nil && isUntyped(e) {
		read = cast
	}
	t := read.Type
	if t.Mod = 0; to != nil {
		t = *to
	}
	for read.Op != expr.Const {
		read = read.Args[0]
	}
	if read.Type.Kind != t.Kind && !read.Value.Null { // a name, which is looked up in each run
		return w.atom(quotedString(string(read.Value.Bytes)), "::", t.String())
	}
	return w.constant(t, read.Value)
}

func (w *writer) typeCast(n *pg.TypeCast, result *expr.Expr) term {
	to, arg := result.Type, w.values[n.Arg]
	switch array := n.Arg.GetAArrayExpr(); {
	case array != nil && arg == nil && len(array.Elements) == 0:
		return w.atom("ARRAY[]::", to.String())
	case array != nil && arg == nil: // each element has been cast
		return w.uncast(n.Arg)
	case n.Arg.GetAConst() != nil && (isUntyped(arg) || arg.Type.Kind == to.Kind):
		return w.literalAs(n.Arg, &to)
	case arg == result:
		return w.uncast(n.Arg)
	default:
		return w.cast(w.uncast(n.Arg), to)
	}
}

// mixable are the families within which PostgreSQL has operators for any two kinds.
var mixable = [][]types.Kind{
	{types.Int2, types.Int4, types.Int8}, {types.Float4, types.Float8}, {types.Date, types.Timestamp, types.Timestamptz}, {types.Name, types.Text},
}

// side returns an operand, without a cast that PostgreSQL would not need.
func (w *writer) side(n *pg.Node) term {
	if e := w.values[n]; e != nil && w.typer.Casts[e] != nil && slices.ContainsFunc(mixable, func(family []types.Kind) bool {
		return slices.Contains(family, e.Type.Kind) && slices.Contains(family, w.typer.Casts[e].Type.Kind)
	}) {
		return w.uncast(n)
	}
	return w.term(n)
}

func (w *writer) operation(n *pg.A_Expr, result *expr.Expr) term {
	operator := lastWord(n.Name)
	if n.Lexpr == nil {
		return w.compound(predicate, func() {
			w.put(operator, " ")
			w.operand(w.term(n.Rexpr), atom)
		})
	}
	left := w.side(n.Lexpr)
	switch n.Kind {
	case pg.A_Expr_Kind_AEXPR_DISTINCT:
		return w.infix(left, "IS DISTINCT FROM", w.side(n.Rexpr))
	case pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return w.logical(negation, w.infix(left, "IS DISTINCT FROM", w.side(n.Rexpr)))
	case pg.A_Expr_Kind_AEXPR_NULLIF:
		return w.enclosed("NULLIF(", []*pg.Node{n.Lexpr, n.Rexpr}, ")")
	case pg.A_Expr_Kind_AEXPR_IN:
		return w.in(left, operator, n.Rexpr.GetList().Items, result)
	case pg.A_Expr_Kind_AEXPR_OP_ANY:
		return w.quantified(left, operator, expr.Any, w.arrayOperand(n.Rexpr))
	case pg.A_Expr_Kind_AEXPR_OP_ALL:
		return w.quantified(left, operator, expr.All, w.arrayOperand(n.Rexpr))
	case pg.A_Expr_Kind_AEXPR_BETWEEN, pg.A_Expr_Kind_AEXPR_BETWEEN_SYM:
		return w.between(left, n, inside, n.Kind == pg.A_Expr_Kind_AEXPR_BETWEEN_SYM)
	case pg.A_Expr_Kind_AEXPR_NOT_BETWEEN, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		return w.between(left, n, outside, n.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM)
	default:
		return w.infix(left, operator, w.side(n.Rexpr))
	}
}

var connectives = map[expr.Op]shape{expr.And: conjunction, expr.Or: disjunction, expr.Not: negation}

func (w *writer) between(subject term, n *pg.A_Expr, test rangeTest, symmetric bool) term {
	bounds := lists.Map(n.Rexpr.GetList().Items, w.side)
	compare := func(low, high term) term {
		return w.logical(connectives[test.bounds], w.infix(subject, test.operators[0], low), w.infix(subject, test.operators[1], high))
	}
	if symmetric {
		return w.logical(connectives[test.orders], compare(bounds[0], bounds[1]), compare(bounds[1], bounds[0]))
	}
	return compare(bounds[0], bounds[1])
}

func (w *writer) quantified(subject term, operator string, q expr.Quantifier, array term) term {
	return w.compound(quantified, func() {
		w.operand(subject, atom)
		w.put(" ", operator, " ", string(q), " ")
		w.enclose(true, array.write)
	})
}

// arrayOperand keeps a subquery that gives an array from reading as one that gives its elements.
func (w *writer) arrayOperand(n *pg.Node) term {
	if withoutCasts(n).GetSubLink().GetSubLinkType() == pg.SubLinkType_EXPR_SUBLINK {
		return w.cast(w.uncast(n), w.values[n].Type)
	}
	return w.term(n)
}

func (w *writer) in(subject term, operator string, items []*pg.Node, result *expr.Expr) term {
	q, connective := expr.Any, disjunction
	if operator != "=" {
		q, connective, result = expr.All, conjunction, result.Args[0]
	}
	if result.Op != expr.In {
		tests := lists.Map(items, func(item *pg.Node) term { return w.infix(subject, operator, w.side(item)) })
		for len(tests) > 1 {
			tests = append([]term{w.logical(connective, tests[:2]...)}, tests[2:]...)
		}
		return tests[0]
	}
	array := w.enclosed("ARRAY[", items, "]")
	if result.Args[0].Type.Kind == types.Varchar { // which is compared as text
		array = w.cast(array, types.Text.Array().Type())
	}
	return w.quantified(subject, operator, q, array)
}

func (w *writer) indirection(base *pg.Node, steps []*pg.Node) term {
	return term{atom, func() {
		w.enclose(base.GetColumnRef() == nil || steps[0].GetAIndices() == nil, w.uncast(base).write)
		for _, step := range steps {
			n := step.GetAIndices()
			if n == nil {
				w.put(".", parse.QuoteName(step.GetString_().Sval))
				continue
			}
			if w.put("["); n.Lidx != nil {
				w.uncast(n.Lidx).write()
			}
			if n.IsSlice {
				w.put(":")
			}
			if n.Uidx != nil {
				w.uncast(n.Uidx).write()
			}
			w.put("]")
		}
	}}
}

func (w *writer) caseExpr(n *pg.CaseExpr, t types.Type) {
	w.line(0, "CASE")
	if w.indent += caseIndent; n.Arg != nil {
		w.put(" ")
		w.uncast(n.Arg).write()
	}
	for _, arm := range n.Args {
		w.line(0, "WHEN ")
		w.uncast(arm.GetCaseWhen().Expr).write()
		w.put(" THEN ")
		w.term(arm.GetCaseWhen().Result).write()
	}
	if w.line(0, "ELSE "); n.Defresult != nil {
		w.term(n.Defresult).write()
	} else {
		t.Mod = 0
		w.constant(t, types.Null).write()
	}
	w.indent -= caseIndent
	w.line(0, "END")
}

func (w *writer) subLink(n *pg.SubLink) term {
	query := func() { w.enclose(true, func() { w.query(n.Subselect.GetSelectStmt(), labels{}) }) }
	switch n.SubLinkType {
	case pg.SubLinkType_EXPR_SUBLINK:
		return term{predicate, query}
	case pg.SubLinkType_ARRAY_SUBLINK:
		return term{predicate, func() { w.put("ARRAY"); query() }}
	}
	return term{predicate, func() {
		w.put("(")
		if n.Testexpr == nil {
			w.put("EXISTS ")
		} else {
			w.subqueryTest(n)
		}
		query()
		w.put(")")
	}}
}

func (w *writer) subqueryTest(n *pg.SubLink) {
	if row := n.Testexpr.GetRowExpr(); row != nil {
		w.enclosed("(", row.Args, ")").write()
	} else {
		w.enclose(w.pretty && w.uncast(n.Testexpr).shape != atom, w.uncast(n.Testexpr).write)
	}
	switch {
	case n.SubLinkType == pg.SubLinkType_ALL_SUBLINK:
		w.put(" ", lastWord(n.OperName), " ALL ")
	case len(n.OperName) == 0 || lastWord(n.OperName) == "=":
		w.put(" IN ")
	default:
		w.put(" ", lastWord(n.OperName), " ANY ")
	}
}
