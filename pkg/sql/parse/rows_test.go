package parse

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"
)

func TestPlainRowsAreAsTheGrammarMakesThem(t *testing.T) {
	item := rapid.SampledFrom([]string{
		"0", "-0", "007", "2147483647", "2147483648", "-2147483648", "- /**/ 5", "1.", ".5", "-1.5e-3", "1E5", "+1", "- -1",
		"''", "'it''s é'", `E'a\n\\\''`, `E'\x41'`, "$$a'b$$", "$q$ $q$", "'a'\n'b'", "B'1'", "N'a'",
		"NULL", "true", "FALSE", "Default", "$1", "$012", "a", "f(1)", "(1)", "1::text", "-'1'", "", "1 1",
	})
	row := rapid.Map(rapid.SliceOfN(item, 1, 2), func(items []string) string { return "(" + strings.Join(items, ", ") + ")" })
	head := rapid.SampledFrom([]string{
		"INSERT INTO t VALUES ", "insert into s.values (a) overriding system value values", "INSERT INTO values ",
		"INSERT INTO t SELECT 1 UNION VALUES ", "INSERT INTO t WITH w AS (VALUES (1), (2)) VALUES ", "SELECT 1; INSERT INTO t VALUES ",
	})
	tail := rapid.SampledFrom([]string{"", ",", " UNION VALUES (1), (2)", " LIMIT 1 RETURNING *", "; INSERT INTO u VALUES (1), (2)", " é é"})
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text := head.Draw(t, "head") + strings.Join(rapid.SliceOfN(row, 2, 4).Draw(t, "rows"), ",-- ,\n") + tail.Draw(t, "tail")
			want, wantErr := parseTrees(text)
			got, err := Parse(text)
			if (err == nil) != (wantErr == nil) || len(got) != len(want) {
				t.Fatalf("%s: got %v, want %v", text, err, wantErr)
			}
			for i := range got {
				if !proto.Equal(got[i].Tree, want[i].Stmt) {
					t.Fatalf("%s:\n got %v\nwant %v", text, got[i].Tree, want[i].Stmt)
				}
			}
		}
	})
}

func BenchmarkParseRows(b *testing.B) {
	text := "INSERT INTO t VALUES (0)"
	for i := range 1000 {
		text += fmt.Sprintf(", (%d, %d, %d.25, '2024-01-02', 'note %[1]d')", i, i*7, i*13)
	}
	for b.Loop() {
		if _, err := Parse(text); err != nil {
			b.Fatal(err)
		}
	}
}
