package parse

import (
	"regexp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

var bareName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// QuoteName returns a name as it must be spelled in SQL.
func QuoteName(name string) string {
	if bareName.MatchString(name) {
		if scan, err := pg.Scan(name); err == nil && scan.Tokens[0].KeywordKind <= pg.KeywordKind_UNRESERVED_KEYWORD {
			return name
		}
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
