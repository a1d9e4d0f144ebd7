package system

// Functions, operators and casts, from the table in package expr. Their OIDs are
// their positions in the lists here, and change with the table.

import (
	"slices"
	"strings"
	"sync"

	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
)

var routines = sync.OnceValue(expr.Routines)

// subscriptHandler is by what clients know an array in pg_type.
const subscriptHandler = "array_subscript_handler"

// codecNames returns those of the functions that read and write a kind, as text
// and in binary. No query can call them, but drivers tell types apart by them.
func codecNames(k types.Kind) [4]string {
	stem := strings.TrimPrefix(k.Name(), "any")
	switch category, _ := expr.Category(k); {
	case k.IsArray():
		stem = "array_"
	case strings.IndexByte("DTEP", category) >= 0 || k == types.Numeric || k == types.UUID || k == types.JSON || k == types.JSONB:
		stem += "_"
	}
	return [4]string{stem + "in", stem + "out", stem + "recv", stem + "send"}
}

func codecsOf(k types.Kind) (codecs [4]reference) {
	for i, name := range codecNames(k) {
		codecs[i] = procedureNamed(name)
	}
	return codecs
}

// procedures are the rows of pg_proc.
var procedures = sync.OnceValue(func() (list []expr.Routine) {
	text, opaque := expr.TypeRef{OID: cstring, Name: "cstring"}, expr.TypeRef{OID: internalType, Name: "internal"}
	declare := func(name string, arg, result expr.TypeRef) {
		if !slices.ContainsFunc(list, func(r expr.Routine) bool { return r.Name == name }) {
			list = append(list, expr.Routine{Name: name, Args: []expr.TypeRef{arg}, Result: result, Strict: true})
		}
	}
	declare(subscriptHandler, opaque, opaque)
	for _, k := range append([]types.Kind{types.Enum}, builtInKinds...) {
		names, self := codecNames(k), choose(k.IsArray(), expr.TypeRef{OID: anyArrayType, Name: "anyarray"}, expr.TypeRef{OID: k.OID(), Name: k.String()})
		declare(names[0], text, self)
		declare(names[1], self, text)
		declare(names[2], opaque, self)
		declare(names[3], self, expr.TypeRef{OID: types.Bytea.OID(), Name: "bytea"})
	}
	for _, r := range routines() {
		if r.Class != expr.OperatorClass && r.Class != expr.CastClass && r.Name != expr.ExpandArray {
			list = append(list, r)
		}
	}
	return list
})

// overloads has the OIDs of the procedures with each name.
var overloads = sync.OnceValue(func() map[string][]types.OID {
	byName := map[string][]types.OID{}
	for i, r := range procedures() {
		byName[r.Name] = append(byName[r.Name], types.OID(i+1))
	}
	return byName
})

func procedureNamed(name string) reference { return reference{overloads()[name][0], name} }

func procedureAt(oid types.OID) *expr.Routine {
	if oid == 0 || int(oid) > len(procedures()) {
		return nil
	}
	return &procedures()[oid-1]
}

func argumentOIDs(r *expr.Routine) []types.OID {
	oids := make([]types.OID, len(r.Args))
	for i, arg := range r.Args {
		oids[i] = arg.OID
	}
	return oids
}

type procedure struct {
	OID, ProVariadic, ProRetType types.OID
	ProName, ProSrc              string
	ProKind, ProVolatile         byte
	ProIsStrict, ProRetSet       bool
	ProNArgs, ProNArgDefaults    int
	ProArgTypes                  []types.OID
	ProArgNames                  []string
}

func isAggregate(r *expr.Routine) bool {
	return r.Class == expr.AggregateClass || r.Class == expr.OrderedSetClass
}

func (*Source) procedures(add func(procedure)) {
	for i, r := range procedures() {
		p := procedure{
			OID: types.OID(i + 1), ProName: r.Name, ProSrc: r.Name, ProRetType: r.Result.OID, ProKind: choose[byte](r.Class == expr.WindowClass, 'w', 'f'),
			ProVolatile: "isv"[r.Volatility], ProIsStrict: r.Strict, ProRetSet: r.Class == expr.SetClass,
			ProNArgs: len(r.Args), ProNArgDefaults: r.Defaults, ProArgTypes: argumentOIDs(&r), ProArgNames: r.ArgNames,
		}
		if isAggregate(&r) {
			p.ProKind, p.ProIsStrict = 'a', false
		}
		if r.Variadic {
			p.ProVariadic = r.Args[len(r.Args)-1].OID
		}
		add(p)
	}
}

type aggregate struct {
	AggFnOID         reference
	AggKind          byte
	AggNumDirectArgs int
}

func (*Source) aggregates(add func(aggregate)) {
	for i, r := range procedures() {
		if ordered := r.Class == expr.OrderedSetClass; isAggregate(&r) {
			add(aggregate{reference{types.OID(i + 1), r.Name}, choose[byte](ordered, 'o', 'n'), choose(ordered, len(r.Args)-1, 0)})
		}
	}
}

type operator struct {
	OID, OprLeft, OprRight, OprResult types.OID
	OprName                           string
	OprKind                           byte
}

func (*Source) operators(add func(operator)) {
	for i, r := range routines() {
		if binary := len(r.Args) == 2; r.Class == expr.OperatorClass {
			add(operator{types.OID(i + 1), choose(binary, r.Args[0].OID, 0), r.Args[len(r.Args)-1].OID, r.Result.OID, r.Name, choose[byte](binary, 'b', 'l')})
		}
	}
}

type cast struct {
	OID, CastSource, CastTarget types.OID
	CastContext, CastMethod     byte
}

func (*Source) casts(add func(cast)) {
	for i, r := range routines() {
		if r.Class == expr.CastClass {
			add(cast{types.OID(i + 1), r.Args[0].OID, r.Result.OID, "iae"[r.Coercion], choose[byte](r.Relabels, 'b', 'i')})
		}
	}
}

// arguments writes those of a procedure as its declaration would.
func arguments(r *expr.Routine) string {
	items := make([]string, len(r.Args))
	for i, arg := range r.Args {
		if items[i] = arg.Name; i < len(r.ArgNames) {
			items[i] = parse.QuoteName(r.ArgNames[i]) + " " + items[i]
		}
	}
	last := len(items) - 1
	switch {
	case r.Variadic:
		items[last] = "VARIADIC " + items[last] + choose(strings.HasSuffix(items[last], `"any"`), "", "[]")
	case r.Class == expr.OrderedSetClass && last >= 0:
		return strings.TrimSpace(strings.Join(items[:last], ", ") + " ORDER BY " + items[last])
	}
	return strings.Join(items, ", ")
}
