package table

import (
	"slices"
	"strconv"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Computed is the Column of a part of a key that has a Formula.
const Computed = -1

// Formula is an expression of an index: a part of its key, or its predicate. Nobody
// changes one after sharing it.
type Formula struct {
	// Text is SQL. The first of its Pins has the columns that it uses.
	Text string
	Pins []Pin
	// Label is what a query would call it.
	Label string

	// The rest follows from those and from the table, and is made anew when that changes.
	Shown string // as in an error's detail
	Type  types.Type
	Code  []byte // for a Compiler; its columns are positions in the table
}

// Compiler makes a Formula's Code ready to run.
type Compiler func(code []byte) Evaluator

// Evaluator gives values that depend on the rows alone, and are good until its next call.
type Evaluator func(rows *vector.Batch) (*vector.Vector, error)

// Formulas returns those of an index's key, and then its predicate.
func (x *Index) Formulas() (all []*Formula) {
	for _, k := range x.Key {
		if k.Formula != nil {
			all = append(all, k.Formula)
		}
	}
	if x.Where != nil {
		all = append(all, x.Where)
	}
	return all
}

// ChangeFormulas gives an index whose Key is its own a copy of each formula, and
// then has that changed.
func (x *Index) ChangeFormulas(change func(*Formula)) {
	for i := range x.Key {
		if k := &x.Key[i]; k.Formula != nil {
			k.Formula = new(*k.Formula)
		}
	}
	if x.Where != nil {
		x.Where = new(*x.Where)
	}
	for _, f := range x.Formulas() {
		change(f)
	}
}

// IsHollow reports whether an index is only a definition. To keep rows out, it always has
// a Where whose Code is false. The Text of that is empty if no predicate was declared.
func (x *Index) IsHollow() bool { return x.Method == "gin" }

// IsPlain reports whether an index has all rows, by columns as they are.
func (x *Index) IsPlain() bool {
	return x.Where == nil && !slices.ContainsFunc(x.Key, func(k IndexColumn) bool { return k.Formula != nil })
}

// IsKey reports whether no two rows agree in the columns of an index, NULLs aside.
func (x *Index) IsKey() bool { return x.Unique && x.IsPlain() }

// KeyColumn describes a part of an index's key.
func (d *Descriptor) KeyColumn(k IndexColumn) Column {
	if k.Formula != nil {
		return Column{Name: k.Formula.Shown, Type: k.Formula.Type}
	}
	return d.Columns[k.Column]
}

// KeyLabels names the parts of an index's key as its own columns, all differently.
func (d *Descriptor) KeyLabels(x *Index) (labels []string) {
	for _, k := range x.Key {
		plain := d.KeyColumn(k).Name
		if k.Formula != nil {
			plain = k.Formula.Label
		}
		label := plain
		for n := 1; slices.Contains(labels, label); n++ {
			label = plain + strconv.Itoa(n)
		}
		labels = append(labels, label)
	}
	return labels
}

// ColumnsUnder returns the positions of the columns that an index depends on, in order.
func (d *Descriptor) ColumnsUnder(x *Index) (positions []int) {
	for _, k := range x.Key {
		if k.Formula == nil {
			positions = append(positions, k.Column)
		}
	}
	for _, f := range x.Formulas() {
		for _, c := range f.Pins[0].Columns {
			positions = append(positions, d.Position(c.ID))
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}
