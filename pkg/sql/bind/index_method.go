package bind

// Access methods other than btree. No result depends on one, so a B-tree stands in for
// hash and brin, and gin is hollow. What PostgreSQL refuses is refused here too.

import (
	"cmp"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// indexMethods says which kinds each method has a default operator class for.
var indexMethods = map[string]func(types.Type) bool{
	"hash": func(t types.Type) bool { return t.HasOrder() },
	"brin": func(t types.Type) bool {
		return t.HasOrder() && !t.Kind.IsArray() && t.Kind != types.Bool && t.Kind != types.JSONB && t.Kind != types.Enum
	},
	"gin":  func(t types.Type) bool { return t.Kind.IsArray() || t.Kind == types.JSONB },
	"gist": func(types.Type) bool { return false },
}

func checkIndexMethod(n *pg.IndexStmt) error {
	lacks := func(what string) error {
		return pgerror.New(pgerror.FeatureNotSupported, `access method "%s" does not support %s`, n.AccessMethod, what)
	}
	switch method := n.AccessMethod; {
	case method == "btree":
		return nil
	case method == "spgist" || method == "bitmap":
		return pgerror.Unsupported("an index USING %s", method)
	case indexMethods[method] == nil:
		return undefinedMethod(method)
	case n.Unique:
		return lacks("unique indexes")
	case len(n.IndexIncludingParams) > 0 && method != "gist":
		return lacks("included columns")
	case len(n.IndexParams) > 1 && method == "hash":
		return lacks("multicolumn indexes")
	}
	for _, item := range n.IndexParams {
		switch k := item.GetIndexElem(); {
		case k.Ordering != pg.SortByDir_SORTBY_DEFAULT:
			return lacks("ASC/DESC options")
		case k.NullsOrdering != pg.SortByNulls_SORTBY_NULLS_DEFAULT:
			return lacks("NULLS FIRST/LAST options")
		}
	}
	return nil
}

func (e *editor) setMethod(x *table.Index, method string) {
	if method != "btree" {
		x.Method = method
	}
	if x.IsHollow() {
		x.Where = cmp.Or(x.Where, &table.Formula{Pins: []table.Pin{{Offset: tableOffset}}})
		e.notify(pgerror.New(pgerror.SuccessfulCompletion, "an index USING %s is recorded but not built: no query will use it", method))
	}
}

func checkOperatorClass(t types.Type, method string) error {
	if method == "" && t.HasOrder() || method != "" && indexMethods[method](t) {
		return nil
	}
	return pgerror.New(pgerror.UndefinedObject, `data type %s has no default operator class for access method "%s"`, t.Kind, cmp.Or(method, "btree")).
		WithHint("You must specify an operator class for the index or define a default operator class for the data type.")
}
