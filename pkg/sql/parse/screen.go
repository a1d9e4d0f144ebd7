package parse

import (
	"strings"
	"unicode/utf8"

	"drupe/pkg/pgerror"
)

// MaxBytes bounds a text.
const MaxBytes = 32 << 20

// A tree takes a few hundred bytes a token, so its size needs its own bound.
const maxTokens = 5_000_000

// TooLong is the error for a text beyond MaxBytes.
func TooLong(bytes int) error {
	return pgerror.New(pgerror.ProgramLimitExceeded, "statement is too long").
		WithDetail("It has %d bytes, and the limit is %d.", bytes, MaxBytes).
		WithHint("Use COPY to load many rows.")
}

// checkText refuses what is too long, or is not UTF-8 without zero bytes.
func checkText(text string) error {
	if len(text) > MaxBytes {
		return TooLong(len(text))
	}
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return nil
	}
	for {
		r, size := utf8.DecodeRuneInString(text)
		if r == 0 || r == utf8.RuneError && size == 1 {
			return pgerror.New(pgerror.CharacterNotInRepertoire,
				`invalid byte sequence for encoding "UTF8": 0x%02x`, text[0])
		}
		text = text[size:]
	}
}

// screen refuses what the C parser must not be given. It finds the DISTRIBUTED
// clauses, and where the rows of each INSERT ... VALUES start.
func screen(text string) (clauses []*Distribution, values []int, _ error) {
	var (
		l       = lexer{text: text}
		depth   gauge
		verb    = semicolon // the statement's first token
		hasBody bool        // a CREATE has got past its name
		t, last token
	)
	for range maxTokens {
		last, t = t, l.next()
		if !depth.add(t.kind) {
			return nil, nil, tooDeep().At(t.start)
		}
		if l.rereadBytes > MaxBytes { // quadratic, and beyond the reach of a cancel
			return nil, nil, pgerror.New(pgerror.StatementTooComplex, "too many comments start with no space between them").At(t.start)
		}
		if verb == semicolon || t.kind == semicolon {
			verb, hasBody = t.kind, false
		}
		switch t.kind {
		case endOfText:
			return clauses, values, nil
		case junkNumber: // later grammars read 0x1F and 1_000
			return nil, nil, pgerror.New(pgerror.SyntaxError,
				`trailing junk after numeric literal at or near "%s"`, l.spelling(t)).At(t.start)
		case wordSelect, wordValues, wordOfRelation:
			if verb == wordInsert && len(depth.outer) == 0 {
				if verb = word; t.kind == wordValues {
					values = append(values, t.end)
				}
			}
		case rightParen, wordAs:
			hasBody = verb == wordCreate
		case wordDistributed:
			alters := verb == wordAlter && l.spells(last, "set")
			if len(depth.outer) > 0 || !hasBody && !alters {
				continue
			}
			switch clause, err := l.distribution(t, alters); {
			case err != nil:
				return nil, nil, err
			case clause != nil && alters: // a second one is left to the grammar to refuse
				clauses, verb = append(clauses, clause), word
			case clause != nil:
				clauses, hasBody = append(clauses, clause), false
			}
		default:
		}
	}
	return nil, nil, pgerror.New(pgerror.ProgramLimitExceeded, "statement is too long").
		WithDetail("The limit is %d tokens.", maxTokens).WithHint("Use COPY to load many rows.")
}

func tooDeep() *pgerror.Error {
	return pgerror.New(pgerror.StatementTooComplex, "statement is nested too deeply").
		WithDetail("Operators, parentheses, joins and set operations may nest at most %d levels.", maxDepth)
}
