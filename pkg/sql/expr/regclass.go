package expr

import (
	"drupe/pkg/types"
)

// declareRegclass follows declareCasts, some of whose casts it replaces. A name
// is looked up in each run, so a cached plan follows a table that is made anew.
func (r *registry) declareRegclass() {
	for _, from := range []types.Kind{types.Text, types.Varchar} {
		r.cast(from, types.Regclass, Implicit, nameToRegclass).is(Stable).inSession()
	}
	for _, from := range []types.Kind{types.Unknown, types.Bpchar, types.Name} {
		r.cast(from, types.Regclass, Explicit, nameToRegclass).is(Stable).inSession()
	}
	for _, from := range []types.Kind{types.Oid, types.Int2, types.Int4, types.Int8} {
		r.cast(from, types.Regclass, Implicit, func(c *call, a []types.Value) (types.Value, error) {
			oid, err := intToOid(c, a)
			return c.regclass(types.OID(oid.Int)), err
		}).is(Stable).inSession()
	}
	toOid := func(c *call, a []types.Value) (types.Value, error) {
		oid := types.RegclassOID(a[0])
		if c.expr.Type.Kind == types.Int4 {
			return types.IntValue(int32(oid)), nil
		}
		return types.IntValue(oid), nil
	}
	r.cast(types.Regclass, types.Oid, Implicit, toOid)
	r.cast(types.Regclass, types.Int4, Assignment, toOid)
	r.cast(types.Regclass, types.Int8, Assignment, toOid)
}

func (c *call) regclass(oid types.OID) types.Value {
	return types.RegclassValue(oid, c.env.Session.RelationName(oid))
}

func nameToRegclass(c *call, a []types.Value) (types.Value, error) {
	text := a[0].Bytes
	if string(text) == "-" {
		return c.regclass(0), nil
	}
	if oid, err := types.Parse(types.Oid.Type(), text, nil, nil); err == nil {
		return c.regclass(types.OID(oid.Int)), nil
	}
	oid, err := c.env.Session.RelationOID(string(text))
	return c.regclass(oid), err
}
