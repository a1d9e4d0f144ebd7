package bind

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/lists"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/table"
)

// addForeignKeys follows all else in an edit, which may make the keys that they refer to.
func (e *editor) addForeignKeys() error {
	for _, c := range e.references {
		if err := e.addForeignKey(c); err != nil {
			return err
		}
	}
	return nil
}

func (e *editor) addForeignKey(c constraint) (err error) {
	k := table.ForeignKey{
		Name: c.Conname, Full: c.FkMatchtype == "f", OnUpdate: table.Action(c.FkUpdAction[0]), OnDelete: table.Action(c.FkDelAction[0]),
		Deferrable: c.Deferrable || c.deferrable, Deferred: c.Initdeferred || c.deferred,
		NotValid: c.SkipValidation && e.catalog.Get(e.t.OID) != nil,
	}
	names := words(c.FkAttrs)
	if c.column != "" {
		names = []string{c.column}
	}
	if k.Name != "" && e.hasConstraint(k.Name) {
		return e.duplicateConstraint(k.Name)
	}
	for attempt := 0; k.Name == "" || e.hasConstraint(k.Name); attempt++ {
		k.Name = MakeName(e.t.Name, strings.Join(names, "_"), "fkey", attempt)
	}
	parent, err := e.lockParent(c.Pktable)
	if err != nil {
		return err
	}
	if k.Columns, err = foreignColumns(e.t, names); err != nil {
		return err
	}
	if k.Cleared, err = foreignColumns(e.t, words(c.FkDelSetCols)); err != nil {
		return err
	}
	for _, id := range k.Cleared {
		if !slices.Contains(k.Columns, id) {
			return pgerror.New(pgerror.InvalidColumnReference,
				`column "%s" referenced in ON DELETE SET action must be part of foreign key`, e.t.Columns[e.t.Position(id)].Name)
		}
	}
	if k.ParentColumns, err = referencedKey(parent, words(c.PkAttrs)); err != nil {
		return err
	}
	if len(k.Columns) != len(k.ParentColumns) {
		return pgerror.New(pgerror.InvalidForeignKey, "number of referencing and referenced columns for foreign key disagree")
	}
	if err := checkGeneratedActions(e.t, &k); err != nil {
		return err
	}
	k.Parent = parent.OID
	e.t.ForeignKeys = append(e.t.ForeignKeys, k)
	_, err = e.link(&k, e.t, parent)
	return err
}

// lockParent keeps the parent's writers out until they can know of the new key.
func (e *editor) lockParent(r *pg.RangeVar) (*table.Descriptor, error) {
	name, err := e.nameOf(r)
	if err != nil || e.namesItself(name) {
		return e.t, err
	}
	o, err := e.catalog.LockIf(catalog.Relations, name, lock.ShareRowExclusive, func(o *catalog.Object) error {
		if o.Kind != catalog.Table {
			return pgerror.New(pgerror.WrongObjectType, `referenced relation "%s" is not a table`, o.Name)
		}
		return e.catalog.Require(o, access.References)
	})
	switch temporary := e.schema == catalog.TempSchemaAlias; {
	case err != nil:
		return nil, err
	case o == nil:
		return nil, name.Undefined()
	case temporary && !e.catalog.IsTemporary(o):
		return nil, pgerror.New(pgerror.InvalidTableDefinition, "constraints on temporary tables may reference only temporary tables")
	case e.t.Unlogged && e.catalog.IsTemporary(o):
		return nil, pgerror.New(pgerror.InvalidTableDefinition, "constraints on unlogged tables may reference only permanent or unlogged tables")
	case !temporary && (e.catalog.IsTemporary(o) || o.Table.Unlogged && !e.t.Unlogged):
		return nil, pgerror.New(pgerror.InvalidTableDefinition, "constraints on permanent tables may reference only permanent tables")
	}
	return e.catalog.Table(o), nil
}

// namesItself reports whether a name means the table in hand, which may be too new for the catalog.
func (e *editor) namesItself(name catalog.Name) bool {
	schemas := e.catalog.Schemas(true)
	if name.Schema != "" {
		schemas = []*catalog.Object{e.catalog.Schema(name.Schema)}
	}
	for _, schema := range schemas {
		if schema == nil || name.Name != e.t.Name {
			break
		}
		if own := schema.OID == e.catalog.Schema(e.schema).OID; own || e.catalog.In(catalog.Relations, schema.OID, name.Name) != nil {
			return own
		}
	}
	return false
}

func foreignColumns(t *table.Descriptor, names []string) (ids []heap.ColumnID, err error) {
	for _, name := range names {
		switch i := columnIndex(t, name); {
		case i < 0 && checkColumnName(name) != nil:
			return nil, pgerror.New(pgerror.FeatureNotSupported, "system columns cannot be used in foreign keys")
		case i < 0:
			return nil, pgerror.New(pgerror.UndefinedColumn, `column "%s" referenced in foreign key constraint does not exist`, name)
		default:
			ids = append(ids, t.Columns[i].ID)
		}
	}
	return ids, nil
}

