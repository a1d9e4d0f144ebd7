package catalog

import (
	"cmp"
	"context"
	"slices"

	"drupe/pkg/access"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
	"drupe/pkg/xact"
)

// Name is the name of a relation or a type, as a statement gives it.
type Name struct {
	Schema string // empty if it is left to the search path
	Name   string
}

func (n Name) String() string {
	if n.Schema == "" {
		return n.Name
	}
	return n.Schema + "." + n.Name
}

// Quoted returns the name as it must be spelled in SQL.
func (n Name) Quoted() string {
	if n.Schema == "" {
		return parse.QuoteName(n.Name)
	}
	return parse.QuoteName(n.Schema) + "." + parse.QuoteName(n.Name)
}

// Undefined is the error for a name that no relation has.
func (n Name) Undefined() *pgerror.Error {
	return pgerror.New(pgerror.UndefinedTable, `relation "%s" does not exist`, n)
}

// Path is all that the meaning of a name depends on, besides the catalog.
type Path struct {
	Database types.OID
	Search   []string // search_path
	User     string
	Role     types.OID // whose rights count; User is its name
	Temp     types.OID // of the session's temporary schema, which need not exist
}

// Names yields those in search_path, with the user's in place of $user.
func (p *Path) Names(yield func(string) bool) {
	for _, name := range p.Search {
		if name == "$user" {
			name = p.User
		}
		if !yield(name) {
			return
		}
	}
}

// Reader resolves and locks names for one transaction.
type Reader struct {
	Catalog *Catalog
	Ctx     context.Context
	Tx      *xact.Tx
	Path    Path
	// Trace, if it is not nil, notes every look-up and lock.
	Trace *Trace
	// NoWait makes a lock that is not free fail with 55P03.
	NoWait bool
	// Browsing makes it take no locks, since it only describes what it finds.
	Browsing bool
}

// Get returns the object with an OID, or nil.
func (r *Reader) Get(oid types.OID) *Object {
	o := r.Catalog.Get(r.Tx, oid)
	if t := r.Trace; t != nil {
		remember(t, t.oids, oid, o)
	}
	return o
}

// In returns the object with a name in one parent, or nil.
func (r *Reader) In(space Space, parent types.OID, name string) *Object {
	k := key{space, parent, name}
	if space == Schemas && (name == SystemSchemaName || name == InformationSchemaName) {
		k.parent = 0
	}
	o := r.Catalog.named(r.Tx, k)
	if t := r.Trace; t != nil {
		remember(t, t.names, k, o)
	}
	return o
}

// Database returns the name of the session's.
func (r *Reader) Database() string { return r.Get(r.Path.Database).Name }

// Schema returns the schema with a name, or nil.
func (r *Reader) Schema(name string) *Object {
	if name == TempSchemaAlias {
		return r.Get(r.Path.Temp)
	}
	return r.In(Schemas, r.Path.Database, name)
}

// Schemas returns those of search_path that the role may use, with or without the two that
// are searched first unless it names them.
func (r *Reader) Schemas(implicit bool) (schemas []*Object) {
	add := func(at int, o *Object) {
		if o != nil && !slices.ContainsFunc(schemas, func(other *Object) bool { return other.OID == o.OID }) {
			schemas = slices.Insert(schemas, at, o)
		}
	}
	for name := range r.Path.Names {
		if o := r.Schema(name); r.Can(o, access.Usage) {
			add(len(schemas), o)
		}
	}
	if implicit {
		add(0, r.Get(SystemSchema))
		add(0, r.Get(r.Path.Temp))
	}
	return schemas
}

// Find returns what a name means, or nil. It fails if the name's schema is missing, or
// is not for the role to use.
func (r *Reader) Find(space Space, n Name) (*Object, error) {
	switch {
	case space == Schemas:
		return r.In(space, r.Path.Database, n.Name), nil
	case space == Roles || space == Databases:
		return r.In(space, 0, n.Name), nil
	case n.Schema != "":
		schema := r.Schema(n.Schema)
		if schema == nil {
			return nil, Schema.Missing(n.Schema)
		}
		if err := r.Require(schema, access.Usage); err != nil {
			return nil, err
		}
		return r.In(space, schema.OID, n.Name), nil
	}
	for _, schema := range r.Schemas(true) {
		if o := r.In(space, schema.OID, n.Name); o != nil {
			return o, nil
		}
	}
	return nil, nil
}

