package plan

import (
	"math"
	"testing"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

func TestFragmentSurvivesEncoding(t *testing.T) {
	float := func(f float64) *expr.Expr { return expr.NewConst(types.Float8.Type(), types.Value{Float: f}) }
	deep := expr.NewColumn(0, types.Bool.Type())
	for range 10_000 {
		deep = &expr.Expr{Op: expr.Not, Type: deep.Type, Args: []*expr.Expr{deep}}
	}
	long := &expr.Expr{Op: expr.In, Args: lists.Map(lists.UpTo(140_000), func(i int) *expr.Expr { return float(float64(i)) })}
	exprs := []*expr.Expr{
		deep, long, float(math.Copysign(0, -1)), float(math.Inf(-1)),
		expr.NewConst(types.Text.Type(), types.TextValue("")), expr.NewConst(types.Text.Type(), types.Null),
		expr.NewConst(types.Bytea.Type(), types.TextValue("\xff\x00")), float(math.NaN()),
	}
	f := NewFragment(&Project{Unary{&Receive{Leaf{[]types.Type{types.Bool.Type()}}}}, exprs})
	got, err := Decode(f.Encode())
	if err != nil {
		t.Fatal(err)
	}
	if got.ID != f.ID || len(got.InputTypes()) != 1 {
		t.Errorf("fragment %d has input %v", got.ID, got.InputTypes())
	}
	for i, e := range got.Root.(*Project).Exprs {
		if bothNaN := math.IsNaN(e.Value.Float) && math.IsNaN(exprs[i].Value.Float); !bothNaN && !expr.Equal(e, exprs[i]) {
			t.Errorf("expression %d changed", i)
		}
	}
}

func TestDecodeRefusesDamage(t *testing.T) {
	data := NewFragment(&Limit{Unary: Unary{&ViewScan{Name: "v"}}}).Encode()
	for n := range data {
		if _, err := Decode(data[:n]); err == nil {
			t.Errorf("decoded the first %d bytes", n)
		}
	}
	if _, err := Decode(NewFragment(nil).Encode()); err == nil {
		t.Error("decoded an empty fragment")
	}
}
