package bind

// A default is stored as SQL text and bound at each use. PostgreSQL reads its
// literals only once, when the table is created: 'now' is frozen then, and a
// later time zone or date order changes nothing. So the stored text has each
// literal that is read as a date or time in a form that no setting affects.

import (
	"fmt"
	"time"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

const inDefault = "DEFAULT expressions"

func (b *binder) defaultValue(c table.Column, n *pg.Node) (*expr.Expr, error) {
	e, err := b.newScope().scalar(inDefault).expr(n)
	if err != nil {
		return nil, err
	}
	cast, err := b.assign(c, e, "default expression")
	return cast, blame(err, nowhere, []*expr.Expr{e}, []*pg.Node{n})
}

// defaultText checks a DEFAULT constraint, which ends by the offset limit, and
// returns the text to store.
func (b *binder) defaultText(c table.Column, n *pg.Constraint, limit int) (string, error) {
	style := b.typer.Style
	probe := &binder{typer: expr.Typer{Style: style}}
	if _, err := probe.defaultValue(c, n.RawExpr); err != nil || n.RawExpr.GetAConst().GetIsnull() {
		return "", err
	}
	// Bound as a parameter, a literal shows which type it is read as.
	var literals []*pg.A_Const
	probe.onString = func(literal *pg.A_Const) *expr.Expr {
		literals = append(literals, literal)
		return expr.NewParam(len(literals)-1, types.Unknown.Type())
	}
	if _, err := probe.defaultValue(c, n.RawExpr); err != nil {
		return "", err
	}
	respell := map[int]string{}
	for i, t := range probe.typer.Params {
		if t.Kind != types.Date && t.Kind != types.Timestamp && t.Kind != types.Timestamptz {
			continue
		}
		value, err := types.Parse(t, []byte(literals[i].GetSval().Sval), style, nil)
		if err != nil {
			return "", err
		}
		respell[int(literals[i].Location)] = "'" + string(types.Append(nil, t.Kind, value, &types.Style{Zone: time.UTC})) + "'"
	}
	c.Default = b.parsed.DefaultText(int(n.Location), limit, respell)
	_, err := storedDefault(c, style) // never store what cannot be used
	return c.Default, err
}

// storedDefault returns the value that a column gets when it is given none.
func storedDefault(c table.Column, style *types.Style) (*expr.Expr, error) {
	if c.Default == "" {
		return null(c.Type), nil
	}
	return bindStored(c.Default, fmt.Sprintf(`default of column "%s"`, c.Name), style, func(b *binder, n *pg.Node) (*expr.Expr, error) {
		return b.defaultValue(c, n)
	})
}

func bindStored(text, where string, style *types.Style, bind func(*binder, *pg.Node) (*expr.Expr, error)) (*expr.Expr, error) {
	var e *expr.Expr
	statements, err := parse.Parse("SELECT " + text)
	if err == nil {
		e, err = bind(&binder{typer: expr.Typer{Style: style}}, statements[0].Tree.GetSelectStmt().TargetList[0].GetResTarget().Val)
	}
	if err != nil {
		report := pgerror.From(err)
		report.Position, report.Where = 0, where
		return nil, report
	}
	return e, nil
}
