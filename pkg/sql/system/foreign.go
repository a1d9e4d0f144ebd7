package system

import (
	"slices"
	"strings"

	"drupe/pkg/catalog"
	"drupe/pkg/table"
)

func (s *Source) foreignKeyText(t *table.Descriptor, k *table.ForeignKey) string {
	parent := s.object(k.Parent)
	if parent == nil || slices.Contains(parent.Table.Positions(k.ParentColumns), -1) { // it has just been dropped
		return ""
	}
	var text strings.Builder
	add := func(shown bool, clause string) { text.WriteString(choose(shown, clause, "")) }
	add(true, "FOREIGN KEY ("+columnList(t, k.Columns)+") REFERENCES "+s.Names.ShortName(parent).Quoted()+"("+columnList(parent.Table, k.ParentColumns)+")")
	add(k.Full, " MATCH FULL")
	add(k.OnUpdate != table.NoAction, " ON UPDATE "+k.OnUpdate.String())
	add(k.OnDelete != table.NoAction, " ON DELETE "+k.OnDelete.String())
	add(k.Cleared != nil, " ("+columnList(t, k.Cleared)+")")
	add(k.Deferrable, " DEFERRABLE")
	add(k.Deferred, " INITIALLY DEFERRED")
	add(k.NotValid, " NOT VALID")
	return text.String()
}

func (row *constraintRow) refer(k *table.ForeignKey) {
	row.ConIndID, row.ConfRelID, row.ConfKey, row.ConfDelSetCols = k.Index, k.Parent, k.ParentColumns, k.Cleared
	row.ConfUpdType, row.ConfDelType, row.ConfMatchType = byte(k.OnUpdate), byte(k.OnDelete), choose[byte](k.Full, 'f', 's')
	row.ConDeferrable, row.ConDeferred, row.ConValidated, row.ConNoInherit = k.Deferrable, k.Deferred, !k.NotValid, true
}

// hasTriggers is what PostgreSQL says of both tables of a foreign key. Its clients look
// for foreign keys only then.
func (s *Source) hasTriggers(o *catalog.Object) bool {
	return len(o.Table.ForeignKeys) > 0 || len(s.Names.References(o.OID)) > 0
}

// referenced returns a key as its foreign key shows it among the things that are used.
func (s *Source) referenced(c shownConstraint) shownConstraint {
	if c.foreign != nil {
		c.table, c.columns = s.listing.Get(c.foreign.Parent), c.foreign.ParentColumns
		c.names.tableName = s.nameOf(c.table)
	}
	return c
}

// placeInKey counts from one to the place of a foreign key's i-th column in its index.
func (s *Source) placeInKey(k *table.ForeignKey, i int) *int {
	if k == nil {
		return nil
	}
	x := s.listing.Get(k.Index)
	return new(1 + slices.Index(keyOf(x.Table, indexOf(x)), k.ParentColumns[i]))
}

type referentialConstraint struct {
	constraintName
	UniqueConstraintCatalog, UniqueConstraintSchema, UniqueConstraintName *string
	MatchOption, UpdateRule, DeleteRule                                   string
}

func (s *Source) referentialConstraints(add func(referentialConstraint)) {
	for c := range s.shownConstraints(false) {
		k := c.foreign
		if k == nil {
			continue
		}
		row := referentialConstraint{
			constraintName: c.names.constraintName, MatchOption: choose(k.Full, "FULL", "NONE"), UpdateRule: k.OnUpdate.String(), DeleteRule: k.OnDelete.String(),
		}
		if x := s.listing.Get(k.Index); indexOf(x).Constraint != table.NoConstraint {
			parent := s.referenced(c).names
			row.UniqueConstraintCatalog, row.UniqueConstraintSchema, row.UniqueConstraintName = &parent.TableCatalog, &parent.TableSchema, &x.Name
		}
		add(row)
	}
}
