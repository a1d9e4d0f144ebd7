package expr

import (
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// declareRegclass follows declareCasts, some of whose casts it replaces. A name
// is looked up in each run, so a cached plan follows a table that is made anew.
func (r *registry) declareRegclass() {
	for _, k := range types.ReferenceKinds {
		r.declareReference(k)
	}
	r.cast(types.Text, types.Regclass, Implicit, nameToReference).is(Stable).inSession()
	r.cast(types.Varchar, types.Regclass, Implicit, nameToReference).is(Stable).inSession()
	r.cast(types.Regproc, types.Regprocedure, Implicit, relabelReference).is(Stable).inSession()
	r.cast(types.Regprocedure, types.Regproc, Implicit, relabelReference).is(Stable).inSession()
	r.function("pg_typeof", signature{anyKind}, types.Regtype, func(c *call, _ []types.Value) (types.Value, error) {
		t := c.expr.Args[0].Type
		return types.RegclassValue(t.OID(), t.Base()), nil
	}).onNulls()
	for _, k := range []types.Kind{types.Int2Vector, types.OidVector} {
		r.relabel(k, k.AsArray(), Implicit)
	}
}

func (r *registry) declareReference(k types.Kind) {
	for _, from := range []types.Kind{types.Unknown, types.Text, types.Varchar, types.Bpchar, types.Name} {
		if k != types.Regclass || from != types.Text && from != types.Varchar {
			r.cast(from, k, Explicit, nameToReference).is(Stable).inSession()
		}
	}
	for _, from := range []types.Kind{types.Oid, types.Int2, types.Int4, types.Int8} {
		r.cast(from, k, Implicit, func(c *call, a []types.Value) (types.Value, error) {
			oid, err := intToOid(c, a)
			return c.reference(types.OID(oid.Int)), err
		}).is(Stable).inSession()
	}
	r.cast(k, types.Oid, Implicit, referenceToNumber)
	r.cast(k, types.Int4, Assignment, referenceToNumber)
	r.cast(k, types.Int8, Assignment, referenceToNumber)
	r.function("to_"+k.Name(), signature{types.Text}, k, func(c *call, a []types.Value) (types.Value, error) {
		oid, err := c.catalog().Lookup(k, string(a[0].Bytes))
		if isMissing(err) {
			return types.Null, nil
		}
		return c.reference(oid), err
	}).is(Stable).inSession()
}

func isMissing(err error) bool {
	return pgerror.Is(err, pgerror.UndefinedTable) || pgerror.Is(err, pgerror.UndefinedObject) || pgerror.Is(err, pgerror.InvalidSchemaName) ||
		pgerror.Is(err, pgerror.UndefinedFunction) || pgerror.Is(err, pgerror.AmbiguousFunction)
}

// reference returns an OID as the kind that the call gives.
func (c *call) reference(oid types.OID) types.Value {
	return types.RegclassValue(oid, c.catalog().Label(c.expr.Type.Kind, oid))
}

func relabelReference(c *call, a []types.Value) (types.Value, error) {
	return c.reference(types.RegclassOID(a[0])), nil
}

func referenceToNumber(c *call, a []types.Value) (types.Value, error) {
	oid := types.RegclassOID(a[0])
	if c.expr.Type.Kind == types.Int4 {
		return types.IntValue(int32(oid)), nil
	}
	return types.IntValue(oid), nil
}

func nameToReference(c *call, a []types.Value) (types.Value, error) {
	text := a[0].Bytes
	if string(text) == "-" {
		return c.reference(0), nil
	}
	if oid, err := types.Parse(types.Oid.Type(), text, nil, nil); err == nil {
		return c.reference(types.OID(oid.Int)), nil
	}
	oid, err := c.catalog().Lookup(c.expr.Type.Kind, string(text))
	return c.reference(oid), err
}

// asArray makes an array of an int2vector or an oidvector, and leaves all else.
func asArray(e *Expr) *Expr {
	if k := e.Type.Kind; k != k.AsArray() {
		return convert(e, k.AsArray())
	}
	return e
}
