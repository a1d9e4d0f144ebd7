package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

const maxIndexColumns = 32

func (b *binder) createIndex(n *pg.IndexStmt) (*CreateIndex, error) {
	if err := cmp.Or(refuse(
		feature{n.NullsNotDistinct, "NULLS NOT DISTINCT", nowhere},
	), checkIndexMethod(n), checkIndexStorage(n.TableSpace, n.Options, len(n.IndexParams))); err != nil {
		return nil, err
	}
	edit := b.edit(func(e *editor) (err error) {
		x := table.Index{Name: n.Idxname, Unique: n.Unique}
		if n.WhereClause != nil {
			if x.Where, err = e.newFormula(n.WhereClause, inIndexPredicate); err != nil {
				return err
			}
		}
		for _, item := range n.IndexParams {
			k, err := e.indexColumn(item.GetIndexElem(), n.AccessMethod)
			if err != nil {
				return err
			}
			x.Key = append(x.Key, k)
		}
		for _, item := range n.IndexIncludingParams {
			if err := e.checkIncluded(item.GetIndexElem().Name); err != nil {
				return err
			}
		}
		e.setMethod(&x, n.AccessMethod)
		e.t.Indexes = append(e.t.Indexes, x)
		return nil
	})
	if n.Concurrent {
		b.notify(pgerror.New(pgerror.SuccessfulCompletion, "CONCURRENTLY has no effect: writers wait while the index is built"))
	}
	name, err := b.nameOf(n.Relation)
	return &CreateIndex{"CREATE INDEX", n.Idxname, name, n.IfNotExists, edit}, err
}

// checkIncluded checks a column of INCLUDE, which is not kept: no result depends on it.
func (e *editor) checkIncluded(name string) error {
	switch {
	case name == "":
		return pgerror.New(pgerror.FeatureNotSupported, "expressions are not supported in included columns")
	case columnIndex(e.t, name) < 0:
		return pgerror.New(pgerror.UndefinedColumn, `column "%s" does not exist`, name)
	}
	return nil
}

// patternClasses order text bytewise, as every index here does.
var patternClasses = map[string][]types.Kind{
	"text_pattern_ops": {types.Text, types.Varchar}, "varchar_pattern_ops": {types.Text, types.Varchar},
	"bpchar_pattern_ops": {types.Bpchar},
}

func (e *editor) indexColumn(n *pg.IndexElem, method string) (k table.IndexColumn, err error) {
	k = table.IndexColumn{Column: columnIndex(e.t, n.Name), Descending: n.Ordering == pg.SortByDir_SORTBY_DESC}
	k.NullsFirst = n.NullsOrdering == pg.SortByNulls_SORTBY_NULLS_FIRST ||
		n.NullsOrdering == pg.SortByNulls_SORTBY_NULLS_DEFAULT && k.Descending
	switch {
	case n.Expr != nil:
		if k.Column, k.Formula, err = e.indexExpression(n.Expr); err != nil {
			return k, err
		}
	case k.Column < 0 && checkColumnName(n.Name) != nil:
		return k, pgerror.Unsupported("index creation on system columns")
	case k.Column < 0:
		return k, pgerror.New(pgerror.UndefinedColumn, `column "%s" does not exist`, n.Name)
	}
	switch kind := e.t.KeyColumn(k).Type.Kind; {
	case method == "gin" && kind == types.JSONB && len(n.Opclass) > 0 && lastWord(n.Opclass) == "jsonb_path_ops":
		k.Class = lastWord(n.Opclass)
	case len(n.Opclass) > 0 && (n.Opclassopts != nil || !slices.Contains(patternClasses[lastWord(n.Opclass)], kind)):
		return k, pgerror.Unsupported(`operator class "%s"`, lastWord(n.Opclass))
	case len(n.Collation) > 0:
		return k, e.checkCollation(&pg.CollateClause{Collname: n.Collation, Location: nowhere}, kind)
	}
	return k, nil
}

// checkIndexable refuses an index on a column whose values have no order.
func checkIndexable(t *table.Descriptor) error {
	for _, x := range t.Indexes {
		for i, k := range x.Key {
			if column := t.KeyColumn(k).Type; column.Kind.Element() == types.Record || column.Kind == types.Void {
				return pgerror.New(pgerror.InvalidTableDefinition, `column "%s" has pseudo-type %s`, t.KeyLabels(&x)[i], column.Kind)
			} else if err := checkOperatorClass(column, x.Method); err != nil {
				return err
			}
		}
	}
	return nil
}

// indexExpression returns no formula for a column in parentheses.
func (e *editor) indexExpression(n *pg.Node) (column int, f *table.Formula, err error) {
	if f, err = e.newFormula(n, inIndexKey); err != nil {
		return 0, nil, err
	}
	if value := expr.Load(f.Code); isColumn(value) {
		return value.Index, nil, nil
	}
	return table.Computed, f, nil
}

func checkIndexStorage(tablespace string, options []*pg.Node, columns int) error {
	if columns > maxIndexColumns {
		return pgerror.New(pgerror.TooManyColumns, "cannot use more than %d columns in an index", maxIndexColumns)
	}
	return cmp.Or(checkTablespace(tablespace), checkHints(options, isIndexHint))
}
