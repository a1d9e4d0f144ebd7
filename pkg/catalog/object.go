package catalog

import (
	"slices"

	"drupe/pkg/access"
	"drupe/pkg/heap"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Object is anything that the catalog knows. Nobody changes one after sharing it,
// so one that has changed in any way has a new address.
type Object struct {
	Kind Kind
	OID  types.OID
	// Parent is the schema of a relation or a type, and the database of a schema.
	Parent types.OID
	Name   string
	// Owner is zero only for a role. ACL is nil until somebody changes it.
	Owner   types.OID
	ACL     *access.ACL `json:",omitempty"`
	Comment string      `json:",omitempty"`

	Role     *RoleDefinition `json:",omitempty"`
	Defaults []DefaultGrants `json:",omitempty"` // in a database or a schema
	// Table is set for an index too, which is stored and locked as a part of it.
	Table      *table.Descriptor    `json:",omitempty"`
	Sequence   *sequence.Descriptor `json:",omitempty"`
	View       *ViewDefinition      `json:",omitempty"`
	Members    []types.Member       `json:",omitempty"` // of an enum
	MemberOIDs []types.OID          `json:",omitempty"`
	// Temporary marks the schema that holds one session's temporary objects.
	Temporary bool     `json:",omitempty"`
	OnCommit  OnCommit `json:",omitempty"`
}

// Kind is a kind of object, as messages name it.
type Kind string

// The kinds.
const (
	Database Kind = "database"
	Schema   Kind = "schema"
	Table    Kind = "table"
	Index    Kind = "index"
	Sequence Kind = "sequence"
	View     Kind = "view"
	Type     Kind = "type"
	Role     Kind = "role"
)

// Space is a set of names within one parent.
type Space uint8

// The spaces.
const (
	Relations Space = iota
	Types
	Schemas
	Databases
	Roles
)

var kinds = map[Kind]struct {
	// spaces are those in which it takes its name. The first is its own, and a
	// table or a view also names the type of its rows.
	spaces  []Space
	missing pgerror.Code
}{
	Database: {[]Space{Databases}, pgerror.InvalidCatalogName},
	Schema:   {[]Space{Schemas}, pgerror.InvalidSchemaName},
	Table:    {[]Space{Relations, Types}, pgerror.UndefinedTable},
	Index:    {[]Space{Relations}, pgerror.UndefinedObject},
	Sequence: {[]Space{Relations}, pgerror.UndefinedTable},
	View:     {[]Space{Relations, Types}, pgerror.UndefinedTable},
	Role:     {[]Space{Roles}, pgerror.UndefinedObject},
	Type:     {[]Space{Types}, pgerror.UndefinedObject},
}

// Space returns the space in which objects of the kind are looked up.
func (k Kind) Space() Space { return kinds[k].spaces[0] }

// IsIn reports whether objects of the kind have a name in a space.
func (k Kind) IsIn(s Space) bool { return slices.Contains(kinds[k].spaces, s) }

// WithArticle returns the kind after "a" or "an".
func (k Kind) WithArticle() string {
	if k == Index {
		return "an " + string(k)
	}
	return "a " + string(k)
}

// Missing is the error for a name that no object of the kind has.
func (k Kind) Missing(name string) *pgerror.Error {
	return pgerror.New(kinds[k].missing, `%s "%s" does not exist`, k, name)
}

// Mismatch is the error for an object that is not of the kind.
func (k Kind) Mismatch(name string) *pgerror.Error {
	return pgerror.New(pgerror.WrongObjectType, `"%s" is not %s`, name, k.WithArticle())
}

// Exists is the error for a name that is taken.
func (s Space) Exists(name string) *pgerror.Error {
	switch s {
	case Relations:
		return pgerror.New(pgerror.DuplicateTable, `relation "%s" already exists`, name)
	case Roles:
		return pgerror.New(pgerror.DuplicateObject, `role "%s" already exists`, name)
	case Databases:
		return pgerror.New(pgerror.DuplicateDatabase, `database "%s" already exists`, name)
	case Schemas:
		return pgerror.New(pgerror.DuplicateSchema, `schema "%s" already exists`, name)
	}
	return pgerror.New(pgerror.DuplicateObject, `type "%s" already exists`, name)
}

// OnCommit says what the end of a transaction does to a temporary table.
type OnCommit uint8

// The actions. The numbers are stored on disk.
const (
	PreserveRows OnCommit = iota
	DeleteRows
	DropTable
)

// ViewDefinition is what a view stands for.
type ViewDefinition struct {
	Columns []table.Column // whose ids count from one
	// Text is the CREATE VIEW statement. It is empty for a system view.
	Text string
	Pins []table.Pin
	// OnSegments is set for a system view whose rows come from every segment.
	OnSegments bool
	// Barrier and Invoker are the options security_barrier and security_invoker.
	Barrier, Invoker bool `json:",omitempty"`
	// Secret is set for a system view that PUBLIC may not read.
	Secret bool `json:",omitempty"`
	// AsTable is set for one that is a table in PostgreSQL.
	AsTable bool
}

// Columns returns those of a table, a view or a sequence.
func (o *Object) Columns() []table.Column {
	switch o.Kind {
	case Table:
		return o.Table.Columns
	case View:
		return o.View.Columns
	case Sequence:
		return sequenceColumns
	}
	return nil
}

var sequenceColumns = []table.Column{
	{ID: 1, Name: "last_value", Type: types.Int8.Type(), NotNull: true},
	{ID: 2, Name: "log_cnt", Type: types.Int8.Type(), NotNull: true},
	{ID: 3, Name: "is_called", Type: types.Bool.Type(), NotNull: true},
}

// WithTable returns a table with a new descriptor.
func (o Object) WithTable(t *table.Descriptor) *Object {
	o.Table = t
	return &o
}

// WithSequence returns a sequence with a new descriptor.
func (o Object) WithSequence(d *sequence.Descriptor) *Object {
	o.Sequence = d
	return &o
}

// Renamed returns an object other than an index under a new parent and name.
func (o Object) Renamed(parent types.OID, name string) *Object {
	switch o.Parent, o.Name = parent, name; o.Kind {
	case Table:
		o.Table = new(*o.Table)
		o.Table.Name = name
	case Sequence:
		o.Sequence = new(*o.Sequence)
		o.Sequence.Name = name
	}
	return &o
}

// Whole returns the OID under which o is stored and locked.
func (o *Object) Whole() types.OID {
	if o.Kind == Index {
		return o.Table.OID
	}
	return o.OID
}

// withParts returns o, and then the objects that are stored inside it.
func (o *Object) withParts() []*Object {
	all := []*Object{o}
	if o.Kind == Table {
		for _, x := range o.Table.Indexes {
			all = append(all, &Object{Kind: Index, OID: x.OID, Parent: o.Parent, Name: x.Name, Comment: x.Comment, Owner: o.Owner, Table: o.Table})
		}
	}
	return all
}

// constraintOIDs returns those of a table's constraints that have no index.
func (o *Object) constraintOIDs() (oids []types.OID) {
	if o.Kind == Table {
		for _, c := range o.Table.Checks {
			oids = append(oids, c.OID)
		}
		for _, k := range o.Table.ForeignKeys {
			oids = append(oids, k.OID)
		}
	}
	return oids
}

// key is a name in its space.
type key struct {
	space  Space
	parent types.OID
	name   string
}

func (o *Object) keys() (keys []key) {
	for _, space := range kinds[o.Kind].spaces {
		keys = append(keys, key{space, o.Parent, o.Name})
	}
	return keys
}

func (o *Object) storages() []heap.StorageID {
	switch o.Kind {
	case Table:
		return o.Table.Storages()
	case Sequence:
		return []heap.StorageID{o.Sequence.Storage}
	}
	return nil
}
