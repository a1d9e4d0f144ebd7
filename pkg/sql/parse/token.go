package parse

import (
	"strings"
	"unicode/utf8"
)

// token is a span of the text.
type token struct {
	kind       tokenKind
	start, end int
}

// tokenKind tells apart the tokens and keywords that this package acts on.
// Any other keyword is a word.
type tokenKind uint8

const (
	endOfText    tokenKind = iota
	unterminated           // a quote or comment that runs to the end
	number
	junkNumber // digits that run into letters
	plainString
	escapeString
	dollarString
	bitString
	otherString // with an N or U& prefix, or continued on another line
	parameter
	operator
	minus
	typecast
	leftParen
	rightParen
	leftBracket
	rightBracket
	comma
	semicolon
	dot
	otherSymbol
	quotedName

	word // it and all that follow are unquoted words
	wordAlter
	wordAnd
	wordAs
	wordBetween
	wordCase
	wordCreate
	wordDistributed
	wordEnd
	wordFrom
	wordIn
	wordInsert
	wordIs
	wordLike
	wordNot
	wordOr
	wordSelect
	wordValues
	wordWhere
	wordOfCase     // starts an arm of CASE
	wordOfClause   // starts a clause that may follow WHERE
	wordOfOperator // any other that acts as an operator
	wordOfRelation // combines two relations
)

var keywords = map[string]tokenKind{
	"alter": wordAlter, "and": wordAnd, "as": wordAs, "between": wordBetween, "case": wordCase,
	"create": wordCreate, "distributed": wordDistributed, "end": wordEnd, "from": wordFrom,
	"in": wordIn, "insert": wordInsert, "is": wordIs, "like": wordLike, "ilike": wordLike,
	"not": wordNot, "or": wordOr, "select": wordSelect, "values": wordValues, "where": wordWhere,

	"when": wordOfCase, "then": wordOfCase, "else": wordOfCase,

	"group": wordOfClause, "having": wordOfClause, "window": wordOfClause, "order": wordOfClause,
	"limit": wordOfClause, "offset": wordOfClause, "fetch": wordOfClause, "for": wordOfClause,

	"at": wordOfOperator, "collate": wordOfOperator, "isnull": wordOfOperator, "notnull": wordOfOperator,
	"operator": wordOfOperator, "overlaps": wordOfOperator, "similar": wordOfOperator,

	"join": wordOfRelation, "union": wordOfRelation, "intersect": wordOfRelation, "except": wordOfRelation,
}

func classify(text string) tokenKind {
	var lower [len("distributed")]byte
	if len(text) > len(lower) {
		return word
	}
	for i := range len(text) {
		lower[i] = toLower(text[i])
	}
	if kind, ok := keywords[string(lower[:len(text)])]; ok {
		return kind
	}
	return word
}

func toLower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

const maxNameBytes = 63

// identifier returns the name that a word or a quoted name stands for.
func identifier(text string) string {
	var name []byte
	if text[0] == '"' {
		name = []byte(strings.ReplaceAll(text[1:len(text)-1], `""`, `"`))
	} else {
		for i := range len(text) {
			name = append(name, toLower(text[i]))
		}
	}
	end := min(len(name), maxNameBytes)
	for end < len(name) && !utf8.RuneStart(name[end]) {
		end--
	}
	return string(name[:end])
}
