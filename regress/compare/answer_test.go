package compare

import (
	"errors"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgtype"
)

// answer makes rows of a text, a numeric and a float.
func answer(rows ...string) Answer {
	a := Answer{Types: []uint32{pgtype.TextOID, pgtype.NumericOID, pgtype.Float8OID}}
	for _, row := range rows {
		a.Rows = append(a.Rows, strings.Split(row, "|"))
	}
	return a
}

func TestDiff(t *testing.T) {
	want := answer("NULL|10|0.3", "b|1.50|0", "b|1.50|0")
	retyped, retagged := want, want
	retyped.Types = []uint32{pgtype.VarcharOID, pgtype.NumericOID, pgtype.Float8OID}
	retagged.Tag = "UPDATE 3"
	anyScale := Rules{AnyScale: []int{1}}
	for name, c := range map[string]struct {
		rules Rules
		got   Answer
		kind  string
	}{
		"any order":       {Rules{}, answer("b|1.50|0", "NULL|10|0.3", "b|1.50|0"), ""},
		"one order":       {Rules{Ordered: true}, answer("b|1.50|0", "NULL|10|0.3", "b|1.50|0"), "wrong order"},
		"rounding":        {Rules{}, answer("b|1.50|-0", "b|1.50|0", "NULL|10|0.30000000000000004"), ""},
		"beyond rounding": {Rules{}, answer("NULL|10|0.3001", "b|1.50|0", "b|1.50|0"), "wrong rows"},
		"infinity":        {Rules{}, answer("NULL|10|Infinity", "b|1.50|0", "b|1.50|0"), "wrong rows"},
		"scale":           {Rules{}, answer("NULL|10|0.3", "b|1.5|0", "b|1.50|0"), "wrong rows"},
		"any scale":       {anyScale, answer("b|1.5|0", "NULL|10.0|0.3", "b|1.50|0"), ""},
		"whole zeros":     {anyScale, answer("NULL|1|0.3", "b|1.50|0", "b|1.50|0"), "wrong rows"},
		"null":            {Rules{}, answer(Null+"|10|0.3", "b|1.50|0", "b|1.50|0"), "wrong rows"},
		"lost duplicate":  {Rules{}, answer("NULL|10|0.3", "b|1.50|0"), "wrong rows"},
		"other duplicate": {Rules{}, answer("NULL|10|0.3", "NULL|10|0.3", "b|1.50|0"), "wrong rows"},
		"types":           {Rules{}, retyped, "wrong column types"},
		"tag":             {Rules{}, retagged, "wrong command tag"},
		"error":           {Rules{}, Answer{Err: errors.New("no\nmore")}, "no"},
	} {
		var kind string
		if d := c.rules.Diff(c.got, want); d != nil {
			kind = d.Kind
		}
		if kind != c.kind {
			t.Errorf("%s: got %q, want %q", name, kind, c.kind)
		}
	}
}
