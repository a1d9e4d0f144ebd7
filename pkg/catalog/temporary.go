package catalog

// A session's temporary objects are ordinary ones in a schema of its own, for
// which it holds a claim in memory. A temporary schema that nobody claims is
// garbage, whether its session left or the QD crashed. No OID is given twice, so
// no later session can take such a schema for its own.

import (
	"cmp"
	"slices"

	"drupe/pkg/lock"
	"drupe/pkg/types"
	"drupe/pkg/xact"
)

// ClaimTemporary returns the OID for a session's temporary schema.
func (c *Catalog) ClaimTemporary() types.OID {
	oid := c.NewOID()
	c.claims.Store(oid, true)
	return oid
}

// Holds reports whether tx has changed or locked a schema, or anything in it.
func (c *Catalog) Holds(tx *xact.Tx, schema types.OID) bool {
	within := func(o *Object) bool { return o != nil && (o.OID == schema || o.Parent == schema) }
	return c.Get(tx, schema) != c.Get(nil, schema) || slices.ContainsFunc(tx.Locks(), func(l lock.Lock) bool {
		oid := cmp.Or(l.Object.Table, types.OID(l.Object.ID))
		return within(c.Get(tx, oid)) || within(c.Get(nil, oid))
	})
}

// Abandon gives up a claim.
func (c *Catalog) Abandon(schema types.OID) {
	c.claims.Delete(schema)
	select {
	case c.abandoned <- struct{}{}:
	default:
	}
}

// Abandonments signals that Abandoned may have more to give.
func (c *Catalog) Abandonments() <-chan struct{} { return c.abandoned }

// IsAbandoned reports whether o is a temporary schema whose session has gone.
func (c *Catalog) IsAbandoned(o *Object) bool {
	if o == nil || !o.Temporary || c.onSegment {
		return false
	}
	_, claimed := c.claims.Load(o.OID)
	return !claimed
}

// Abandoned returns all such schemas.
func (c *Catalog) Abandoned() []*Object {
	var schemas []*Object
	for _, database := range c.Children(nil, 0, Database) {
		schemas = append(schemas, c.Children(nil, database.OID, Schema)...)
	}
	return slices.DeleteFunc(schemas, func(o *Object) bool { return !c.IsAbandoned(o) })
}
