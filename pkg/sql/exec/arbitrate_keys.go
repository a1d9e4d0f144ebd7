package exec

import (
	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// indexKeys has the key that each row of a batch has in a unique index.
type indexKeys struct {
	key   projection
	where *expr.Evaluator

	values *vector.Batch
	exists []bool // otherwise the row cannot conflict
}

func newIndexKeys(n plan.IndexKey) *indexKeys {
	return &indexKeys{key: newProjection(n.Key), where: expr.Compile(n.Where)}
}

func (k *indexKeys) take(env *Env, b *vector.Batch) error {
	chosen, err := k.where.Select(&env.Env, b)
	if err != nil {
		return err
	}
	k.exists = make([]bool, b.Rows)
	for _, row := range chosen {
		k.exists[row] = true
	}
	k.values, err = k.key.eval(env, b)
	return err
}

func (k *indexKeys) existing(rows vector.Selection) vector.Selection {
	return lists.Filter(rows, func(row int32) bool { return k.exists[row] })
}

// globalArbiter also has an entry for each row, and the segment of that.
type globalArbiter struct {
	*plan.GlobalArbiter
	*indexKeys
	router  *table.Router
	entries vector.Batch // followed by their numbers
	homes   []int64
}

// keySet holds keys of any index.
type keySet map[keyIn]bool

type keyIn struct {
	index *indexKeys
	key   string
}

func (k *indexKeys) at(row int32) keyIn {
	var key []byte
	for _, v := range k.values.Columns {
		key = types.AppendOrdered(key, v.Kind, v.Value(int(row)))
	}
	return keyIn{k, string(key)}
}

func (s keySet) has(k *indexKeys, row int32) bool { return len(s) > 0 && k.exists[row] && s[k.at(row)] }

func (s keySet) add(k *indexKeys, row int32) {
	if k.exists[row] {
		s[k.at(row)] = true
	}
}

// dependent returns the rows that must wait if the earlier of two is to win: those that
// share a global key with an earlier row, or any key with an earlier one that waits.
// Rows that share a local key reach their segment in order.
func (a *arbitrate) dependent(rows vector.Selection) (waiting vector.Selection) {
	if len(rows) < 2 {
		return nil
	}
	earlier := keySet{}
	for _, row := range rows {
		waits := false
		for _, k := range a.locals {
			waits = waits || earlier.has(k, row)
		}
		for _, k := range a.keys {
			waits = waits || earlier.has(k.indexKeys, row)
			earlier.add(k.indexKeys, row)
		}
		if waits {
			waiting = append(waiting, row)
			for _, k := range a.locals {
				earlier.add(k, row)
			}
		}
	}
	return waiting
}
