package expr

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func randomCondition(r *rand.Rand, depth int) string {
	column, value := "ab"[r.IntN(2):][:1], func() string { return []string{"0", "1", "2", "2::int8", "NULL"}[r.IntN(5)] }
	switch kind := r.IntN(5 + 3*depth); {
	case kind < 3:
		return fmt.Sprint("(", column, []string{" = ", " <> ", " < ", " <= ", " > ", " >= "}[r.IntN(6)], value(), ")")
	case kind == 3:
		return fmt.Sprintf("(%s IN (%s, %s))", column, value(), value())
	case kind == 4:
		return "(" + column + []string{" IS NULL)", " IS NOT NULL)"}[r.IntN(2)]
	case kind == 5:
		return "(NOT " + randomCondition(r, depth-1) + ")"
	default:
		return "(" + randomCondition(r, depth-1) + []string{" AND ", " OR "}[r.IntN(2)] + randomCondition(r, depth-1) + ")"
	}
}

func TestImpliesIsSound(t *testing.T) {
	rows := vector.NewBatch([]types.Type{types.Int4.Type(), types.Int4.Type()})
	values := []types.Value{types.Null, types.IntValue(-1), types.IntValue(0), types.IntValue(1), types.IntValue(2), types.IntValue(3)}
	for _, a := range values {
		for _, b := range values {
			rows.AppendRow(a, b)
		}
	}
	r, env, proved := rand.New(rand.NewPCG(1, 2)), newEnv(t), 0
	for range 5000 {
		given, claimed := randomCondition(r, r.IntN(3)), randomCondition(r, r.IntN(2))
		condition, claim := Fold(parse(t, given, types.Int4, types.Int4)), Fold(parse(t, claimed, types.Int4, types.Int4))
		if !Implies(condition, claim) {
			continue
		}
		proved++
		if against := must(Compile(Conjunction(condition, IsNotTrue.Of(claim))).Select(env, rows)); len(against) > 0 {
			t.Errorf("%s is taken to imply %s, against row %d", given, claimed, against[0])
		}
	}
	if proved < 200 {
		t.Errorf("only %d implications were proved", proved)
	}
}

func TestStoredFunctionsAreToldApart(t *testing.T) {
	for id, f := range builtins.entries {
		if f.syntax == asCast {
			id = int(builtins.casts[[2]types.Kind{f.args[0], f.result}])
		}
		e := &Expr{Op: Call, Func: FuncID(id), Args: []*Expr{NewBigint(1), {Op: Call}}}
		if !Equal(Load(Store(e)), e) {
			t.Errorf("%s%v comes back as another function", f.name, f.args)
		}
	}
}
