package system

import (
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// indexOf returns the index that an object is.
func indexOf(o *catalog.Object) *table.Index {
	return &o.Table.Indexes[slices.IndexFunc(o.Table.Indexes, func(x table.Index) bool { return x.OID == o.OID })]
}

func methodOf(x *table.Index) string { return choose(x.Method == "", "btree", x.Method) }

// keyOf gives zero for an expression.
func keyOf(t *table.Descriptor, x *table.Index) []heap.ColumnID {
	ids := make([]heap.ColumnID, len(x.Key))
	for i, k := range x.Key {
		ids[i] = t.KeyColumn(k).ID
	}
	return ids
}

type index struct {
	IndexRelID, IndRelID      types.OID
	IndNAtts, IndNKeyAtts     int
	IndIsUnique, IndIsPrimary bool
	IndKey                    []heap.ColumnID
	IndCollation, IndClass    []types.OID
	IndExprs, IndPred         *string
	IndOption                 []int
}

func (s *Source) indexes(add func(index)) {
	const descending, nullsFirst = 1, 2
	for o := range s.objects(catalog.Index) {
		t, x := o.Table, indexOf(o)
		row := index{
			IndexRelID: o.OID, IndRelID: t.OID, IndNAtts: len(x.Key), IndNKeyAtts: len(x.Key),
			IndIsUnique: x.Unique, IndIsPrimary: x.Constraint == table.PrimaryKey, IndKey: keyOf(t, x),
		}
		if slices.Contains(row.IndKey, 0) {
			row.IndExprs = new(expressionHandle(s.listing.Get(t.OID), o.OID))
		}
		if x.Where != nil && x.Where.Text != "" {
			row.IndPred = new(expressionHandle(o, o.OID))
		}
		for _, k := range x.Key {
			kind := t.KeyColumn(k).Type.Kind
			row.IndCollation, row.IndClass = append(row.IndCollation, layoutOf(kind).TypCollation), append(row.IndClass, operatorClassOf(kind))
			row.IndOption = append(row.IndOption, choose(k.Descending, descending, 0)|choose(k.NullsFirst, nullsFirst, 0))
		}
		add(row)
	}
}

// constraint is one of any kind.
type constraint struct {
	oid           types.OID
	name, comment string
	letter        byte // its contype
	columns       []heap.ColumnID
	index         *table.Index // one of these three is set
	check         *table.Check
	foreign       *table.ForeignKey
}

func constraintsOf(t *table.Descriptor) (list []constraint) {
	for i, x := range t.Indexes {
		if x.Constraint != table.NoConstraint {
			letter := choose[byte](x.Constraint == table.PrimaryKey, 'p', 'u')
			list = append(list, constraint{x.OID, x.Name, x.ConstraintComment, letter, keyOf(t, &x), &t.Indexes[i], nil, nil})
		}
	}
	for i, c := range t.Checks {
		list = append(list, constraint{c.OID, c.Name, c.Comment, 'c', c.Columns(), nil, &t.Checks[i], nil})
	}
	for i, k := range t.ForeignKeys {
		list = append(list, constraint{k.OID, k.Name, k.Comment, 'f', k.Columns, nil, nil, &t.ForeignKeys[i]})
	}
	return list
}

type constraintRow struct {
	OID, ConNamespace, ConRelID, ConIndID, ConfRelID       types.OID
	ConName                                                string
	ConType, ConfUpdType, ConfDelType, ConfMatchType       byte
	ConValidated, ConNoInherit, ConDeferrable, ConDeferred bool
	ConKey, ConfKey, ConfDelSetCols                        []heap.ColumnID
	ConBin                                                 *string
}

func (s *Source) constraints(add func(constraintRow)) {
	for o := range s.objects(catalog.Table) {
		for _, c := range constraintsOf(o.Table) {
			row := constraintRow{
				OID: c.oid, ConName: c.name, ConNamespace: o.Parent, ConRelID: o.OID, ConType: c.letter, ConKey: c.columns,
				ConfUpdType: ' ', ConfDelType: ' ', ConfMatchType: ' ', ConValidated: true,
			}
			switch {
			case c.check != nil:
				row.ConValidated, row.ConBin = !c.check.NotValid, new(expressionHandle(o, c.oid))
			case c.foreign != nil:
				row.refer(c.foreign)
			default:
				row.ConIndID, row.ConNoInherit = c.index.OID, true
			}
			add(row)
		}
	}
}
