// Package expr types and evaluates scalar expressions and aggregates over
// column batches.
//
// A Typer builds expressions by PostgreSQL's rules, from one table of
// functions, operators and casts. Each entry of the table has a body that works
// on one row, and that body is its definition. A few also have a kernel, a loop
// over whole vectors. A kernel never raises an error: when it meets anything
// unusual it gives up, and the body redoes the batch.
package expr

import (
	"context"
	"time"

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
	In       // whether Args[0] equals one of the other Args, which all have its kind
	Case     // pairs of a condition and a result, then the default result
	Switch   // a subject, pairs of a value of its kind and a result, then the default result
	Coalesce // the first of Args that is not NULL
	// Subquery is the statement's subquery at Index, given Args; Value.Int picks
	// one of its columns. The planner replaces it, so it is never evaluated.
	Subquery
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

// NewConst returns a constant. A string literal or a bare NULL is Unknown.
func NewConst(t types.Type, value types.Value) *Expr { return &Expr{Op: Const, Type: t, Value: value} }

// NewColumn returns a reference to a column of the input.
func NewColumn(index int, t types.Type) *Expr { return &Expr{Op: Column, Type: t, Index: index} }

// NewParam returns a reference to a parameter, counted from zero.
func NewParam(index int, t types.Type) *Expr { return &Expr{Op: Param, Type: t, Index: index} }

// FuncID is a position in the table of functions.
type FuncID uint16

// Env is what evaluation may depend on besides its input. Each run of a
// statement has a new one, which changes only by SetParam.
type Env struct {
	Context context.Context
	Params  []types.Value
	Style   types.Style
	// StatementStart is a timestamptz.
	StatementStart int64
	Content        store.ContentID
	// Session is nil in a dispatched fragment.
	Session Session
	// Charger is nil unless a plan is running.
	Charger Charger

	changes int
}

// SetParam changes a parameter in the course of a run.
func (e *Env) SetParam(index int, value types.Value) {
	e.Params[index] = value
	e.changes++
}

// moment is a state of an Env, for which an evaluator may keep what it has worked out.
type moment struct {
	env     *Env
	changes int
}

func (e *Env) moment() moment { return moment{e, e.changes} }

// Session serves the functions that can only run where the client is.
type Session interface {
	Sequences
	Advisories
	Setting(name string) (string, error)
	SetSetting(name, value string, local bool) (string, error)
	Roles
	Database() string
	BackendPID() int32
	Random() *Random
	// Blockers returns the sessions that one is waiting for, on any node.
	Blockers(ctx context.Context, pid int32) ([]int32, error)
	// CancelBackend and TerminateBackend report whether there is such a session.
	// With a wait above zero, it must also have ended by then.
	CancelBackend(pid int32) (bool, error)
	TerminateBackend(ctx context.Context, pid int32, wait time.Duration) (bool, error)
	Catalog() Catalog
	// Schemas returns those that are searched, with or without the implicit ones.
	Schemas(implicit bool) []string
	// Heuristic acts on a branch of the segment that the session is on.
	Heuristic(ctx context.Context, action HeuristicAction, gid string) error
	// InjectFault arms, fires or clears a fault point on the node with the
	// dbid, for that many hits (negative: until it is reset).
	InjectFault(ctx context.Context, point, action string, hits, dbid int) (string, error)
	// WaitForFault returns once the point has fired that many times.
	WaitForFault(ctx context.Context, point string, hits, dbid int) (string, error)
}