// Lock locks what Find would return, and returns it as it is once the lock is held.
func (r *Reader) Lock(space Space, n Name, mode lock.Mode) (*Object, error) {
	return r.LockIf(space, n, mode, func(*Object) error { return nil })
}

// LockIf is Lock for an object that passes a check. That comes before the lock too,
// so that nobody can hold up the users of what is not theirs.
func (r *Reader) LockIf(space Space, n Name, mode lock.Mode, check func(*Object) error) (*Object, error) {
	for locked := types.OID(0); ; {
		o, err := r.Find(space, n)
		if o == nil {
			return nil, err
		}
		if err := cmp.Or(r.CheckAccess(o), check(o)); err != nil {
			return nil, err
		}
		if o.Whole() == locked {
			return o, nil
		}
		if err := r.lock(o, mode); err != nil {
			return nil, err
		}
		locked = o.Whole()
	}
}

// IsForeign reports whether o is in another database than the session's.
func (r *Reader) IsForeign(o *Object) bool {
	if o.Kind != Schema {
		o = r.Get(o.Parent)
	}
	return o != nil && o.Kind == Schema && o.Parent != 0 && o.Parent != r.Path.Database
}

// CheckAccess refuses what belongs to another session or database.
func (r *Reader) CheckAccess(o *Object) error {
	if r.IsForeign(o) {
		return pgerror.New(pgerror.UndefinedTable, "could not open relation with OID %d", o.OID)
	}
	if schema := r.Get(o.Parent); schema != nil && schema.Temporary && !r.IsTemporary(o) {
		return pgerror.New(pgerror.FeatureNotSupported, "cannot access temporary tables of other sessions")
	}
	return nil
}

// LockOID is Lock for an OID.
func (r *Reader) LockOID(oid types.OID, mode lock.Mode) (*Object, error) {
	o := r.Get(oid)
	if o == nil {
		return nil, nil
	}
	if err := r.lock(o, mode); err != nil {
		return nil, err
	}
	return r.Get(oid), nil
}

// LockBeneath locks the tables and views that o reads, if it is a view, and so on down.
// Each view's owner needs one of the privileges on them.
func (r *Reader) LockBeneath(o *Object, mode lock.Mode, needed access.Privileges) error {
	seen := map[types.OID]bool{}
	for queue := []*Object{o}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == nil || queue[0].Kind != View {
			continue
		}
		for _, pin := range queue[0].View.Pins {
			if pin.Kind != types.Unknown || seen[pin.OID] {
				continue
			}
			if read := r.Get(pin.OID); read != nil && !r.Within(queue[0]).Can(read, needed) {
				return read.Denied()
			}
			read, err := r.LockOID(pin.OID, mode)
			if err != nil {
				return err
			}
			seen[pin.OID], queue = true, append(queue, read)
		}
	}
	return nil
}

func (r *Reader) lock(o *Object, mode lock.Mode) error {
	if IsSystemSchema(o.Parent) || r.Browsing { // nothing can change the former
		return nil
	}
	l := lock.Lock{Object: o.lockable(), Mode: mode}
	if t := r.Trace; t != nil {
		t.addLock(l, r.IsTemporary(o))
	}
	if !r.NoWait {
		return r.Tx.Lock(r.Ctx, l)
	}
	if !r.Tx.TryLock(l) {
		return pgerror.New(pgerror.LockNotAvailable, `could not obtain lock on relation "%s"`, o.Name)
	}
	return nil
}

func (o *Object) lockable() lock.Object {
	if o.Kind.Space() == Relations {
		return lock.Table(o.Whole())
	}
	return lock.Definition(o.OID)
}

// IsTemporary reports whether o is in the session's temporary schema.
func (r *Reader) IsTemporary(o *Object) bool { return o.Parent == r.Path.Temp }

// FullName returns the name that means a relation or a type under any search path.
func (r *Reader) FullName(o *Object) Name {
	if schema := r.Get(o.Parent); schema != nil && !r.IsTemporary(o) {
		return Name{schema.Name, o.Name}
	}
	return Name{TempSchemaAlias, o.Name}
}

// ShortName returns the shortest name that means o.
func (r *Reader) ShortName(o *Object) Name {
	if found, _ := r.Find(o.Kind.Space(), Name{Name: o.Name}); found != nil && found.OID == o.OID {
		return Name{Name: o.Name}
	}
	return r.FullName(o)
}
