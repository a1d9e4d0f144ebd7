package planner

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
)

// union appends its inputs on the segments, if some are spread over those. On the
// entry node they keep their order, which the client may be looking at.
func (b *builder) union(u *logical.Union, need logical.Set, onEntry bool) relation {
	wanted := lists.Filter(lists.UpTo(len(u.Columns)), func(i int) bool { return need.Holds(u.Columns[i]) })
	r := relation{columns: lists.Pick(u.Columns, wanted)}
	parts := lists.Map(u.Inputs, func(input logical.Result) relation {
		onEntry = onEntry || logical.OrderOf(input.Relation) != nil
		columns := lists.Pick(input.Columns, wanted)
		return b.step(input.Relation, logical.SetOf(columns...)).project(r.columns, logical.Exprs(columns))
	})
	switch {
	case onEntry:
	case !lists.All(parts, relation.isWhole):
		r.site = partitioned
	case lists.All(parts, func(part relation) bool { return part.site == anyNode }):
		r.site = anyNode
	}
	n := &plan.Append{}
	for i, part := range parts {
		if r.site == entry {
			part = b.gather(part)
		} else if r.site != part.site {
			part = b.send(part, plan.ToAny)
		}
		if i == 0 {
			r.hashes = part.hashes
		}
		r.hashes = commonKeys(r.hashes, part.hashes, logical.SetOf(r.columns...))
		r.moves, r.fed, r.varies = r.moves || part.moves, r.fed || part.fed, r.varies || part.varies
		n.Parts = append(n.Parts, part.node)
	}
	r.node = n
	return r
}

// commonKeys returns the keys, in some columns, that are in both lists.
func commonKeys(these, those []hashKey, columns logical.Set) (common []hashKey) {
	for _, a := range these {
		for _, b := range lists.Filter(those, func(b hashKey) bool { return len(b) == len(a) }) {
			key := lists.Tabulate(len(a), func(i int) logical.Set { return columns.Shared(a[i]).Shared(b[i]) })
			if !slices.ContainsFunc(key, logical.Set.IsEmpty) {
				common = append(common, key)
				break
			}
		}
	}
	return common
}

// recursion runs on the entry node, which feeds each round's rows to the next one's joins.
func (b *builder) recursion(n *logical.Recursion) relation {
	node := &plan.Recursion{Seed: b.result(n.Seed), Step: b.result(n.Step), Distinct: n.Distinct, Work: plan.WorkID(n.Work), Name: n.Name}
	return relation{node: node, columns: n.Columns}
}
