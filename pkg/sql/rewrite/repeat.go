package rewrite

// A keyless join gains a key when its rows are repeated, once for each value that may match.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// arm is one of an OR, with an equality that it needs.
type arm struct {
	condition *expr.Expr
	logical.Equality
}

// armsOf returns those of an OR or an IN, if each has a key and all of them one kind.
func (k keyless) armsOf(condition *expr.Expr) (arms []arm) {
	const maxArms = 16
	var conditions []*expr.Expr
	for _, e := range expr.Disjuncts(condition) {
		if e.Op != expr.In || len(e.Args) > maxArms {
			conditions = append(conditions, e)
			continue
		}
		for _, value := range e.Args[1:] {
			conditions = append(conditions, expr.Equals.Of(e.Args[0], value))
		}
	}
	if len(conditions) > maxArms {
		return nil
	}
	for _, e := range conditions {
		equal, _ := logical.Equalities(expr.Conjuncts(e), k.left, k.right)
		i := slices.IndexFunc(equal, func(eq logical.Equality) bool {
			return !expr.MayFail(eq.Left) && !expr.MayFail(eq.Right) && eq.Left.Type.Kind == eq.Right.Type.Kind &&
				(arms == nil || eq.Left.Type.Kind == arms[0].Left.Type.Kind)
		})
		if i < 0 {
			return nil
		}
		arms = append(arms, arm{e, equal[i]})
	}
	return arms
}

// byArms repeats the sides whose keys differ from arm to arm. A pair is found by the
// first arm that holds for it.
func (k keyless) byArms(arms []arm) logical.Relation {
	number := func(i int) *expr.Expr { return expr.NewBigint(int64(i + 1)) }
	var numbers []*expr.Expr
	repeat := func(side *logical.Relation, keys []*expr.Expr) *expr.Expr {
		if areAlike(keys) {
			return keys[0]
		}
		n := k.Vars.New(types.Int8.Type())
		pick := &expr.Expr{Op: expr.Switch, Type: keys[0].Type.Kind.Type(), Args: []*expr.Expr{n.Expr()}}
		for i, key := range keys {
			pick.Args = append(pick.Args, number(i), key)
		}
		pick.Args = append(pick.Args, expr.NewConst(pick.Type, types.Null))
		var key logical.Column
		*side, key = k.column(&logical.ProjectSet{Input: *side, Calls: []expr.SetCall{countTo(len(arms))}, Columns: []logical.Column{n}}, pick)
		numbers = append(numbers, n.Expr())
		return key.Expr()
	}
	leftKeys := lists.Map(arms, func(a arm) *expr.Expr { return a.Left })
	collapses := k.Kind != logical.Inner && !areAlike(leftKeys)
	var original numberedRows
	if collapses {
		original = k.numbered(&k.Left)
	}
	leftKey := repeat(&k.Left, leftKeys)
	k.on = append(k.on, expr.Equals.Of(leftKey, repeat(&k.Right, lists.Map(arms, func(a arm) *expr.Expr { return a.Right }))))
	first := &expr.Expr{Op: expr.Case, Type: types.Int8.Type()}
	for i, a := range arms {
		first.Args = append(first.Args, a.condition, number(i))
	}
	first.Args = append(first.Args, expr.NewBigint(0))
	switch len(numbers) {
	case 0:
		k.on = append(k.on, expr.Greater.Of(first, expr.NewBigint(0)))
	case 1:
		k.on = append(k.on, expr.IsTrue.Of(expr.Equals.Of(numbers[0], first)))
	default:
		k.on = append(k.on, expr.Equals.Of(numbers[0], numbers[1]), expr.IsTrue.Of(expr.Equals.Of(numbers[0], first)))
	}
	if k.On = expr.Conjunction(k.on...); !collapses {
		return k.Join
	}
	return k.collapse(original, numbers[0])
}

// byElements repeats the array's rows for each distinct element, and at least once.
func (k keyless) byElements(subject, array *expr.Expr) logical.Relation {
	side := &k.Right
	if k.left.UsedBy(array) {
		side = &k.Left
	}
	unnest, _, err := new(expr.Typer).SetFunction("unnest", []*expr.Expr{array})
	if err != nil || len(unnest.Columns) != 1 {
		return k.Join
	}
	rows := k.numbered(side)
	element, one, first := k.Vars.New(unnest.Columns[0]), k.Vars.New(types.Int8.Type()), k.Vars.New(types.Int8.Type())
	*side = &logical.Aggregate{
		Input:   &logical.ProjectSet{Input: *side, Calls: []expr.SetCall{unnest, countTo(1)}, Columns: []logical.Column{element, one}},
		GroupBy: []logical.Column{rows.serial, element}, Carried: slices.Clone(rows.columns),
		Calls: []expr.Aggregate{aggregateOf("max", one.Expr())}, Columns: []logical.Column{first},
	}
	if k.On = expr.Conjunction(append(k.on, expr.Equals.Of(subject, element.Expr()))...); side == &k.Right {
		return k.Join
	}
	return k.collapse(rows, first.Expr())
}

// numberedRows are those of a side before it is repeated.
type numberedRows struct {
	serial  logical.Column
	columns []logical.Column
}

func (k keyless) numbered(side *logical.Relation) (rows numberedRows) {
	rows.columns = logical.ColumnsOf(*side)
	*side, rows.serial = k.column(*side, expr.Serial())
	return rows
}

// collapse makes a join whose left rows have been repeated give what it did before.
// One copy of each has the number 1.
func (k keyless) collapse(rows numberedRows, number *expr.Expr) logical.Relation {
	kind, bySerial := k.Kind, []logical.Column{rows.serial}
	if kind == logical.Inner {
		return k.Join
	}
	matched, anyMatched := k.Vars.New(types.Bool.Type()), k.Vars.New(types.Bool.Type())
	calls := []expr.Aggregate{aggregateOf("bool_or", matched.Expr())}
	if kind == logical.Left {
		k.Right = computing(k.Right, matched, expr.NewBool(true))
		w := &logical.Window{
			Input: k.Join, PartitionBy: bySerial, Columns: []logical.Column{anyMatched},
			Calls: []expr.WindowCall{{Aggregate: &calls[0], Type: anyMatched.Type}},
		}
		lone := expr.Conjunction(expr.IsNull.Of(anyMatched.Expr()), expr.Equals.Of(number, expr.NewBigint(1)))
		return logical.Where(w, expr.Disjunction(matched.Expr(), lone))
	}
	if kind == logical.Mark {
		anyMatched = k.Mark
	}
	k.Kind, k.Mark = logical.Mark, matched
	a := &logical.Aggregate{Input: k.Join, GroupBy: bySerial, Carried: rows.columns, Calls: calls, Columns: []logical.Column{anyMatched}}
	switch kind {
	case logical.Semi:
		return logical.Where(a, anyMatched.Expr())
	case logical.Anti:
		return logical.Where(a, expr.Negation(anyMatched.Expr()))
	default:
		return a
	}
}

func areAlike(keys []*expr.Expr) bool {
	return lists.All(keys, func(key *expr.Expr) bool { return expr.Equal(key, keys[0]) })
}

func aggregateOf(name string, arg *expr.Expr) expr.Aggregate {
	return must(new(expr.Typer).Aggregate(name, []*expr.Expr{arg}))
}

func countTo(n int) expr.SetCall {
	call, _, err := new(expr.Typer).SetFunction("generate_series", []*expr.Expr{expr.NewBigint(1), expr.NewBigint(int64(n))})
	return must(call, err)
}
