package bind

// The tables whose columns come from a query, or from another relation.

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/lists"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// leftmostSelect is where the grammar leaves the INTO of a set operation.
func leftmostSelect(n *pg.SelectStmt) *pg.SelectStmt {
	for n.GetLarg() != nil {
		n = n.Larg
	}
	return n
}

func intoClause(n *pg.SelectStmt) *pg.IntoClause { return leftmostSelect(n).GetIntoClause() }

func withoutInto(n *pg.SelectStmt) *pg.Node {
	n = proto.Clone(n).(*pg.SelectStmt)
	leftmostSelect(n).IntoClause = nil
	return &pg.Node{Node: &pg.Node_SelectStmt{SelectStmt: n}}
}

func (b *binder) createTableAs(n *pg.CreateTableAsStmt) (*CreateTable, error) {
	into := n.Into
	name, err := b.newName(catalog.Table, into.Rel, n.IfNotExists)
	if err := cmp.Or(err, checkStorage(into.AccessMethod, into.TableSpaceName, into.Options), refuse(
		feature{n.Objtype == pg.ObjectType_OBJECT_MATVIEW, "a materialized view", nowhere},
	)); err != nil {
		return nil, err
	}
	q, err := b.wholeQuery(n.Query)
	if err != nil {
		return nil, err
	}
	if len(into.ColNames) > len(q.Columns) {
		return nil, pgerror.New(pgerror.SyntaxError, "too many column names were specified")
	}
	for i, name := range words(into.ColNames) {
		q.Columns[i].Name = name
	}
	s := &CreateTable{tagged: "CREATE TABLE AS", NewName: name, OnCommit: onCommit[into.OnCommit]}
	if n.IsSelectInto {
		s.tagged = "SELECT INTO"
	}
	if !into.SkipData {
		s.Rows = b.planned
	}
	b.planned = nil // the table is not there yet
	s.Edit = b.edit(func(e *editor) error {
		for _, c := range Numbered(q.Columns) {
			if err := cmp.Or(e.checkColumnType(c, nil), e.checkRoom(c), e.appendColumn(c)); err != nil {
				return err
			}
		}
		return nil
	})
	return s, nil
}

// The options of LIKE, as the grammar numbers them.
const (
	likeComments = 1 << iota
	_
	likeConstraints
	likeDefaults
	likeGenerated
	likeIdentity
	likeIndexes
)

// like copies a relation's columns, and what else the clause asks for. A table's
// distribution comes too, unless the statement or a key asks for another.
func (e *editor) like(n *pg.TableLikeClause) error {
	o, err := e.relation(n.Relation, lock.AccessShare, n.Relation.Location)
	if err == nil {
		err = e.catalog.Require(o, access.Select)
	}
	if err != nil {
		return err
	}
	if o.Kind == catalog.Sequence {
		return errorAt(n.Relation.Location, pgerror.WrongObjectType, `relation "%s" is invalid in LIKE clause`, o.Name).
			WithDetail("This operation is not supported for sequences.")
	}
	first := len(e.t.Columns)
	for _, c := range o.Columns() {
		if err := e.likeColumn(c, n.Options); err != nil {
			return err
		}
	}
	if o.Kind != catalog.Table {
		return nil
	}
	source := o.Table.Clone()
	if e.inherited == nil {
		for i := range source.Policy.Key {
			source.Policy.Key[i] += first
		}
		e.inherited = &source.Policy
	}
	for i, c := range source.Columns {
		if f := c.Generated; f != nil && n.Options&likeGenerated != 0 {
			e.t.Columns[first+i].Generated = &table.Formula{Text: f.Text, Pins: e.likePins(f.Pins, source, first)}
			err = cmp.Or(err, e.lockAll(0, f.Pins))
		}
	}
	if n.Options&likeConstraints != 0 {
		err = cmp.Or(err, e.likeChecks(source, first, n.Options))
	}
	if n.Options&likeIndexes != 0 {
		err = cmp.Or(err, e.likeIndexes(source, first, n.Options))
	}
	return err
}

func (e *editor) likeColumn(from table.Column, options uint32) error {
	c := table.Column{ID: e.t.LastColumnID + 1, Name: from.Name, Type: e.catalog.Current(from.Type), NotNull: from.NotNull}
	c.Comment = likeComment(from.Comment, options)
	err := cmp.Or(e.checkColumnType(c, nil), e.checkRoom(c), e.lockAll(c.Type.EnumOID(), from.Pins))
	switch {
	case err != nil:
	case from.Identity == table.NoIdentity && options&likeDefaults != 0:
		c.Default, c.Pins = from.Default, from.Pins
	case from.Identity != table.NoIdentity && options&likeIdentity != 0:
		c.Identity = from.Identity
		err = e.number(&c, catalog.Name{}, optionsOf(e.catalog.Get(from.Pins[0].OID).Sequence))
	}
	if err != nil {
		return err
	}
	return e.appendColumn(c)
}

func likeComment(comment string, options uint32) string {
	if options&likeComments == 0 {
		return ""
	}
	return comment
}

func optionsOf(d *sequence.Descriptor) sequence.Options {
	number := func(n int64) *types.Value { return new(types.IntValue(n)) }
	return sequence.Options{
		Start: number(d.Start), Increment: number(d.Increment), Min: number(d.Min), Max: number(d.Max), Cache: number(d.Cache), Cycle: &d.Cycle,
	}
}

// lockAll locks what a copied definition is going to depend on.
func (e *editor) lockAll(oid types.OID, pins []table.Pin) error {
	_, err := e.catalog.LockOID(oid, lock.AccessShare)
	for i := 0; err == nil && i < len(pins); i++ {
		_, err = e.catalog.LockOID(pins[i].OID, lock.AccessShare)
	}
	return err
}

func (e *editor) likeChecks(source *table.Descriptor, first int, options uint32) error {
	for _, c := range source.Checks {
		if e.hasConstraint(c.Name) {
			return e.duplicateConstraint(c.Name)
		}
		c.OID, c.Comment, c.Pins = 0, likeComment(c.Comment, options), e.likePins(c.Pins, source, first)
		if err := e.lockAll(0, c.Pins); err != nil {
			return err
		}
		e.t.Checks = append(e.t.Checks, c)
	}
	return nil
}

// likePins turns the pins of an expression over a table's columns to their copies.
func (e *editor) likePins(pins []table.Pin, source *table.Descriptor, first int) []table.Pin {
	pins = slices.Clone(pins)
	pins[0].Columns = lists.Map(pins[0].Columns, func(column table.PinnedColumn) table.PinnedColumn {
		column.ID = e.t.Columns[first+source.Position(column.ID)].ID
		return column
	})
	return pins
}

func (e *editor) likeIndexes(source *table.Descriptor, first int, options uint32) error {
	for _, x := range source.Indexes {
		if isPrimary(x) && slices.ContainsFunc(e.t.Indexes, isPrimary) {
			return pgerror.New(pgerror.InvalidTableDefinition, `multiple primary keys for table "%s" are not allowed`, e.t.Name)
		}
		x.Key = slices.Clone(x.Key)
		for i := range x.Key {
			if x.Key[i].Formula == nil {
				x.Key[i].Column += first
			}
		}
		x.ChangeFormulas(func(f *table.Formula) { f.Pins = e.likePins(f.Pins, source, first) })
		x.OID, x.Name, x.Storage, x.Global = 0, "", 0, nil
		x.Comment, x.ConstraintComment = likeComment(x.Comment, options), ""
		e.t.Indexes = append(e.t.Indexes, x)
	}
	return nil
}
