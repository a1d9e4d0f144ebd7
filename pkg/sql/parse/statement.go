package parse

import (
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
	whole string
}

// Text returns all that the client sent with the statement.
func (s Statement) Text() string { return s.whole }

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

// LastWord returns the statement's last unquoted word, in lower case.
func (s Statement) LastWord() (last string) {
	l := lexer{text: s.text, pos: s.start}
	for t := l.next(); t.kind != endOfText; t = l.next() {
		if t.kind >= word && !l.spells(t, "uescape") {
			last = l.spelling(t)
		}
	}
	return strings.ToLower(last)
}

// Source returns the statement's own text, and the offset at which that starts.
func (s Statement) Source() (text string, offset int) { return s.text[s.start:], s.start }
