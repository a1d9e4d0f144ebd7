package bind

// Defaults and checks are stored as SQL text and bound at each use. PostgreSQL
// reads their literals only once, when they are defined: 'now' is frozen then,
// and a later time zone, date order or renaming changes nothing. So the stored
// text has each literal that is read as a date or time in a form that no setting
// affects, and each that names a sequence as a parameter.

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
	"drupe/pkg/types"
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
	if _, err := asDefaultOf(*c)(e.binder, n); err != nil || n.GetAConst().GetIsnull() {
		return err
	}
	respell, names, err := e.freezeLiterals(n, asDefaultOf(*c))
	if err != nil {
		return err
	}
	for _, name := range names {
		oid, err := e.sequences.Use(name.GetSval().Sval)
		if err != nil {
			return locate(err, name.Location)
		}
		c.Sequences = append(c.Sequences, oid)
		respell[int(name.Location)] = "$" + strconv.Itoa(len(c.Sequences))
	}
	c.Default = e.parsed.DefaultText(int(from), int(location(n)), int(limit), respell)
	_, err = storedDefault(*c, e.typer.Style) // never store what cannot be used
	return err
}

// freezeLiterals respells the dates and times of an expression, by their
// offsets, and returns the literals that name relations.
func (b *binder) freezeLiterals(n *pg.Node, read reading) (respell map[int]string, names []*pg.A_Const, err error) {
	// Bound as a parameter, a literal shows which type it is read as.
	var literals []*pg.A_Const
	probe := &binder{typer: expr.Typer{Style: b.typer.Style}, onString: func(literal *pg.A_Const) *expr.Expr {
		literals = append(literals, literal)
		return expr.NewParam(len(literals)-1, types.Unknown.Type())
	}}
	e, err := read(probe, n)
	if err != nil {
		return nil, nil, err
	}
	expr.Walk(e, func(node *expr.Expr) {
		if node.Type.Kind == types.Regclass && node.Op == expr.Call && node.Args[0].Op == expr.Param {
			names = append(names, literals[node.Args[0].Index])
		}
	})
	respell = map[int]string{}
	for i, t := range probe.typer.Params {
		if !slices.Contains([]types.Kind{types.Date, types.Time, types.Timetz, types.Timestamp, types.Timestamptz}, t.Kind) {
			continue
		}
		value, err := types.Parse(t, []byte(literals[i].GetSval().Sval), b.typer.Style, nil)
		if err != nil {
			return nil, nil, err
		}
		respell[int(literals[i].Location)] = "'" + string(types.Append(nil, t.Kind, value, &types.Style{Zone: time.UTC})) + "'"
	}
	return respell, names, nil
}

// storedDefault returns the value that a column gets when it is given none.
func storedDefault(c table.Column, style *types.Style) (*expr.Expr, error) {
	if c.Default == "" {
		return null(c.Type), nil
	}
	return bindDefault(c, style, asDefaultOf(c))
}

func bindDefault(c table.Column, style *types.Style, read reading) (*expr.Expr, error) {
	b := &binder{typer: expr.Typer{Style: style}, takesParams: true}
	for range c.Sequences {
		b.typer.Params = append(b.typer.Params, types.Regclass.Type())
	}
	e, err := b.stored(c.Default, fmt.Sprintf(`default of column "%s"`, c.Name), read)
	return expr.Rewrite(e, func(node *expr.Expr) *expr.Expr {
		if node.Op != expr.Param {
			return nil
		}
		return regclass(c.Sequences[node.Index])
	}), err
}

func (b *binder) stored(text, where string, read reading) (*expr.Expr, error) {
	var e *expr.Expr
	statements, err := parse.Parse("SELECT " + text)
	if err == nil {
		e, err = read(b, statements[0].Tree.GetSelectStmt().TargetList[0].GetResTarget().Val)
	}
	if err != nil {
		report := pgerror.From(err)
		report.Position, report.Where = 0, where
		return nil, report
	}
	return e, nil
}
