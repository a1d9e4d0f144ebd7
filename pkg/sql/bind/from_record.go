package bind

// Functions in FROM that return records, and their column definition lists.

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

func fieldName(f types.Field) string { return f.Name }

// defineColumns is for a function that makes whatever columns the query asks for.
func (b *binder) defineColumns(f *tableFunction, definitions []*pg.Node, call *pg.Node) error {
	columns, err := b.definedColumns(definitions, call)
	if err != nil {
		return err
	}
	*f.set = f.set.WithColumns(columns)
	f.names, f.columns = lists.Map(columns, fieldName), b.newColumns(f.set.Columns)
	f.values = exprsOf(f.columns)
	return nil
}

// openRecord makes a column of each field of the record that a function gives.
func (b *binder) openRecord(f *tableFunction, definitions []*pg.Node, call *pg.Node) (err error) {
	record := f.values[0]
	columns := record.Type.Fields()
	if record.Type.Shape == "" || len(definitions) > 0 {
		given := columns
		if columns, err = b.definedColumns(definitions, call); err != nil {
			return err
		}
		if !slices.EqualFunc(given, columns, func(a, b types.Field) bool { return a.Type.OID() == b.Type.OID() }) {
			return pgerror.New(pgerror.DatatypeMismatch, "function return row and query-specified return row do not match")
		}
	}
	f.names, f.values = lists.Map(columns, fieldName), expr.FieldsOf(record)
	return nil
}

func (b *binder) definedColumns(definitions []*pg.Node, call *pg.Node) ([]types.Field, error) {
	if len(definitions) == 0 {
		return nil, errorAt(location(call), pgerror.SyntaxError, `a column definition list is required for functions returning "record"`)
	}
	if len(definitions) > maxColumns {
		return nil, errorAt(location(definitions[0]), pgerror.TooManyColumns, "column definition lists can have at most %d entries", maxColumns)
	}
	var names []string
	columns := make([]types.Field, len(definitions))
	for i, definition := range definitions {
		n := definition.GetColumnDef()
		t, err := b.namedType(n.TypeName)
		if err := cmp.Or(err, b.checkColumnType(table.Column{Name: n.Colname, Type: t}, n)); err != nil {
			return nil, err
		}
		if slices.Contains(names, n.Colname) {
			return nil, pgerror.New(pgerror.DuplicateColumn, `column name "%s" specified more than once`, n.Colname)
		}
		columns[i], names = types.Field{Name: n.Colname, Type: t}, append(names, n.Colname)
	}
	return columns, nil
}
