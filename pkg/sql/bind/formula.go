package bind

// The expressions and predicates of indexes.

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

const inIndexKey, inIndexPredicate = "index expressions", "index predicates"

// asFormulaOf takes one of those two clauses.
func asFormulaOf(t *table.Descriptor, schema, clause string) reading {
	return func(b *binder, n *pg.Node) (e *expr.Expr, err error) {
		r := tableRelation(t)
		r.schema = schema
		b.transcript.columns(r, t.Columns)
		b.pinColumns(r, 0, t.Columns, tableOffset)
		if s := b.newScope(r).scalar(clause); clause == inIndexPredicate {
			e, err = s.condition("WHERE", n)
		} else if e, err = s.expr(n); err == nil && e.Type.Kind == types.Unknown {
			e, err = b.typer.Cast(e, types.Text.Type(), expr.Implicit)
		}
		switch {
		case err != nil:
			return nil, err
		case slices.Contains(columnsIn(e), len(t.Columns)):
			return nil, pgerror.Unsupported("index creation on system columns")
		case expr.VolatilityOf(e) != expr.Immutable || expr.NeedsSession(e):
			return nil, pgerror.New(pgerror.InvalidObjectDefinition, "functions in %s must be marked IMMUTABLE", strings.TrimSuffix(clause, "s"))
		}
		return e, nil
	}
}

func (e *editor) newFormula(n *pg.Node, clause string) (f *table.Formula, err error) {
	read := asFormulaOf(e.t, e.schema, clause)
	if _, err := read(e.binder, n); err != nil {
		return nil, err
	}
	f = &table.Formula{Label: e.columnName(n)}
	if f.Label == unnamedColumn {
		f.Label = "expr"
	}
	if f.Text, err = expressionText(n); err != nil {
		return nil, err
	}
	if f.Pins, err = e.pinExpression(f.Text, read); err != nil {
		return nil, err
	}
	f.Pins[0].Columns = slices.DeleteFunc(f.Pins[0].Columns, func(c table.PinnedColumn) bool { return !c.Used })
	for _, pin := range f.Pins[1:] {
		// The index goes with its columns, and so with their types.
		ofType := func(c table.PinnedColumn) bool { return e.t.Columns[e.t.Position(c.ID)].Type.EnumOID() == pin.OID }
		if pin.OID != 0 && !slices.ContainsFunc(f.Pins[0].Columns, ofType) {
			return nil, unsupported(location(n), "an index that names a relation, or a type that none of its columns has,")
		}
	}
	return f, e.settleFormula(f, clause)
}

func expressionText(n *pg.Node) (string, error) {
	query, err := pg.Parse(expressionPrefix + "NULL")
	if err != nil {
		return "", err
	}
	query.Stmts[0].Stmt.GetSelectStmt().TargetList[0].GetResTarget().Val = n
	text, err := pg.Deparse(query)
	return strings.TrimPrefix(text, expressionPrefix), err
}

// settleFormulas binds each formula to the table as it has become. An index whose
// formulas may now give other values loses its storage.
func (e *editor) settleFormulas() (err error) {
	for i := range e.t.Indexes {
		x := &e.t.Indexes[i]
		x.ChangeFormulas(func(f *table.Formula) { err = cmp.Or(err, e.settleFormula(f, clauseOf(x, f))) })
		if err != nil {
			return err
		}
		if x.IsHollow() {
			x.Where.Type = types.Bool.Type()
			x.Where.Code = expr.Store(expr.NewConst(x.Where.Type, types.BoolValue(false)))
		}
		under := e.t.ColumnsUnder(x)
		if !x.IsPlain() && slices.ContainsFunc(e.retyped, func(c table.Column) bool { return slices.Contains(under, e.t.Position(c.ID)) }) {
			x.Storage, x.Global = 0, nil
		}
	}
	return nil
}

func clauseOf(x *table.Index, f *table.Formula) string {
	if f == x.Where {
		return inIndexPredicate
	}
	return inIndexKey
}

func (e *editor) settleFormula(f *table.Formula, clause string) error {
	if f.Text == "" { // see IsHollow
		return nil
	}
	bound, err := e.apart(f.Pins).stored(f.Text, "", asFormulaOf(e.t, "", clause))
	if err != nil {
		return err
	}
	f.Type, f.Code = bound.Type, expr.Store(expr.Fold(bound))
	f.Shown, err = Printer{Names: e.catalog, Style: e.typer.Style, Pretty: true}.KeyPart(e.t, table.IndexColumn{Formula: f})
	return err
}

// Formula returns a part of the key of one of a table's indexes, or its predicate.
func (p Printer) Formula(t *table.Descriptor, f *table.Formula) (string, error) {
	return p.expression(f.Text, f.Pins, asFormulaOf(t, "", inIndexKey))
}

// KeyPart returns one as CREATE INDEX has it: in parentheses, unless it is a column or a call.
func (p Printer) KeyPart(t *table.Descriptor, k table.IndexColumn) (string, error) {
	if k.Formula == nil {
		return parse.QuoteName(t.Columns[k.Column].Name), nil
	}
	text, err := p.Formula(t, k.Formula)
	n, _ := parseExpression(k.Formula.Text)
	if n.GetFuncCall() == nil && n.GetCoalesceExpr() == nil && n.GetMinMaxExpr() == nil && n.GetAExpr().GetKind() != pg.A_Expr_Kind_AEXPR_NULLIF {
		text = "(" + text + ")"
	}
	return text, err
}
