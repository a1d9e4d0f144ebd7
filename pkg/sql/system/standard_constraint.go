package system

// The constraints in information_schema, where NOT NULL counts as a CHECK.

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"drupe/pkg/catalog"
	"drupe/pkg/table"
)

type constraintName struct{ ConstraintCatalog, ConstraintSchema, ConstraintName string }

type constraintTable struct {
	constraintName
	tableName
}

// shownConstraint is a constraint, or else the NOT NULL of a column.
type shownConstraint struct {
	constraint
	names   constraintTable
	table   *catalog.Object
	notNull *table.Column
}

func (s *Source) shownConstraints(withNotNull bool) iter.Seq[shownConstraint] {
	var list []shownConstraint
	for o := range s.shown(catalog.Table) {
		t := s.nameOf(o)
		add := func(c constraint, notNull *table.Column) {
			list = append(list, shownConstraint{c, constraintTable{constraintName{t.TableCatalog, t.TableSchema, c.name}, t}, o, notNull})
		}
		for _, c := range constraintsOf(o.Table) {
			add(c, nil)
		}
		for _, c := range o.Table.Columns {
			if c.NotNull && withNotNull {
				add(constraint{name: fmt.Sprintf("%d_%d_%d_not_null", o.Parent, o.OID, c.ID), letter: 'c'}, &c)
			}
		}
	}
	return slices.Values(list)
}

type standardConstraint struct {
	constraintTable
	ConstraintType                  string
	NullsDistinct                   *bool
	IsDeferrable, InitiallyDeferred bool
}

func (s *Source) standardConstraints(add func(standardConstraint)) {
	for c := range s.shownConstraints(true) {
		add(standardConstraint{c.names, constraintTypes[c.letter], orNull(c.letter == 'u'), c.foreign != nil && c.foreign.Deferrable, c.foreign != nil && c.foreign.Deferred})
	}
}

type standardCheck struct {
	constraintName
	CheckClause *string
}

func (s *Source) standardChecks(add func(standardCheck)) {
	for c := range s.shownConstraints(true) {
		if c.notNull != nil {
			add(standardCheck{c.names.constraintName, new(c.notNull.Name + " IS NOT NULL")})
		} else if c.check != nil {
			text, err := s.constraintText(c.oid, false)
			add(standardCheck{c.names.constraintName, s.text(strings.TrimPrefix(text, "CHECK "), err)})
		}
	}
}

func (s *Source) constraintTables(add func(constraintTable)) {
	for c := range s.shownConstraints(false) {
		if c.check == nil {
			add(s.referenced(c).names)
		}
	}
}

type constraintColumn struct {
	constraintTable
	ColumnName string
}

func (c shownConstraint) column(i int) constraintColumn {
	t := c.table.Table
	return constraintColumn{c.names, t.Columns[t.Position(c.columns[i])].Name}
}

func (s *Source) constraintColumns(add func(constraintColumn)) {
	for c := range s.shownConstraints(false) {
		for i := range c.columns {
			add(s.referenced(c).column(i))
		}
	}
}

type keyColumn struct {
	constraintColumn
	OrdinalPosition            int
	PositionInUniqueConstraint *int
}

func (s *Source) keyColumns(add func(keyColumn)) {
	for c := range s.shownConstraints(false) {
		for i := 0; c.check == nil && i < len(c.columns); i++ {
			add(keyColumn{c.column(i), i + 1, s.placeInKey(c.foreign, i)})
		}
	}
}
