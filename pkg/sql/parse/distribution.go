package parse

import (
	"drupe/pkg/pgerror"
	"drupe/pkg/table"
)

// Distribution is a DISTRIBUTED clause, which PostgreSQL's grammar lacks.
type Distribution struct {
	Kind       table.Distribution
	Key        []Name // if Kind is Hashed
	start, end int
	alters     bool // it follows the SET of an ALTER TABLE
}

// Name is an identifier and its byte offset in the text.
type Name struct {
	Text   string
	Offset int
}

// distribution reads the clause that starts at first, the word DISTRIBUTED.
// It returns nil, having read nothing, if that word is only a name.
func (l *lexer) distribution(first token, alters bool) (*Distribution, error) {
	clause := &Distribution{start: first.start, alters: alters}
	switch t := l.peek(); {
	case l.spells(t, "by"):
		clause.Kind = table.Hashed
	case l.spells(t, "randomly"):
		clause.Kind = table.Random
	case l.spells(t, "replicated"):
		clause.Kind = table.Replicated
	default:
		return nil, nil
	}
	l.next()
	if clause.Kind == table.Hashed {
		var err error
		if clause.Key, err = l.distributionKey(); err != nil {
			return nil, err
		}
	}
	clause.end = l.pos
	t := l.peek()
	if t.kind == endOfText || t.kind == semicolon || alters && t.kind == comma || l.spells(t, "partition") {
		return clause, nil
	}
	return nil, l.syntaxError(t)
}

// ReadDistribution reads what follows the word DISTRIBUTED from a string, or returns
// nil. Its names are given the string's offset.
func ReadDistribution(text string, offset int) *Distribution {
	l := lexer{text: text}
	clause, err := l.distribution(token{}, false)
	if err != nil || clause == nil || l.peek().kind != endOfText {
		return nil
	}
	for i := range clause.Key {
		clause.Key[i].Offset = offset
	}
	return clause
}

func (l *lexer) distributionKey() ([]Name, error) {
	if t := l.next(); t.kind != leftParen {
		return nil, l.syntaxError(t)
	}
	var key []Name
	for {
		t := l.next()
		if t.kind < quotedName {
			return nil, l.syntaxError(t)
		}
		key = append(key, Name{identifier(l.spelling(t)), t.start})
		switch t = l.next(); t.kind {
		case comma:
		case rightParen:
			return key, nil
		case word:
			return nil, pgerror.Unsupported("an operator class in DISTRIBUTED BY").At(t.start)
		default:
			return nil, l.syntaxError(t)
		}
	}
}

func (l *lexer) syntaxError(t token) error {
	if t.kind == endOfText {
		return pgerror.New(pgerror.SyntaxError, "syntax error at end of input").At(t.start)
	}
	return pgerror.New(pgerror.SyntaxError, `syntax error at or near "%s"`, l.spelling(t)).At(t.start)
}
