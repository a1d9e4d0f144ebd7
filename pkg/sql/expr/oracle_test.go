package expr

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// outcome writes a value or an error as the files in testdata do.
func outcome(kind types.Kind, x types.Value, err error) string {
	switch {
	case err != nil:
		return fmt.Sprintf("ERROR %s %v", pgerror.From(err).Code, err)
	case x.Null:
		return kind.Name() + " NULL"
	default:
		return kind.Name() + " [" + string(types.Append(nil, kind, x, &testStyle)) + "]"
	}
}

// Each line in testdata has an expression, and what PostgreSQL 15 made of it in
// the C locale, two hours east of UTC.
func TestAgainstPostgreSQL(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no test data")
	}
	for _, file := range files {
		for line := range strings.Lines(string(must(os.ReadFile(file)))) {
			sql, want, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "  =>  ")
			e, err := new(parser).parse(sql)
			got := outcome(0, types.Null, err)
			if err == nil {
				x, err := Compile(e).Scalar(newEnv(t))
				got = outcome(e.Type.Kind, x, err)
				x, err = Compile(Fold(e)).Scalar(newEnv(t))
				if folded := outcome(e.Type.Kind, x, err); folded != got {
					t.Errorf("%s: %s, but folded %s", sql, got, folded)
				}
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", sql, got, want)
			}
		}
	}
}
