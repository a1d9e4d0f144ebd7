package parse

import (
	"slices"
	"strings"
	"sync"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// Keyword is a row of pg_get_keywords.
type Keyword struct {
	Word string
	Code byte // U, C, T or R, from the least reserved
	Bare bool // it can name a column of a result without AS
}

// Keywords lists those of the grammar, in order. Its tokens are named after them.
var Keywords = sync.OnceValue(func() (list []Keyword) {
	for token := range pg.Token_value {
		word := strings.ToLower(strings.TrimSuffix(token, "_P"))
		if scan, err := pg.Scan(word); err == nil && scan.Tokens[0].KeywordKind != pg.KeywordKind_NO_KEYWORD {
			trees, err := parseTrees("SELECT 1 " + word)
			bare := err == nil && trees[0].Stmt.GetSelectStmt().TargetList[0].GetResTarget().Name == word
			list = append(list, Keyword{word, " UCTR"[scan.Tokens[0].KeywordKind], bare})
		}
	}
	slices.SortFunc(list, func(a, b Keyword) int { return strings.Compare(a.Word, b.Word) })
	return list
})
