package parse

import (
	"cmp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// Statement is one parsed statement. Nobody changes it.
type Statement struct {
	// Tree is for package bind alone.
	Tree *pg.Node
	// Distribution is nil if the statement has no such clause.
	Distribution *Distribution

	text  string // the whole text, as far as the statement's end
	start int
}

// EndsTransaction reports whether the statement may run in a failed block.
func (s Statement) EndsTransaction() bool {
	switch s.Tree.GetTransactionStmt().GetKind() {
	case pg.TransactionStmtKind_TRANS_STMT_COMMIT, pg.TransactionStmtKind_TRANS_STMT_ROLLBACK,
		pg.TransactionStmtKind_TRANS_STMT_PREPARE, pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_TO:
		return true
	default:
		return false
	}
}

// NeedsSnapshot is false for the statements that may come before a REPEATABLE
// READ transaction fixes its snapshot.
func (s Statement) NeedsSnapshot() bool {
	switch s.Tree.GetNode().(type) {
	case *pg.Node_TransactionStmt, *pg.Node_VariableSetStmt, *pg.Node_VariableShowStmt, *pg.Node_CheckPointStmt:
		return false
	default:
		return true
	}
}

// leadsOn holds the words that do not yet say what a command is.
var leadsOn = map[string]bool{
	"CREATE": true, "ALTER": true, "DROP": true, "REFRESH": true, "OR": true, "REPLACE": true,
	"UNIQUE": true, "TEMP": true, "TEMPORARY": true, "UNLOGGED": true, "RECURSIVE": true,
	"MATERIALIZED": true, "FOREIGN": true, "EVENT": true, "DEFAULT": true, "SET": true,
}

// Command returns the statement's leading keywords, such as CREATE INDEX, for
// use in messages.
func (s Statement) Command() Name {
	l := lexer{text: s.text, pos: s.start}
	offset := l.peek().start
	var words []string
	for len(words) == 0 || leadsOn[words[len(words)-1]] {
		words = append(words, strings.ToUpper(l.spelling(l.next())))
	}
	return Name{strings.Join(words, " "), offset}
}

// DefaultText returns the expression of the DEFAULT constraint that starts at
// an offset. It stops at the end of the column's definition or at limit,
// whichever comes first. Tokens are replaced as respell says, by their offsets.
func (s Statement) DefaultText(offset, limit int, respell map[int]string) string {
	l := lexer{text: s.text[:min(limit, len(s.text))], pos: offset}
	for t := l.next(); t.kind != endOfText && !l.spells(t, "default"); {
		t = l.next()
	}
	var text strings.Builder
	for depth, end := 0, l.peek().start; ; end = l.pos {
		t := l.next()
		switch t.kind {
		case leftParen, leftBracket:
			depth++
		case rightParen, rightBracket:
			depth--
		default:
		}
		if t.kind == endOfText || depth < 0 || depth == 0 && t.kind == comma {
			return text.String()
		}
		if t.start > end {
			text.WriteByte(' ')
		}
		text.WriteString(cmp.Or(respell[t.start], l.spelling(t)))
	}
}
