package node

import (
	"cmp"
	"encoding/binary"
	"time"

	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Arguments go with each run of a dispatched plan.
type Arguments struct {
	// Chore says that the plan is a Chore in JSON, and not a plan.Fragment.
	Chore       bool
	Writes      bool
	Repeatable  bool
	Profiled    bool
	LockTimeout time.Duration
	WorkBytes   int
	// Env has the parameters, the style and the statement's start.
	Env expr.Env
}

func (a *Arguments) flags() [4]*bool {
	return [...]*bool{&a.Chore, &a.Writes, &a.Repeatable, &a.Profiled}
}

// AppendTo encodes the arguments.
func (a *Arguments) AppendTo(dst []byte) []byte {
	var flags byte
	for i, set := range a.flags() {
		if *set {
			flags |= 1 << i
		}
	}
	style := &a.Env.Style
	dst = append(vector.AppendBytes(dst, style.Zone.String()), flags, byte(style.Order))
	for _, n := range [...]int64{int64(style.ExtraFloatDigits), style.Now, a.Env.StatementStart, int64(a.LockTimeout), int64(a.WorkBytes)} {
		dst = binary.AppendVarint(dst, n)
	}
	dst = binary.AppendUvarint(dst, uint64(len(a.Env.Params)))
	for _, v := range a.Env.Params {
		dst = vector.AppendValue(dst, v)
	}
	return dst
}

// Decode is the inverse of AppendTo.
func (a *Arguments) Decode(encoded []byte) error {
	d := vector.NewDecoder(encoded)
	zone, _, err := types.LoadZone(string(d.Bytes()))
	flags := d.Byte()
	for i, set := range a.flags() {
		*set = flags&(1<<i) != 0
	}
	a.Env.Style = types.Style{Zone: zone, Order: types.DateOrder(d.Byte()), ExtraFloatDigits: int(d.Int()), Now: d.Int()}
	a.Env.StatementStart, a.LockTimeout, a.WorkBytes = d.Int(), time.Duration(d.Int()), int(d.Int())
	a.Env.Params = make([]types.Value, d.Count())
	for i := range a.Env.Params {
		a.Env.Params[i] = d.Value()
	}
	return cmp.Or(d.Err(), err)
}
