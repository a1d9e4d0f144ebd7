package parse

import (
	"slices"
	"testing"
)

func TestNames(t *testing.T) {
	for text, want := range map[string][]string{
		`S`: {"s"}, ` Public . "A.""b" `: {"public", `A."b`}, `a-b`: {"a-b"},
		``: nil, `a.`: nil, `.a`: nil, `a b`: nil, `"a`: nil, `"a"b`: nil,
	} {
		if got := Names(text, "."); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
