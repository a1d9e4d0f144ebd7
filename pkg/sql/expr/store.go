package expr

// An expression that is kept on disk names its functions by their signatures, since a
// FuncID lasts only as long as the build.

import (
	"fmt"
	"math"
	"sync"

	"github.com/fxamacker/cbor/v2"
)

type stored struct {
	Tree      *Expr // a Func is a place in Functions
	Functions []string
}

// identities has one for each function, and the reverse. Of two casts that have the
// same, only the later is ever called.
var identities = sync.OnceValues(func() ([]string, map[string]FuncID) {
	names, ids := make([]string, len(builtins.entries)), map[string]FuncID{}
	for id, f := range builtins.entries {
		names[id] = fmt.Sprintf("%d %s %d %d", f.syntax, f.name, f.args, f.result)
	}
	for key, id := range builtins.quantified {
		names[id] = names[key.operator] + " " + string(key.Quantifier)
	}
	for id, name := range names {
		ids[name] = FuncID(id)
	}
	return names, ids
})

// Store returns e as bytes for Load.
func Store(e *Expr) []byte {
	var s stored
	names, _ := identities()
	var renumber func(*Expr) *Expr
	renumber = func(e *Expr) *Expr {
		if e = new(*mapArgs(e, renumber)); e.Op == Call {
			s.Functions = append(s.Functions, names[e.Func])
			e.Func = FuncID(len(s.Functions) - 1)
		}
		return e
	}
	s.Tree = renumber(e)
	code, err := cbor.Marshal(s)
	if err != nil {
		panic(err)
	}
	return code
}

var loader, _ = cbor.DecOptions{MaxNestedLevels: math.MaxUint16, MaxArrayElements: math.MaxInt32}.DecMode()

// Load is the inverse of Store.
func Load(code []byte) *Expr {
	var s stored
	if err := loader.Unmarshal(code, &s); err != nil {
		panic(err)
	}
	_, ids := identities()
	Walk(s.Tree, func(e *Expr) {
		if e.Op != Call {
			return
		}
		id, known := ids[s.Functions[e.Func]]
		if !known {
			panic("a stored expression calls an unknown function: " + s.Functions[e.Func])
		}
		e.Func = id
	})
	return s.Tree
}
