package system

// pg_depend, from which pg_dump takes the order of its output, and the comments.

import (
	"cmp"
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

func catalogOID(name string) types.OID { return relationNamed(name).OID }

var (
	inDatabases, inSchemas, inClasses  = catalogOID("pg_database"), catalogOID("pg_namespace"), catalogOID("pg_class")
	inTypes, inConstraints, inDefaults = catalogOID("pg_type"), catalogOID("pg_constraint"), catalogOID("pg_attrdef")
	inRules                            = catalogOID("pg_rewrite")
)

const inRoles types.OID = 1260 // pg_authid

// address is a row of one of those catalogs, or a column of a relation.
type address struct {
	catalog, oid types.OID
	column       heap.ColumnID
}

func addressOf(o *catalog.Object) address {
	switch o.Kind {
	case catalog.Database:
		return address{inDatabases, o.OID, 0}
	case catalog.Role:
		return address{inRoles, o.OID, 0}
	case catalog.Schema:
		return address{inSchemas, o.OID, 0}
	case catalog.Type:
		return address{inTypes, o.OID, 0}
	default:
		return address{inClasses, o.OID, 0}
	}
}

type dependency struct {
	ClassID, ObjID       types.OID
	ObjSubID             heap.ColumnID
	RefClassID, RefObjID types.OID
	RefObjSubID          heap.ColumnID
	DepType              byte
}

// The kinds of dependency: the dependent is dropped only by CASCADE, is dropped
// silently, or is a part of the other.
const normal, automatic, internal = 'n', 'a', 'i'

func (s *Source) dependencies(add func(dependency)) {
	seen := map[dependency]bool{}
	link := func(from, to address, kind byte) {
		if d := (dependency{from.catalog, from.oid, from.column, to.catalog, to.oid, to.column, kind}); !seen[d] {
			seen[d] = true
			add(d)
		}
	}
	for o := range s.objects(catalog.Table, catalog.Sequence, catalog.View, catalog.Type) {
		if catalog.IsSystemSchema(o.Parent) {
			continue
		}
		switch self := addressOf(o); o.Kind {
		case catalog.Type:
			link(address{inTypes, s.Names.Enum(o, types.Enum.Array()).OID(), 0}, self, internal)
		case catalog.View:
			link(address{inRules, o.OID, 0}, self, internal)
			link(address{inTypes, o.OID, 0}, self, internal)
		case catalog.Table:
			link(address{inTypes, o.OID, 0}, self, internal)
			linkParts(o.Table, link)
		}
		for _, d := range o.Dependencies() {
			isIdentity := d.Dependent.Default && !hasDefault(o.Table.Columns[o.Table.Position(d.Dependent.Column)])
			if on := s.listing.Get(d.On.OID); on != nil && on.Kind != catalog.Role && !isIdentity {
				link(dependent(o, on, d), needed(o, on, d), dependencyKind(o, d))
			}
		}
	}
}

// linkParts ties a table's defaults, constraints and indexes to its columns.
func linkParts(t *table.Descriptor, link func(from, to address, kind byte)) {
	toColumns := func(from address, columns ...heap.ColumnID) {
		if len(columns) == 0 {
			columns = []heap.ColumnID{0}
		}
		for _, id := range columns {
			link(from, address{inClasses, t.OID, id}, automatic)
		}
	}
	for _, c := range t.Columns {
		if hasDefault(c) {
			toColumns(address{inDefaults, c.DefaultOID, 0}, c.ID)
		}
	}
	for _, c := range constraintsOf(t) {
		toColumns(address{inConstraints, c.oid, 0}, c.columns...)
	}
	for _, x := range t.Indexes {
		if self := (address{inClasses, x.OID, 0}); x.Constraint == table.NoConstraint {
			toColumns(self, idsAt(t, t.ColumnsUnder(&x))...)
		} else {
			link(self, address{inConstraints, x.OID, 0}, internal)
		}
	}
}

func dependent(o, on *catalog.Object, d catalog.Dependency) address {
	switch a := d.Dependent; {
	case o.Kind == catalog.View && on.Kind != catalog.Schema:
		return address{inRules, o.OID, 0}
	case a.Default:
		return address{inDefaults, o.Table.Columns[o.Table.Position(a.Column)].DefaultOID, 0}
	case a.Constraint != "":
		all := constraintsOf(o.Table)
		return address{inConstraints, all[slices.IndexFunc(all, func(c constraint) bool { return c.name == a.Constraint })].oid, 0}
	default:
		return address{addressOf(o).catalog, o.OID, a.Column}
	}
}

func needed(o, on *catalog.Object, d catalog.Dependency) address {
	if on.Kind == catalog.Index && o.Kind == catalog.View {
		return address{inConstraints, on.OID, 0}
	}
	return address{addressOf(on).catalog, on.OID, d.On.Column}
}

func dependencyKind(o *catalog.Object, d catalog.Dependency) byte {
	switch {
	case !d.Automatic:
		return normal
	case o.Kind == catalog.Sequence && o.Sequence.Owner.Identity:
		return internal
	default:
		return automatic
	}
}

// eachComment visits those of an object and its parts. They may be empty.
func eachComment(o *catalog.Object, visit func(address, string)) {
	visit(addressOf(o), o.Comment)
	for _, c := range o.Columns() {
		visit(address{inClasses, o.OID, c.ID}, c.Comment)
	}
	if o.Kind == catalog.Table {
		for _, c := range constraintsOf(o.Table) {
			visit(address{inConstraints, c.oid, 0}, c.comment)
		}
	}
}

type sharedDescription struct {
	ObjOID, ClassOID types.OID
	Description      string
}

type description struct {
	sharedDescription
	ObjSubID heap.ColumnID
}

func (s *Source) descriptions(add func(description)) {
	for o := range s.objects(append([]catalog.Kind{catalog.Schema, catalog.Type}, relationKinds...)...) {
		eachComment(o, func(a address, text string) {
			if text != "" {
				add(description{sharedDescription{a.oid, a.catalog, text}, a.column})
			}
		})
	}
}

func (s *Source) sharedDescriptions(add func(sharedDescription)) {
	for o := range s.objects(catalog.Database, catalog.Role) {
		if o.Comment != "" {
			add(sharedDescription{o.OID, addressOf(o).catalog, o.Comment})
		}
	}
}

// Comment implements expr.Catalog. Any catalog will do if its name is empty.
func (s *Source) Comment(catalogName string, oid types.OID, column int) (comment string) {
	o, in := s.object(oid), s.Names.In(catalog.Relations, catalog.SystemSchema, catalogName)
	if catalogName == "pg_constraint" {
		o = s.constrained(oid)
	}
	if o == nil || in == nil && catalogName != "" {
		return ""
	}
	eachComment(o, func(a address, text string) {
		if a.oid == oid && int(a.column) == column && (in == nil || a.catalog == in.OID) {
			comment = cmp.Or(comment, text)
		}
	})
	return comment
}
