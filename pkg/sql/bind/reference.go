package bind

// References to columns and to whole rows.

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// segmentColumn is the hidden column that every table has.
const segmentColumn = "gp_segment_id"

// missingSystemColumns are the hidden columns that only PostgreSQL has.
var missingSystemColumns = []string{"ctid", "xmin", "xmax", "cmin", "cmax", "tableoid"}

func isStar(ref *pg.ColumnRef) bool {
	return ref != nil && ref.Fields[len(ref.Fields)-1].GetAStar() != nil
}

func (s *scope) column(ref *pg.ColumnRef) (*expr.Expr, error) {
	if s.barsAggregates == inDefault {
		return nil, errorAt(ref.Location, pgerror.FeatureNotSupported, "cannot use column reference in DEFAULT expression")
	}
	name := lastWord(ref.Fields)
	if len(ref.Fields) == 1 {
		return s.unqualified(name, ref.Location)
	}
	at, r, err := s.qualifier(ref)
	if err != nil {
		return nil, err
	}
	if isStar(ref) {
		return at.wholeRow(r, ref.Location)
	}
	switch value, err := r.find(name, ref.Location); {
	case err != nil:
		return nil, err
	case value == nil:
		return nil, s.missingColumn(r.name, name, ref.Location)
	default:
		return at.refer(value, ref.Location), nil
	}
}

func (s *scope) unqualified(name string, offset int32) (*expr.Expr, error) {
	for at := s; at != nil; at = at.outer {
		if value, err := at.findColumn(name, offset); err != nil {
			return nil, err
		} else if value != nil {
			return at.refer(value, offset), nil
		}
	}
	switch at, r, err := s.findRelation("", name, offset); {
	case err != nil:
		return nil, err
	case r == nil:
		return nil, s.missingColumn("", name, offset)
	default:
		return at.wholeRow(r, offset)
	}
}

// findColumn looks in s alone, and returns nil if no column has the name.
func (s *scope) findColumn(name string, offset int32) (found *expr.Expr, err error) {
	for _, e := range s.names {
		if e.joined {
			continue
		}
		switch value, err := e.find(name, offset); {
		case err != nil:
			return nil, err
		case value == nil:
		case found != nil:
			return nil, ambiguousColumn(name, offset)
		case e.forbidden:
			return nil, s.forbiddenEntry(e, offset)
		default:
			found = value
		}
	}
	return found, nil
}

// find returns nil if no field has the name.
func (r *relation) find(name string, offset int32) (found *expr.Expr, err error) {
	for i, f := range r.fields {
		if f.name != name || found != nil && i >= r.visible {
			continue
		}
		if found != nil {
			return nil, ambiguousColumn(name, offset)
		}
		found = f.value
	}
	if found == nil && r.visible < len(r.fields) && slices.Contains(missingSystemColumns, name) {
		return nil, unsupported(offset, "system column %s", name)
	}
	return found, nil
}

func ambiguousColumn(name string, offset int32) error {
	return errorAt(offset, pgerror.AmbiguousColumn, `column reference "%s" is ambiguous`, name)
}

// qualifier returns the relation that a reference starts with, and its scope.
func (s *scope) qualifier(ref *pg.ColumnRef) (*scope, *relation, error) {
	qualified, err := RelationName(s.catalog, words(ref.Fields[:len(ref.Fields)-1]))
	if err != nil {
		return nil, nil, locate(err, ref.Location)
	}
	schema, name := qualified.Schema, qualified.Name
	at, r, err := s.findRelation(schema, name, ref.Location)
	if r == nil && err == nil {
		err = s.missingRelation(schema, name, ref.Location)
	}
	return at, r, err
}

// findRelation returns nil if no scope shows a relation by that name.
func (s *scope) findRelation(schema, name string, offset int32) (at *scope, found *relation, err error) {
	for at = s; at != nil; at = at.outer {
		for _, e := range at.names {
			switch {
			case e.name != name || schema != "" && e.schema != schema:
			case found != nil:
				return nil, nil, errorAt(offset, pgerror.AmbiguousAlias, `table reference "%s" is ambiguous`, name)
			case e.forbidden:
				return nil, nil, at.forbiddenEntry(e, offset)
			default:
				found = e.relation
			}
		}
		if found != nil {
			break
		}
	}
	return at, found, nil
}

// star returns what * or t.* stands for in a list.
func (s *scope) star(ref *pg.ColumnRef) (fields []field, err error) {
	if len(ref.Fields) > 1 {
		at, r, err := s.qualifier(ref)
		if err != nil {
			return nil, err
		}
		return at.fieldsOf(r, ref.Location), s.spend(r.visible)
	}
	if len(s.names) == 0 {
		return nil, errorAt(ref.Location, pgerror.SyntaxError, "SELECT * with no tables specified is not valid")
	}
	for _, e := range s.names {
		if !e.joined {
			fields = append(fields, s.fieldsOf(e.relation, ref.Location)...)
		}
	}
	return fields, s.spend(len(fields))
}

// fieldsOf refers to each visible field of one of the level's relations.
func (s *scope) fieldsOf(r *relation, offset int32) []field {
	return lists.Map(r.fields[:r.visible], func(f field) field { return field{f.name, s.refer(f.value, offset)} })
}

// wholeRow returns a row of one of the level's relations as a value.
func (s *scope) wholeRow(r *relation, offset int32) (*expr.Expr, error) {
	if s.barsAggregates == inGeneration {
		return nil, errorAt(offset, pgerror.InvalidObjectDefinition, "cannot use whole-row variable in column generation expression").
			WithDetail("This would cause the generated column to depend on its own value.")
	}
	if s.barsAggregates == inCheck {
		return nil, unsupported(offset, "a whole-row reference in a CHECK")
	}
	if s.barsAggregates == inIndexKey || s.barsAggregates == inIndexPredicate {
		return nil, unsupported(offset, "a whole-row reference in an index")
	}
	if err := s.spend(r.visible); err != nil {
		return nil, err
	}
	s.transcript.wholeRow(offset, r)
	row, err := s.record(s.fieldsOf(r, offset))
	if err != nil || r.nullable == nil {
		return row, locate(err, offset)
	}
	// A row that an outer join did not find is NULL, not a row of NULLs.
	if r.present == nil && r.scan != nil {
		r.present = r.fields[r.visible].value
	} else if r.present == nil {
		marker := s.vars.New(types.Bool.Type())
		*r.nullable = &logical.Compute{Input: *r.nullable, Columns: []logical.Column{marker}, Exprs: []*expr.Expr{boolean(true)}}
		r.present = marker.Expr()
	}
	return onlyIf(must(s.typer.Is(expr.IsNotNull, s.refer(r.present, offset))), row), nil
}

func (b *binder) record(fields []field) (*expr.Expr, error) {
	return b.typer.Row(fieldNames(fields), fieldValues(fields))
}
