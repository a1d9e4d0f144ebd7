package types_test

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"drupe/pkg/types"
)

func TestEnumsSortAsDeclared(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		labels := rapid.SliceOfNDistinct(rapid.StringMatching(`[ a-cé]{0,3}`), 0, 12, rapid.ID).Draw(t, "labels")
		members := types.NewMembers(labels)
		for i := range rapid.IntRange(0, 150).Draw(t, "additions") {
			at := rapid.OneOf(rapid.Just(len(labels)), rapid.IntRange(0, len(labels))).Draw(t, "at")
			labels, members = slices.Insert(labels, at, strconv.Itoa(i)), types.InsertMember(members, at, strconv.Itoa(i))
		}
		enum := types.EnumType(16384, "e", members)
		var last types.Value
		for i, label := range labels {
			v, err := types.Parse(enum, []byte(label), nil, nil)
			if err != nil || string(types.Append(nil, types.Enum, v, nil)) != label {
				t.Fatalf("%q reads as %q, %v", label, v.Bytes, err)
			}
			if i > 0 && types.Compare(types.Enum, last, v) >= 0 {
				t.Fatalf("%q sorts before %q", v.Bytes, last.Bytes)
			}
			last = v
		}
	})
}
