package expr

import (
	"cmp"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Volatility says how long a result holds. Greater is less stable.
type Volatility uint8

// The volatilities.
const (
	Immutable Volatility = iota // for ever
	Stable                      // for one run of a statement
	Volatile                    // for one call
)

// syntax is how a call is written, and so which name space it is in.
type syntax uint8

const (
	asFunction  syntax = iota // lower(a)
	asOperator                // a + b, -a
	asKeyword                 // a IS NULL, a IS DISTINCT FROM b
	asSpecial                 // NULLIF(a, b)
	asCast                    // a::text
	asSpread                  // concat(VARIADIC a)
	asSet                     // unnest(a), which gives rows
	asAggregate               // sum(a), which has no body
	asWindow                  // rank() OVER (), which has none either
)

var (
	integerKinds = []types.Kind{types.Int2, types.Int4, types.Int8}
	floatKinds   = []types.Kind{types.Float4, types.Float8}
	// numberKinds are in the order in which they convert implicitly.
	numberKinds = []types.Kind{types.Int2, types.Int4, types.Int8, types.Numeric, types.Float4, types.Float8}
	// timeKinds are in the order in which they convert implicitly.
	timeKinds = []types.Kind{types.Date, types.Timestamp, types.Timestamptz}
)

// signature lists the kinds of a function's arguments.
type signature []types.Kind

// function is an entry in the table of functions, operators and casts.
type function struct {
	name   string
	topic  string
	syntax syntax
	args   signature
	result types.Kind
	body   body
	kernel kernel
	set    *setFunction
	// format writes a call that has a syntax of its own, given its arguments.
	format func(e *Expr, args []string) string

	aggregation *aggregation // of an aggregate

	names    []string      // of the parameters, if a call may give them
	defaults []types.Value // of the last of those

	volatility Volatility
	variadic   bool // takes one or more of its last argument
	takesNulls bool // otherwise a NULL argument gives NULL without a call
	session    bool // uses Env.Session

	comparison Comparison // of a comparison operator
	compares   Comparison // what it does with the parts of arrays or records
	coercion   Coercion   // of a cast: the weakest that allows it
	relabels   bool       // a cast that leaves the representation alone
}

// body computes one row. It may overwrite args, though not their bytes, which
// the result may share, as it may c.buf.
type body func(c *call, args []types.Value) (types.Value, error)

// kernel fills out with what the body would give, or reports that it cannot.
// Unless the function takes NULLs, the caller marks them afterwards.
type kernel func(c *call, out *vector.Vector, args []*vector.Vector) bool

// call is what one call site keeps between rows.
type call struct {
	expr    *Expr
	env     *Env
	buf     []byte
	charged int // bytes
	memo    any // the *memo of remember, or what state gives
	built   *types.Builder
	columns []types.Type  // of a SetCall
	inner   *call         // see innerCall
	row     []types.Value // for a body to reuse
}

// builder returns the call's own, empty.
func (c *call) builder() *types.Builder {
	if c.built == nil {
		c.built = new(types.Builder)
	}
	c.built.Reset()
	return c.built
}

// state returns a T that lasts from row to row, and starts as zero.
func state[T any](c *call) *T {
	if c.memo == nil {
		c.memo = new(T)
	}
	return c.memo.(*T)
}

// kind returns the kind of argument i.
func (c *call) kind(i int) types.Kind { return c.expr.Args[i].Type.Kind }

// keep returns b, which was appended to c.buf[:0], and keeps it for reuse.
func (c *call) keep(b []byte) (types.Value, error) {
	c.buf = b
	return types.Value{Bytes: b}, nil
}

// keepChecked is keep for bytes that may be too many, or may come with an error.
func (c *call) keepChecked(b []byte, err error) (types.Value, error) {
	if err = cmp.Or(err, checkLength(int64(len(b)))); err != nil {
		return types.Null, err
	}
	return c.keep(b)
}

type memo[T any] struct {
	text  string
	value T
}

// remember returns parse(text), and parses again only when the text changes. An
// argument such as a pattern rarely does.
func remember[T any](c *call, text []byte, parse func(string) (T, error)) (T, error) {
	if m, ok := c.memo.(*memo[T]); ok && m.text == string(text) {
		return m.value, nil
	}
	m := &memo[T]{text: string(text)}
	var err error
	if m.value, err = parse(m.text); err == nil {
		c.memo = m
	}
	return m.value, err
}

// registry is the table of functions. It is filled in a fixed order, so a
// FuncID means the same on every node.
type registry struct {
	entries    []*function
	overloads  map[overloadKey][]FuncID
	casts      map[[2]types.Kind]FuncID
	quantified map[quantifiedKey]FuncID
}

type overloadKey struct {
	syntax syntax
	name   string
}

// builtins is set in init, since some of the bodies that it holds look into it.
var builtins *registry

func init() { builtins = newRegistry() }

func newRegistry() *registry {
	r := &registry{overloads: map[overloadKey][]FuncID{}, casts: map[[2]types.Kind]FuncID{}, quantified: map[quantifiedKey]FuncID{}}
	r.declare("Casts", r.declareCasts)
	r.declare("Comparisons", r.declarePredicates)
	r.declare("Aggregates and windows", r.declareAggregates)
	r.declare("Numbers", r.declareIntegers, r.declareNumerics, r.declareFloats, r.declareMaths, r.declareTrigonometry, r.declareRandom)
	r.declare("Text and bytea", r.declareText, r.declareRewrites, r.declareQuoting, r.declareBytea, r.declareEncodings, r.declareChar)
	r.declare("Patterns", r.declarePatterns, r.declareRegexps)
	r.declare("Formatting", r.declareFormatting, r.declareSizes)
	r.declare("Dates and times", r.declareTimes, r.declareConstructors, r.declarePeriods, r.declareTimesOfDay)
	r.declare("Arrays and series", r.declareArrays, r.declareRecords, r.declareSeries)
	r.declare("Enums", r.declareEnums)
	r.declare("JSON", r.declareJSON)
	r.declare("The system", r.declareSystem, r.declareRegclass, r.declareCatalog, r.declareBackends, r.declareRoles, r.declareHeuristics, r.declareAdvisories, r.declareSequences, r.declarePlanned)
	r.derive()
	return r
}

// declare adds the entries of one topic of the manual.
func (r *registry) declare(topic string, groups ...func()) {
	first := len(r.entries)
	for _, group := range groups {
		group()
	}
	for _, f := range r.entries[first:] {
		f.topic = topic
	}
}

func (r *registry) add(s syntax, name string, args signature, result types.Kind, b body) *function {
	f := &function{name: name, syntax: s, args: args, result: result, body: b}
	key := overloadKey{s, name}
	r.overloads[key] = append(r.overloads[key], FuncID(len(r.entries)))
	r.entries = append(r.entries, f)
	return f
}

func (r *registry) function(name string, args signature, result types.Kind, b body) *function {
	return r.add(asFunction, name, args, result, b)
}

func (r *registry) operator(name string, args signature, result types.Kind, b body) *function {
	return r.add(asOperator, name, args, result, b)
}

// only returns the entry for a name that is not overloaded.
func (r *registry) only(s syntax, name string) FuncID { return r.overloads[overloadKey{s, name}][0] }

func (f *function) with(k kernel)             { f.kernel = k }
func (f *function) is(v Volatility) *function { f.volatility = v; return f }
func (f *function) onNulls() *function        { f.takesNulls = true; return f }
func (f *function) onParts(c Comparison)      { f.compares = c }
func (f *function) inSession()                { f.session = true }

// function returns the entry that a Call applies.
func (e *Expr) function() *function { return builtins.entries[e.Func] }

func newCall(id FuncID, t types.Type, args ...*Expr) *Expr {
	return &Expr{Op: Call, Type: t, Func: id, Args: args}
}
