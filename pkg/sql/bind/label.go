package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
)

const unnamedColumn = "?column?"

// columnName returns the name of an output that has no label.
func (b *binder) columnName(n *pg.Node) string {
	name, _ := b.suggestName(n)
	return name
}

// suggestName also says whether the name is firm. A cast or CASE gives its own
// only in place of one that is not.
func (b *binder) suggestName(node *pg.Node) (name string, firm bool) {
	orElse := func(inner *pg.Node, own string) (string, bool) {
		if name, firm := b.suggestName(inner); firm {
			return name, true
		}
		return own, false
	}
	switch n := node.GetNode().(type) {
	case *pg.Node_ColumnRef:
		if fields := n.ColumnRef.Fields; isStar(n.ColumnRef) {
			return lastWord(fields[:len(fields)-1]), true
		}
		return lastWord(n.ColumnRef.Fields), true
	case *pg.Node_AIndirection:
		for _, step := range slices.Backward(n.AIndirection.Indirection) {
			if name := step.GetString_(); name != nil {
				return name.Sval, true
			}
		}
		return b.suggestName(n.AIndirection.Arg)
	case *pg.Node_FuncCall:
		return lastWord(n.FuncCall.Funcname), true
	case *pg.Node_CoalesceExpr:
		return "coalesce", true
	case *pg.Node_AArrayExpr:
		return "array", true
	case *pg.Node_RowExpr:
		return "row", true
	case *pg.Node_GroupingFunc:
		return "grouping", true
	case *pg.Node_SubLink:
		return b.subqueryName(n.SubLink)
	case *pg.Node_MinMaxExpr:
		return enumWord(n.MinMaxExpr.Op, "IS_"), true
	case *pg.Node_SqlvalueFunction:
		return valueFunctionName(n.SqlvalueFunction), true
	case *pg.Node_CollateClause:
		return b.suggestName(n.CollateClause.Arg)
	case *pg.Node_TypeCast:
		return orElse(n.TypeCast.Arg, lastWord(n.TypeCast.TypeName.Names))
	case *pg.Node_CaseExpr:
		return orElse(n.CaseExpr.Defresult, "case")
	case *pg.Node_AExpr:
		if n.AExpr.Kind == pg.A_Expr_Kind_AEXPR_NULLIF {
			return "nullif", true
		}
	}
	return unnamedColumn, false
}

// subqueryName is for a subquery that has been bound.
func (b *binder) subqueryName(n *pg.SubLink) (name string, firm bool) {
	switch n.SubLinkType {
	case pg.SubLinkType_EXISTS_SUBLINK:
		return "exists", true
	case pg.SubLinkType_ARRAY_SUBLINK:
		return "array", true
	case pg.SubLinkType_EXPR_SUBLINK:
		return b.subqueryNames[n], true
	default:
		return unnamedColumn, false
	}
}
