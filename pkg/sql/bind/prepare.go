package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
)

// Prepare names a statement, which is yet to be bound.
type Prepare struct {
	Name      string
	Statement parse.Statement
	Params    []types.Type // those that are declared; never nil
}

// Execute runs a prepared statement.
type Execute struct {
	Name      string
	parsed    parse.Statement
	arguments []*pg.Node
}

// Deallocate drops one prepared statement, or all of them if Name is empty.
type Deallocate struct{ Name string }

// Discard forgets a part of a session's state, which is named as in SQL.
type Discard string

// The parts.
const (
	DiscardAll       Discard = "ALL"
	DiscardPlans     Discard = "PLANS"
	DiscardSequences Discard = "SEQUENCES"
	DiscardTemp      Discard = "TEMP"
)

var discards = map[pg.DiscardMode]Discard{
	pg.DiscardMode_DISCARD_ALL: DiscardAll, pg.DiscardMode_DISCARD_PLANS: DiscardPlans,
	pg.DiscardMode_DISCARD_SEQUENCES: DiscardSequences, pg.DiscardMode_DISCARD_TEMP: DiscardTemp,
}

// Nothing is a statement that has nothing to do.
type Nothing struct{ Tag string }

func (*Prepare) statement()    {}
func (*Execute) statement()    {}
func (*Deallocate) statement() {}
func (Discard) statement()     {}
func (*Nothing) statement()    {}

func (b *binder) prepare(n *pg.PrepareStmt) (_ *Prepare, err error) {
	p := &Prepare{Name: n.Name, Statement: b.parsed, Params: make([]types.Type, len(n.Argtypes))}
	p.Statement.Tree = n.Query
	for i, name := range n.Argtypes {
		if p.Params[i], err = b.namedType(name.GetTypeName()); err != nil {
			return nil, err
		}
		p.Params[i].Mod = 0
	}
	return p, nil
}

// Arguments returns an expression for each parameter of the prepared statement.
func (e *Execute) Arguments(params []types.Type, names *catalog.Reader, style *types.Style) ([]*expr.Expr, error) {
	if len(params) == 0 {
		return nil, nil // as in PostgreSQL, any that are given are ignored
	}
	if len(e.arguments) != len(params) {
		return nil, pgerror.New(pgerror.SyntaxError, `wrong number of parameters for prepared statement "%s"`, e.Name).
			WithDetail("Expected %d parameters but got %d.", len(params), len(e.arguments))
	}
	b := &binder{parsed: e.parsed, catalog: names, typer: expr.Typer{Style: style}}
	values := make([]*expr.Expr, len(params))
	for i, n := range e.arguments {
		given, err := b.newScope().scalar("EXECUTE parameters").expr(n)
		if err != nil {
			return nil, err
		}
		if len(b.subqueries) > 0 {
			return nil, errorAt(location(n), pgerror.FeatureNotSupported, "cannot use subquery in EXECUTE parameter")
		}
		if values[i], err = b.typer.Cast(given, params[i], expr.Assignment); pgerror.Is(err, pgerror.CannotCoerce) {
			err = pgerror.New(pgerror.DatatypeMismatch, "parameter $%d of type %s cannot be coerced to the expected type %s",
				i+1, given.Type.Kind, params[i].Kind).WithHint("You will need to rewrite or cast the expression.")
		}
		if err != nil {
			return nil, locate(err, location(n))
		}
	}
	return values, nil
}
