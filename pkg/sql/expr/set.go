package expr

import (
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// SetCall is a call of a function that gives any number of rows.
type SetCall struct {
	Func    FuncID
	Args    []*Expr
	Columns []types.Type
}

// setFunction is what the table's entry has in place of a body.
type setFunction struct {
	// columns are those that have names of their own. Without any, the function
	// has one, of its result's kind.
	columns []types.Field
	newRows func() rows
}

// rows gives the rows of one call after another.
type rows interface {
	// begin starts a call, whose arguments last until the next.
	begin(c *call, args []types.Value) error
	// fill adds rows until there are no more or out is as long as a batch.
	fill(c *call, out []*vector.Vector) (more bool, err error)
}

func (r *registry) setFunction(name string, args signature, result types.Kind, newRows func() rows, columns ...types.Field) *function {
	f := r.add(asSet, name, args, result, nil)
	f.set = &setFunction{columns, newRows}
	return f
}

// expansion appends all the rows of a call to out. It suits a function whose
// rows are in proportion to its arguments.
type expansion func(c *call, args []types.Value, out *vector.Batch) error

// expanding declares a function that makes all of a call's rows at once.
func (r *registry) expanding(name string, args signature, result types.Kind, expand expansion, columns ...types.Field) *function {
	return r.setFunction(name, args, result, func() rows { return &expanded{expand: expand} }, columns...)
}

type expanded struct {
	expand expansion
	all    *vector.Batch
	done   int
	sel    vector.Selection
}

func (e *expanded) begin(c *call, args []types.Value) error {
	if e.all == nil {
		e.all = vector.NewBatch(c.columns)
	}
	e.all.Reset()
	e.done = 0
	return e.expand(c, args, e.all)
}

func (e *expanded) fill(_ *call, out []*vector.Vector) (bool, error) {
	e.sel = vector.Sized(e.sel, min(e.all.Rows-e.done, vector.BatchRows-out[0].Len()))
	for i := range e.sel {
		e.sel[i] = int32(e.done + i)
	}
	for i := 0; len(e.sel) > 0 && i < len(out); i++ {
		out[i].AppendRows(e.all.Columns[i], e.sel)
	}
	e.done += len(e.sel)
	return e.done < e.all.Rows, nil
}

// IsSetFunction reports whether a function's name is that of one that gives rows.
func IsSetFunction(name string) bool { return builtins.overloads[overloadKey{asSet, name}] != nil }

// SetFunction resolves a call of a function that gives rows, and names its
// columns. A lone column without a name of its own has the function's.
func (t *Typer) SetFunction(name string, args []*Expr) (SetCall, []string, error) {
	id, err := resolveFunction(asSet, name, signatureOf(args))
	if err != nil {
		return SetCall{}, nil, err
	}
	typed, err := t.apply(id, args)
	if err != nil {
		return SetCall{}, nil, err
	}
	columns := typed.function().set.columns
	if columns == nil {
		columns = []types.Field{{Name: name, Type: typed.Type}}
	}
	s, names := SetCall{Func: id, Args: typed.Args}, make([]string, len(columns))
	for i, c := range columns {
		s.Columns, names[i] = append(s.Columns, c.Type), c.Name
	}
	return s, names, nil
}

// Name returns the function's name.
func (s SetCall) Name() string { return builtins.entries[s.Func].name }

// NeedsSession reports whether the function itself cannot go to a segment.
func (s SetCall) NeedsSession() bool { return builtins.entries[s.Func].session }

// Generator runs a SetCall for one row of arguments after another.
type Generator struct {
	call
	rows rows
	more bool
}

// NewGenerator returns a generator that has no rows yet.
func (s SetCall) NewGenerator() *Generator {
	e := newCall(s.Func, s.Columns[0], s.Args...)
	return &Generator{call: call{expr: e, columns: s.Columns}, rows: e.function().set.newRows()}
}

// Begin starts a call. The arguments must last until its rows are done.
func (g *Generator) Begin(env *Env, args []types.Value) error {
	g.env, g.more = env, g.expr.function().takesNulls || !slices.ContainsFunc(args, isNull)
	if !g.more {
		return nil
	}
	return g.rows.begin(&g.call, args)
}

// Fill adds rows to the call's columns until they are as long as a batch, and
// reports whether there may be more.
func (g *Generator) Fill(out []*vector.Vector) (more bool, err error) {
	if g.more {
		g.more, err = g.rows.fill(&g.call, out)
	}
	return g.more, err
}

func isNull(x types.Value) bool { return x.Null }

// Clone returns a copy whose arguments can be replaced.
func (s SetCall) Clone() SetCall {
	s.Args = slices.Clone(s.Args)
	return s
}
