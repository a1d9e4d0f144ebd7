// Package parse turns SQL text into parse trees, with PostgreSQL's own grammar
// plus the DISTRIBUTED clause.
package parse

import (
	"errors"
	"fmt"
	"math"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"github.com/pganalyze/pg_query_go/v6/parser"
	"google.golang.org/protobuf/proto"

	"drupe/pkg/pgerror"
)

// Parse returns the statements of the text, leaving out empty ones. Positions
// in the trees and in errors count bytes from the start of the whole text.
func Parse(text string) ([]Statement, error) {
	statements, err := parseStatements(text)
	if err != nil {
		return nil, hidePasswordIn(err, text)
	}
	return statements, nil
}

func parseStatements(text string) ([]Statement, error) {
	if err := checkText(text); err != nil {
		return nil, err
	}
	clauses, values, err := screen(text)
	if err != nil {
		return nil, err
	}
	var plain []plainRows
	for _, pos := range values {
		if p := readRows(text, pos); len(p.rows) > 0 {
			plain = append(plain, p)
		}
	}
	trees, err := parseTrees(blank(text, clauses, plain))
	if err != nil {
		return nil, err
	}
	statements := make([]Statement, len(trees))
	for i, tree := range trees {
		start, end := int(tree.StmtLocation), len(text)
		if tree.StmtLen > 0 {
			end = start + int(tree.StmtLen)
		}
		s := Statement{Tree: tree.Stmt, text: text[:end], start: start, whole: text}
		for ; len(plain) > 0 && plain[0].start < end; plain = plain[1:] {
			if !plain[0].restore(s.Tree) {
				return nil, pgerror.Unsupported("INSERT within a definition").At(plain[0].start)
			}
		}
		if len(clauses) > 0 && clauses[0].start < end {
			s.Distribution, clauses = clauses[0], clauses[1:]
			if s.Tree.GetCreateStmt() == nil && s.Tree.GetCreateTableAsStmt() == nil &&
				s.Tree.GetAlterTableStmt().GetObjtype() != pg.ObjectType_OBJECT_TABLE {
				l := lexer{text: text, pos: s.Distribution.start}
				return nil, l.syntaxError(l.next())
			}
		}
		statements[i] = s
	}
	return statements, nil
}

// blank overwrites clauses and rows with spaces, so that offsets stay as they are.
func blank(text string, clauses []*Distribution, plain []plainRows) string {
	if len(clauses) == 0 && len(plain) == 0 {
		return text
	}
	blanked := []byte(text)
	erase := func(start, end int) {
		for i := start; i < end; i++ {
			blanked[i] = ' '
		}
	}
	for _, p := range plain {
		erase(p.start, p.end)
	}
	for _, clause := range clauses {
		if erase(clause.start, clause.end); clause.alters {
			copy(blanked[clause.start:], "LOGGED") // a subcommand that changes nothing
		}
	}
	return string(blanked)
}

func parseTrees(text string) ([]*pg.RawStmt, error) {
	encoded, err := parser.ParseToProtobuf(text)
	if failure, ok := errors.AsType[*parser.Error](err); ok {
		return nil, grammarError(text, failure)
	}
	var result pg.ParseResult
	if err == nil {
		// The depth is bounded already, but a level may be several messages.
		err = proto.UnmarshalOptions{RecursionLimit: math.MaxInt32}.Unmarshal(encoded, &result)
	}
	if err != nil {
		return nil, fmt.Errorf("decode parse tree: %w", err)
	}
	return result.Stmts, nil
}

// grammarCodes restores the SQLSTATEs that the library drops, from how each
// message starts. All others are syntax errors.
var grammarCodes = map[string]pgerror.Code{
	"invalid byte sequence":    pgerror.CharacterNotInRepertoire,
	"precision for type float": pgerror.InvalidParameterValue,
	"UNIQUE predicate is not":  pgerror.FeatureNotSupported,
	"MATCH PARTIAL not":        pgerror.FeatureNotSupported,
}

func grammarError(text string, failure *parser.Error) error {
	report := pgerror.New(pgerror.SyntaxError, "%s", strings.ToValidUTF8(failure.Message, "?"))
	if strings.HasPrefix(failure.Message, "memory exhausted") { // the grammar's own stack
		report = tooDeep()
	}
	for prefix, code := range grammarCodes {
		if strings.HasPrefix(failure.Message, prefix) {
			report.Code = code
		}
	}
	if failure.Cursorpos == 0 {
		return report
	}
	characters := 0
	for offset := range text {
		if characters++; characters == failure.Cursorpos {
			return report.At(offset)
		}
	}
	return report.At(len(text))
}
