package expr

import (
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// declareChar declares the casts of "char", the one-byte type of the catalogs.
func (r *registry) declareChar() {
	const k = types.Char
	r.cast(k, types.Text, Implicit, output)
	for _, from := range []types.Kind{types.Text, types.Varchar, types.Bpchar} {
		r.cast(from, k, Assignment, input)
	}
	r.cast(k, types.Int4, Explicit, func(_ *call, a []types.Value) (types.Value, error) {
		return types.IntValue(int64(int8(a[0].Int))), nil
	})
	r.cast(types.Int4, k, Explicit, func(_ *call, a []types.Value) (types.Value, error) {
		if a[0].Int != int64(int8(a[0].Int)) {
			return types.Null, pgerror.New(pgerror.NumericValueOutOfRange, `"char" out of range`)
		}
		return types.IntValue(a[0].Int & 0xff), nil
	})
}
