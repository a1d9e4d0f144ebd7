package parse

import "drupe/pkg/types"

// minLiftedRowsBytes is the length from which a text is worth LiftRows.
const minLiftedRowsBytes = 4 << 10

// Rows reads the rows of a VALUES that has only literals.
type Rows struct {
	lexer
	ended bool
}

// LiftRows takes a long INSERT INTO table [(columns)] VALUES apart, into a COPY of
// those columns and its data. Whether the rest of the text is fit for that shows
// only as the rows are read.
func LiftRows(text string) (copyFrom string, _ *Rows) {
	r := Rows{lexer: lexer{text: text}}
	if len(text) < minLiftedRowsBytes || r.next().kind != wordInsert || !r.spells(r.next(), "into") {
		return "", nil
	}
	start := r.pos
	isName := func(t token) bool { return t.kind == word || t.kind == quotedName }
	names := func(separator tokenKind) (after token) {
		for after.kind = separator; after.kind == separator; after = r.next() {
			if !isName(r.next()) {
				return token{}
			}
		}
		return after
	}
	t := names(dot)
	if t.kind == leftParen && names(comma).kind == rightParen {
		t = r.next()
	}
	if t.kind != wordValues || checkText(text) != nil {
		return "", nil
	}
	rows := r
	return "COPY " + text[start:t.start] + " FROM STDIN", &rows
}

// Ended reports whether all rows have been read, and nothing follows them.
func (r *Rows) Ended() bool { return r.ended }

// Next fills in a row. It fails if what comes is not that many literals. A number
// of any kind is a Numeric, and NULL is a Void.
func (r *Rows) Next(row []Literal) (ok bool) {
	before := leftParen
	for i := range row {
		if r.next().kind != before {
			return false
		}
		switch t := r.next(); {
		case t.kind == number:
			row[i] = Literal{types.Numeric, r.spelling(t)}
		case t.kind == minus && isDigit(r.at(0)) && r.next().kind == number:
			row[i] = Literal{types.Numeric, r.text[t.start:r.pos]}
		case r.spells(t, "null"):
			row[i] = Literal{Kind: types.Void}
		case r.spells(t, "true") || r.spells(t, "false"):
			row[i] = Literal{types.Bool, r.spelling(t)}
		default:
			row[i].Kind = types.Unknown
			if row[i].Text, ok = unquote(t.kind, r.spelling(t)); !ok {
				return false
			}
		}
		before = comma
	}
	if r.next().kind != rightParen {
		return false
	}
	after := r.next().kind
	r.ended = after == endOfText || after == semicolon && r.next().kind == endOfText
	return r.ended || after == comma
}
