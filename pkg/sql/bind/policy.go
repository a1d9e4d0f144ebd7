package bind

// A segment checks a unique key against its own rows alone. A key whose equal values
// may be on different segments needs a global index, so a policy is chosen to avoid that.

import (
	"slices"
	"strings"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/table"
)

// settlePolicy gives the table the policy that the statement asks for, or else
// one that suits its unique keys, if nobody has chosen another.
func (e *editor) settlePolicy() (err error) {
	t := e.t
	isNew := e.old.Policy.Distribution == table.Hashed && len(e.old.Policy.Key) == 0 // it has no policy yet
	best, lostKey := bestKey(t), t.Policy.Distribution != e.old.Policy.Distribution
	gainsKey := slices.ContainsFunc(t.Indexes, func(x table.Index) bool { return x.IsKey() && x.OID == 0 })
	switch {
	case e.parsed.Distribution != nil:
		if t.Policy, err = e.chosenPolicy(); err != nil {
			return err
		}
	case e.inherited != nil && (best == nil || colocates(*e.inherited, best)):
		t.Policy = *e.inherited
	case isNew && best == nil:
		t.Policy = e.defaultPolicy()
	case isNew:
		t.Policy = table.Policy{Key: best, Defaulted: true}
	case t.Policy.Defaulted && best != nil && (gainsKey || lostKey) && !colocates(t.Policy, best):
		t.Policy = table.Policy{Key: best, Defaulted: true}
		e.notify(pgerror.New(pgerror.SuccessfulCompletion,
			`table "%s" is now distributed by (%s), which suits its unique keys`, t.Name, columnNames(t, best)))
	case lostKey:
		e.notify(pgerror.New(pgerror.SuccessfulCompletion,
			`table "%s" is now distributed randomly, since a column of its distribution key was dropped`, t.Name))
	}
	for i := range t.Indexes {
		if x := &t.Indexes[i]; !x.Unique || colocates(t.Policy, keyColumns(*x)) {
			x.Global = nil
		} else if x.Global == nil {
			x.Global = &table.Global{}
		}
	}
	return nil
}

// bestKey returns the columns that all unique keys have, in the order of the first,
// or else those of the primary key, or nil.
func bestKey(t *table.Descriptor) []int {
	keys := lists.Filter(t.Indexes, func(x table.Index) bool { return x.IsKey() })
	if keys == nil {
		return nil
	}
	shared := lists.Filter(keyColumns(keys[0]), func(column int) bool {
		return lists.All(keys, func(x table.Index) bool { return covers(x, column) })
	})
	if primary := slices.IndexFunc(keys, isPrimary); shared == nil && primary >= 0 {
		return keyColumns(keys[primary])
	}
	return shared
}

// keyColumns returns the table's columns that are in a key, once each.
func keyColumns(x table.Index) (columns []int) {
	for _, k := range x.Key {
		if k.Formula == nil && !slices.Contains(columns, k.Column) {
			columns = append(columns, k.Column)
		}
	}
	return columns
}

func covers(x table.Index, column int) bool {
	return slices.ContainsFunc(x.Key, func(k table.IndexColumn) bool { return k.Column == column })
}

// colocates reports whether rows that are equal in the columns are together.
func colocates(p table.Policy, columns []int) bool {
	return p.Distribution == table.Replicated ||
		len(p.Key) > 0 && !slices.ContainsFunc(p.Key, func(column int) bool { return !slices.Contains(columns, column) })
}

func columnNames(t *table.Descriptor, columns []int) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = t.Columns[column].Name
	}
	return strings.Join(names, ", ")
}

func (e *editor) chosenPolicy() (table.Policy, error) {
	clause := e.parsed.Distribution
	policy := table.Policy{Distribution: clause.Kind}
	for _, name := range clause.Key {
		i := columnIndex(e.t, name.Text)
		if i < 0 {
			return policy, pgerror.New(pgerror.UndefinedColumn,
				`column "%s" named in DISTRIBUTED BY clause does not exist`, name.Text).At(name.Offset)
		}
		if slices.Contains(policy.Key, i) {
			return policy, pgerror.New(pgerror.DuplicateColumn, "duplicate column in DISTRIBUTED BY clause").At(name.Offset)
		}
		policy.Key = append(policy.Key, i)
	}
	return policy, nil
}

// defaultPolicy takes the first column, since every type can be hashed.
func (e *editor) defaultPolicy() table.Policy {
	const lacksClause = "Table doesn't have 'DISTRIBUTED BY' clause -- "
	if len(e.t.Columns) == 0 {
		e.notify(pgerror.New(pgerror.SuccessfulCompletion, lacksClause+"It has no columns, so it is distributed randomly."))
		return table.Policy{Distribution: table.Random, Defaulted: true}
	}
	e.notify(pgerror.New(pgerror.SuccessfulCompletion,
		lacksClause+"Using column named '%s' as the Drupe data distribution key for this table.", e.t.Columns[0].Name).
		WithHint("The key decides which segment holds a row. Choose one with many distinct values, so that rows spread evenly."))
	return table.Policy{Key: []int{0}, Defaulted: true}
}

// movesRows reports whether the new policy wants a row on other segments than the old.
func (e *editor) movesRows() bool {
	was, now := e.old.Policy, e.t.Policy
	if now.Distribution != table.Hashed {
		return (was.Distribution == table.Replicated) != (now.Distribution == table.Replicated)
	}
	return !slices.EqualFunc(was.Key, now.Key, func(a, b int) bool { return e.old.Columns[a].ID == e.t.Columns[b].ID })
}
