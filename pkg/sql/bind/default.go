package bind

import (
	"fmt"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
)

const inDefault = "DEFAULT expressions"

// reading is a way to bind an expression.
type reading func(*binder, *pg.Node) (*expr.Expr, error)

func (b *binder) rawDefault(n *pg.Node) (*expr.Expr, error) {
	return b.newScope().scalar(inDefault).expr(n)
}

func asDefaultOf(c table.Column) reading {
	return func(b *binder, n *pg.Node) (*expr.Expr, error) {
		e, err := b.rawDefault(n)
		if err != nil {
			return nil, err
		}
		cast, err := b.assign(c, e, "default expression")
		return cast, blame(err, nowhere, []*expr.Expr{e}, []*pg.Node{n})
	}
}

// setDefault gives a column the default n, whose clause lies between two offsets.
func (e *editor) setDefault(c *table.Column, n *pg.Node, from, limit int32) error {
	if _, err := e.pin(n, asDefaultOf(*c)); err != nil || n.GetAConst().GetIsnull() {
		return err
	}
	c.Default = e.parsed.DefaultText(int(from), int(location(n)), int(limit))
	var err error
	c.Pins, err = e.pinExpression(c.Default, asDefaultOf(*c))
	return err
}

// storedDefault returns the value that a column gets when it is given none.
func (b *binder) storedDefault(c table.Column) (*expr.Expr, error) {
	if c.Default == "" {
		return null(c.Type), nil
	}
	if c.Identity != table.NoIdentity {
		return b.assign(c, expr.NextIdentity(b.regclass(c.Pins[0].OID)), "default expression")
	}
	return b.bindDefault(c, asDefaultOf(c))
}

func (b *binder) bindDefault(c table.Column, read reading) (*expr.Expr, error) {
	return b.apart(c.Pins).stored(c.Default, fmt.Sprintf(`default of column "%s"`, c.Name), read)
}

// apart returns a binder for an expression that has nothing to do with the statement.
func (b *binder) apart(pins []table.Pin) *binder {
	return &binder{catalog: b.catalog, typer: expr.Typer{Style: b.typer.Style}, pins: pins}
}

// expressionPrefix makes a statement of a stored expression. Its pins count it.
const expressionPrefix = "SELECT "

func parseExpression(text string) (*pg.Node, error) {
	statements, err := parse.Parse(expressionPrefix + text)
	if err != nil {
		return nil, err
	}
	return statements[0].Tree.GetSelectStmt().TargetList[0].GetResTarget().Val, nil
}

func (b *binder) stored(text, where string, read reading) (e *expr.Expr, err error) {
	n, err := parseExpression(text)
	if err == nil {
		e, err = read(b, n)
	}
	return e, inStored(err, where)
}

// inStored takes from an error its position, which is not in the statement's text.
func inStored(err error, where string) error {
	if err == nil {
		return nil
	}
	report := pgerror.From(err)
	report.Position, report.Where = 0, where
	return report
}

func (b *binder) pinExpression(text string, read reading) (pins []table.Pin, err error) {
	n, err := parseExpression(text)
	if err == nil {
		pins, err = b.pin(n, read)
	}
	return pins, inStored(err, "")
}

func (b *binder) pin(n *pg.Node, read reading) ([]table.Pin, error) {
	b = b.apart(nil)
	b.startPinning()
	if _, err := read(b, n); err != nil {
		return nil, err
	}
	return b.finishPinning()
}
