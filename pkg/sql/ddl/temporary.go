package ddl

import (
	"fmt"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/types"
)

// temporarySchema returns the session's, which it makes if need be.
func (e Env) temporarySchema() (_ *catalog.Object, err error) {
	if !e.Can(e.Get(e.Path.Database), access.Temporary) {
		return nil, denied(`permission denied to create temporary tables in database "%s"`, e.Database())
	}
	if e.Path.Temp, err = e.ClaimTemporary(); err != nil {
		return nil, err
	}
	o, err := e.LockOID(e.Path.Temp, lock.AccessShare)
	if o != nil || err != nil {
		return o, err
	}
	o = &catalog.Object{
		Kind: catalog.Schema, OID: e.Path.Temp, Parent: e.Path.Database,
		Name: fmt.Sprint(catalog.TempSchemaAlias, "_", e.Path.Temp), Temporary: true, Owner: catalog.FirstSuperuser,
	}
	return o, e.put(o)
}

// Discard drops those of the objects that exist, and all that depends on them, silently.
func (e Env) Discard(oids ...types.OID) error {
	r := e.newRemoval()
	for _, oid := range oids {
		o, err := e.LockOID(oid, lock.AccessExclusive)
		if o != nil {
			err = r.add(o, catalog.Address{OID: oid})
		}
		if err != nil {
			return err
		}
	}
	return r.apply()
}

// BeforeCommit does to the session's temporary tables what their ON COMMIT asks.
func (e Env) BeforeCommit() error {
	var (
		emptied []*catalog.Object
		dropped []types.OID
	)
	for _, o := range e.Catalog.Children(e.Tx, e.Path.Temp, catalog.Table) {
		switch o.OnCommit {
		case catalog.DropTable:
			dropped = append(dropped, o.OID)
		case catalog.DeleteRows:
			o, err := e.LockOID(o.OID, lock.AccessExclusive)
			if err != nil {
				return err
			}
			if o != nil {
				emptied = append(emptied, e.emptied(o))
			}
		}
	}
	if len(emptied) > 0 {
		if err := e.put(emptied...); err != nil {
			return err
		}
	}
	return e.Discard(dropped...)
}
