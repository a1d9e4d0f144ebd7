package bind

import (
	"cmp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
)

func (b *binder) explain(n *pg.ExplainStmt) (*Explain, error) {
	if n.Query.GetSelectStmt() == nil && n.Query.GetInsertStmt() == nil &&
		n.Query.GetUpdateStmt() == nil && n.Query.GetDeleteStmt() == nil {
		return nil, refuseNode(n.Query, "EXPLAIN of this kind of statement")
	}
	statement, err := b.statement(n.Query)
	explain := &Explain{Statement: statement}
	for i := 0; err == nil && i < len(n.Options); i++ {
		err = explain.take(n.Options[i].GetDefElem())
	}
	return explain, err
}

func (e *Explain) take(option *pg.DefElem) error {
	on, err := optionFlag(option)
	switch name := option.Defname; name {
	case "verbose":
		e.Verbose = on
		return err
	case "costs": // plans have none to show
		return err
	case "analyze", "buffers", "generic_plan", "memory", "serialize", "settings", "summary", "timing", "wal":
		return cmp.Or(err, refuse(feature{on, "EXPLAIN " + strings.ToUpper(name), option.Location}))
	case "format":
		return checkExplainFormat(option)
	default:
		return errorAt(option.Location, pgerror.SyntaxError, `unrecognized EXPLAIN option "%s"`, name)
	}
}

func checkExplainFormat(option *pg.DefElem) error {
	switch format, ok := optionText(option); {
	case !ok:
		return pgerror.New(pgerror.SyntaxError, "format requires a parameter")
	case format == "text":
		return nil
	case format == "json" || format == "xml" || format == "yaml":
		return unsupported(option.Location, "EXPLAIN in %s format", strings.ToUpper(format))
	default:
		return errorAt(option.Location, pgerror.InvalidParameterValue, `unrecognized value for EXPLAIN option "format": "%s"`, format)
	}
}