// referencedKey returns the columns with some names, or without any, the primary key.
func referencedKey(t *table.Descriptor, names []string) ([]heap.ColumnID, error) {
	if len(names) == 0 {
		primary := slices.IndexFunc(t.Indexes, isPrimary)
		if primary < 0 {
			return nil, pgerror.New(pgerror.UndefinedObject, `there is no primary key for referenced table "%s"`, t.Name)
		}
		return lists.Map(t.Indexes[primary].Key, func(k table.IndexColumn) heap.ColumnID { return t.Columns[k.Column].ID }), nil
	}
	switch ids, err := foreignColumns(t, names); {
	case err != nil:
		return nil, err
	case len(asSet(t.Positions(ids))) < len(ids):
		return nil, pgerror.New(pgerror.InvalidForeignKey, "foreign key referenced-columns list must not contain duplicates")
	case t.KeyOn(ids) < 0:
		return nil, pgerror.New(pgerror.InvalidForeignKey, `there is no unique constraint matching given keys for referenced table "%s"`, t.Name)
	default:
		return ids, nil
	}
}

// timings are the clauses that the grammar leaves as constraints of their own in a column's definition.
var timings = map[pg.ConstrType]string{
	pg.ConstrType_CONSTR_ATTR_DEFERRABLE: "DEFERRABLE", pg.ConstrType_CONSTR_ATTR_NOT_DEFERRABLE: "NOT DEFERRABLE",
	pg.ConstrType_CONSTR_ATTR_DEFERRED: "INITIALLY DEFERRED", pg.ConstrType_CONSTR_ATTR_IMMEDIATE: "INITIALLY IMMEDIATE",
}

// timed returns a column's constraint with the timings at the start of what follows it.
func timed(k *pg.Constraint, column string, following []*pg.Node) (constraint, error) {
	c := constraint{Constraint: k, column: column}
	var deferrability, initially pg.ConstrType
	for _, item := range following {
		clause := item.GetConstraint()
		if timings[clause.Contype] == "" {
			break
		}
		said, what := &deferrability, "DEFERRABLE/NOT DEFERRABLE"
		if strings.HasPrefix(timings[clause.Contype], "INITIALLY") {
			said, what = &initially, "INITIALLY IMMEDIATE/DEFERRED"
		}
		if *said != 0 {
			return c, errorAt(clause.Location, pgerror.SyntaxError, "multiple %s clauses not allowed", what)
		}
		*said = clause.Contype
		c.deferred = initially == pg.ConstrType_CONSTR_ATTR_DEFERRED
		if c.deferred && deferrability == pg.ConstrType_CONSTR_ATTR_NOT_DEFERRABLE {
			return c, errorAt(clause.Location, pgerror.SyntaxError, "constraint declared INITIALLY DEFERRED must be DEFERRABLE")
		}
		c.deferrable = c.deferred || deferrability == pg.ConstrType_CONSTR_ATTR_DEFERRABLE
	}
	return c, nil
}

// checkTiming refuses a timing that follows no key among the constraints before it.
func checkTiming(clause *pg.Constraint, before []*pg.Node) error {
	for _, item := range slices.Backward(before) {
		kind := item.GetConstraint().Contype
		if kind == pg.ConstrType_CONSTR_FOREIGN || kind == pg.ConstrType_CONSTR_PRIMARY || kind == pg.ConstrType_CONSTR_UNIQUE {
			return nil
		} else if timings[kind] == "" {
			break
		}
	}
	return errorAt(clause.Location, pgerror.SyntaxError, "misplaced %s clause", timings[clause.Contype])
}

func (e *editor) alterConstraint(n *pg.AlterTableCmd) error {
	c := n.Def.GetConstraint()
	switch k := e.t.ForeignKey(c.Conname); {
	case k != nil:
		k.Deferrable, k.Deferred = c.Deferrable, c.Initdeferred
		return nil
	case e.hasConstraint(c.Conname):
		return pgerror.New(pgerror.WrongObjectType, `constraint "%s" of relation "%s" is not a foreign key constraint`, c.Conname, e.t.Name)
	}
	return e.missingConstraint(c.Conname)
}

// SetConstraints is SET CONSTRAINTS.
type SetConstraints struct {
	Names    []catalog.Name // nil for ALL
	Deferred bool
}

func (*SetConstraints) statement() {}

func (b *binder) setConstraints(n *pg.ConstraintsSetStmt) (s *SetConstraints, err error) {
	s = &SetConstraints{Deferred: n.Deferred}
	for _, item := range n.Constraints {
		name, failed := b.nameOf(item.GetRangeVar())
		s.Names, err = append(s.Names, name), cmp.Or(err, failed)
	}
	return s, err
}
