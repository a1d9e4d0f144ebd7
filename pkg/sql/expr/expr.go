// Package expr types and evaluates scalar expressions and aggregates over
// column batches.
package expr

import (
	"context"

	"drupe/pkg/store"
	"drupe/pkg/types"
)

// Op is the kind of an expression node.
type Op uint8

// The kinds of node.
const (
	Const  Op = iota // Value
	Param            // the statement's parameter at Index, from zero
	Column           // the input batch's column at Index
	Call             // Func, which may be an operator or a cast, applied to Args
	And              // of any number of Args
	Or               // of any number of Args
	Not
	In // whether Args[0] equals one of the other Args, which all have its kind
)

// Expr is a node of a typed expression. It is plain data, so that it can be
// compared, copied and sent to a segment.
type Expr struct {
	Op    Op
	Type  types.Type
	Args  []*Expr
	Index int
	Value types.Value
	Func  FuncID
}

// FuncID is a position in the table of functions.
type FuncID uint16

// Env is what evaluation may depend on besides its input. It does not change
// during one run of a statement, and each run has a new one.
type Env struct {
	Context context.Context
	Params  []types.Value
	Style   types.Style
	// StatementStart is a timestamptz.
	StatementStart int64
	Content        store.ContentID
	// Session is nil in a dispatched fragment.
	Session Session
}

// Session serves the functions that can only run where the client is.
type Session interface {
	Setting(name string) (string, error)
	SetSetting(name, value string, local bool) (string, error)
	User() string
	Database() string
	BackendPID() int32
	// InjectFault arms, fires or clears a fault point on the node with the
	// dbid, for that many hits (negative: until it is reset).
	InjectFault(ctx context.Context, point, action string, hits, dbid int) (string, error)
	// WaitForFault returns once the point has fired that many times.
	WaitForFault(ctx context.Context, point string, hits, dbid int) (string, error)
}
