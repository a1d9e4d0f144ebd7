package bind

// A segment checks a unique key against its own rows alone. So rows that are
// equal in the key must be on one segment, or on all.

import (
	"slices"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/table"
)

// settlePolicy gives the table the policy that the statement asks for, or else
// one that suits its unique keys, if nobody has chosen another.
func (e *editor) settlePolicy() (err error) {
	t := e.t
	isNew := e.old.Policy.Distribution == table.Hashed && len(e.old.Policy.Key) == 0 // it has no policy yet
	shared, hasKeys := sharedKey(t)
	switch {
	case e.parsed.Distribution != nil:
		if t.Policy, err = e.chosenPolicy(); err != nil {
			return err
		}
	case e.inherited != nil && (!hasKeys || colocates(*e.inherited, shared)):
		t.Policy = *e.inherited
	case isNew && !hasKeys:
		t.Policy = e.defaultPolicy()
	case isNew:
		t.Policy = table.Policy{Key: shared, Defaulted: true}
	case t.Policy.Defaulted && len(shared) > 0 && !colocates(t.Policy, shared):
		t.Policy = table.Policy{Key: shared, Defaulted: true}
		e.notify(pgerror.New(pgerror.SuccessfulCompletion,
			`table "%s" is now distributed by (%s), which its unique keys need`, t.Name, columnNames(t, shared)))
	case t.Policy.Distribution != e.old.Policy.Distribution:
		e.notify(pgerror.New(pgerror.SuccessfulCompletion,
			`table "%s" is now distributed randomly, since a column of its distribution key was dropped`, t.Name))
	}
	if !hasKeys || colocates(t.Policy, shared) {
		return nil
	}
	return splitKey(t, shared)
}

// sharedKey returns the columns that all unique keys have, in the order of the first.
func sharedKey(t *table.Descriptor) (shared []int, hasKeys bool) {
	for _, x := range t.Indexes {
		if !x.Unique {
			continue
		}
		for _, k := range x.Key {
			if !hasKeys && !slices.Contains(shared, k.Column) {
				shared = append(shared, k.Column)
			}
		}
		shared, hasKeys = slices.DeleteFunc(shared, func(column int) bool { return !covers(x, column) }), true
	}
	return shared, hasKeys
}

func covers(x table.Index, column int) bool {
	return slices.ContainsFunc(x.Key, func(k table.IndexColumn) bool { return k.Column == column })
}

// colocates reports whether rows that are equal in the columns are together.
func colocates(p table.Policy, columns []int) bool {
	return p.Distribution == table.Replicated ||
		len(p.Key) > 0 && !slices.ContainsFunc(p.Key, func(column int) bool { return !slices.Contains(columns, column) })
}

func splitKey(t *table.Descriptor, shared []int) error {
	err := pgerror.Unsupported("a unique key that does not contain the distribution key")
	switch {
	case t.Policy.Distribution == table.Random:
		err = pgerror.Unsupported("a unique key on a randomly distributed table")
	case len(t.Policy.Key) > 0:
		err = err.WithDetail(`Table "%s" is distributed by (%s).`, t.Name, columnNames(t, t.Policy.Key))
	}
	if len(shared) == 0 {
		return err.WithHint("Give all unique keys a column in common, or make the table DISTRIBUTED REPLICATED.")
	}
	return err.WithHint("Make the table DISTRIBUTED BY (%s), or DISTRIBUTED REPLICATED.", columnNames(t, shared))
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
