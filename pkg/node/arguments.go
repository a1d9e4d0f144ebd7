package node

import (
	"cmp"
	"encoding/binary"

	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Task is the first byte of a dispatched statement's arguments, and says what
// its plan is.
type Task byte

// The tasks.
const (
	RunFragment   Task = iota // an encoded plan.Fragment; AppendEnv's bytes follow
	ChangeCatalog             // a catalog.Change in JSON
)

// AppendEnv writes what a fragment's expressions need from the session.
func AppendEnv(dst []byte, env *expr.Env) []byte {
	dst = append(vector.AppendBytes(dst, env.Style.Zone.String()), byte(env.Style.Order))
	for _, n := range [...]int64{int64(env.Style.ExtraFloatDigits), env.Style.Now, env.StatementStart} {
		dst = binary.AppendVarint(dst, n)
	}
	dst = binary.AppendUvarint(dst, uint64(len(env.Params)))
	for _, v := range env.Params {
		dst = vector.AppendValue(dst, v)
	}
	return dst
}

// ReadEnv fills in what AppendEnv wrote.
func ReadEnv(d *vector.Decoder, env *expr.Env) error {
	zone, _, err := types.LoadZone(string(d.Bytes()))
	env.Style = types.Style{Zone: zone, Order: types.DateOrder(d.Byte()), ExtraFloatDigits: int(d.Int()), Now: d.Int()}
	env.StatementStart = d.Int()
	env.Params = make([]types.Value, d.Count())
	for i := range env.Params {
		env.Params[i] = d.Value()
	}
	return cmp.Or(d.Err(), err)
}
