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

func (f *function) identity() string {
	return fmt.Sprintf("%d %s %d %d", f.syntax, f.name, f.args, f.result)
}

var functionsByIdentity = sync.OnceValue(func() map[string]FuncID {
	ids := map[string]FuncID{}
	for id, f := range builtins.entries {
		ids[f.identity()] = FuncID(id)
	}
	return ids
})

// Store returns e as bytes for Load.
func Store(e *Expr) []byte {
	var s stored
	var renumber func(*Expr) *Expr
	renumber = func(e *Expr) *Expr {
		if e = new(*mapArgs(e, renumber)); e.Op == Call {
			s.Functions = append(s.Functions, e.function().identity())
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
	Walk(s.Tree, func(e *Expr) {
		if e.Op != Call {
			return
		}
		id, known := functionsByIdentity()[s.Functions[e.Func]]
		if !known {
			panic("a stored expression calls an unknown function: " + s.Functions[e.Func])
		}
		e.Func = id
	})
	return s.Tree
}
