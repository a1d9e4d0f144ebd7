package bind

import (
	"cmp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// Explain shows the plan of a *Query or an *Execute.
type Explain struct {
	Statement                                      Statement
	Analyze, Verbose, Costs, Timing, Summary, JSON bool
}

func (*Explain) statement() {}

func (e *Explain) columns() []Column {
	if e.JSON {
		return []Column{{Name: "QUERY PLAN", Type: types.JSON.Type()}}
	}
	return []Column{{Name: "QUERY PLAN", Type: types.Text.Type()}}
}

func (b *binder) explain(n *pg.ExplainStmt) (_ *Explain, err error) {
	e := &Explain{}
	switch inner := n.Query.Node.(type) {
	case *pg.Node_SelectStmt, *pg.Node_InsertStmt, *pg.Node_UpdateStmt, *pg.Node_DeleteStmt:
		e.Statement, err = b.wholeQuery(n.Query)
	case *pg.Node_ExecuteStmt:
		e.Statement, err = b.statement(n.Query)
	case *pg.Node_DeclareCursorStmt:
		e.Statement, err = b.wholeQuery(inner.DeclareCursorStmt.Query)
	default:
		err = refuseNode(n.Query, "EXPLAIN of this kind of statement")
	}
	flags := map[string]bool{}
	for i := 0; err == nil && i < len(n.Options); i++ {
		err = e.take(n.Options[i].GetDefElem(), flags)
	}
	flag := func(name string, otherwise bool) bool {
		on, given := flags[name]
		return on || otherwise && !given
	}
	e.Analyze, e.Verbose, e.Costs = flags["analyze"], flags["verbose"], flag("costs", true)
	e.Timing, e.Summary = flag("timing", e.Analyze), flag("summary", e.Analyze)
	if err == nil && e.Timing && !e.Analyze {
		err = pgerror.New(pgerror.InvalidParameterValue, "EXPLAIN option TIMING requires ANALYZE")
	}
	return e, err
}

func (e *Explain) take(option *pg.DefElem, flags map[string]bool) (err error) {
	switch name := option.Defname; name {
	case "analyze", "verbose", "costs", "timing", "summary", "buffers": // there are no shared buffers to count
		flags[name], err = optionFlag(option)
		return err
	case "generic_plan", "memory", "serialize", "settings", "wal":
		on, err := optionFlag(option)
		return cmp.Or(err, refuse(feature{on, "EXPLAIN " + strings.ToUpper(name), option.Location}))
	case "format":
		return e.takeFormat(option)
	default:
		return errorAt(option.Location, pgerror.SyntaxError, `unrecognized EXPLAIN option "%s"`, name)
	}
}

func (e *Explain) takeFormat(option *pg.DefElem) error {
	switch format, ok := optionText(option); {
	case !ok:
		return pgerror.New(pgerror.SyntaxError, "format requires a parameter")
	case format == "text" || format == "json":
		e.JSON = format == "json"
		return nil
	case format == "xml" || format == "yaml":
		return unsupported(option.Location, "EXPLAIN in %s format", strings.ToUpper(format))
	default:
		return errorAt(option.Location, pgerror.InvalidParameterValue, `unrecognized value for EXPLAIN option "format": "%s"`, format)
	}
}
