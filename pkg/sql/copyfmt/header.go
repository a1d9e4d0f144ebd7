package copyfmt

import (
	"bytes"
	"strings"
	"unicode"
)

const (
	byteOrderMark = "\uFEFF"
	maxTitleRows  = 10 // that are searched for the header
)

// skippedHeader is what is odd about a line that HEADER skipped unread. Columns of
// text take anything, so no value would give such a file away.
type skippedHeader struct {
	unnamed   bool   // it does not spell the columns' names
	title     bool   // all that it has is its first field
	separator string // that would have given it the right fields
}

func (r *Reader) readHeader() error {
	if r.binary {
		return r.readSignature()
	}
	if err := r.refill(len(byteOrderMark)); err != nil {
		return err
	}
	if bytes.HasPrefix(r.buf, []byte(byteOrderMark)) {
		r.pos = len(byteOrderMark)
	}
	// Whoever counts the lines of a long header counts the empty ones too.
	r.skipEmpty = r.width > 1 && r.headerLines == 1
	for i := 0; i < r.headerLines && !r.done; i++ {
		if err := r.readRecords(1); err != nil {
			return err
		}
	}
	r.skipEmpty = r.width > 1
	if !r.matchHeader {
		if len(r.records) > 0 && !r.trustHeader && r.width > 0 {
			rec := &r.records[0]
			rest := r.buf[r.fields[0].Off+r.fields[0].Len : rec.end]
			r.header = skippedHeader{
				unnamed: r.checkNames(0) != nil, separator: r.likelySeparator(rec),
				title: r.width > 1 && len(bytes.Trim(rest, string(r.delimiter))) == 0,
			}
		}
		return nil
	}
	if len(r.records) == 0 {
		return r.atLine(wrongHeaderWidth(0, r.width), r.line+1)
	}
	if err := r.checkNames(0); err != nil {
		return r.atRecord(r.withHint(err, 0), &r.records[0])
	}
	return nil
}

// checkNames compares a record with the columns' names.
func (r *Reader) checkNames(row int) error {
	if fields := r.records[row].fields; fields != r.width {
		return wrongHeaderWidth(fields, r.width)
	}
	for i, c := range r.columns {
		const mismatch = `column name mismatch in header line field %d: got %s, expected "%s"`
		if string(r.bytes(r.fields[row*r.width+i])) == r.null {
			return badFormat(mismatch, i+1, `null value ("`+r.null+`")`, c.name)
		}
		field, _, err := r.unescape(r.fields[row*r.width+i])
		if err != nil {
			return err
		}
		if got := string(r.bytes(field)); !strings.EqualFold(strings.TrimSpace(got), strings.TrimSpace(c.name)) {
			return badFormat(mismatch, i+1, `"`+got+`"`, c.name)
		}
	}
	return nil
}

func wrongHeaderWidth(got, want int) error {
	return badFormat("wrong number of fields in header line: got %d, expected %d", got, want)
}

// checkFirstRows refuses a file whose first rows converted, but whose header says
// that it is being misread.
func (r *Reader) checkFirstRows() error {
	for row := 0; r.header.unnamed && row < min(r.batch.Rows, maxTitleRows-r.rows); row++ {
		rec, first := &r.records[row], r.rows+row == 0
		switch {
		case r.checkNames(row) == nil || first && r.header.title && r.header.separator == "" && r.allWords(rec):
			return r.atRecord(badFormat(`the row looks like a header, with a name for column "%s"`, r.columns[0].name).
				WithHint("Use HEADER %d to skip it too, or HEADER 1 if it is data.", rec.line), rec)
		case first && r.header.separator != "" && bytes.IndexByte(r.text(rec), r.header.separator[0]) >= 0:
			return r.atRecord(badFormat(`the header has another separator, and no name for column "%s"`, r.columns[1].name).
				WithHint(separatorHint+" If they are not, use HEADER 1.", literal(r.header.separator)), rec)
		}
	}
	return nil
}

func (r *Reader) allWords(first *record) bool {
	for _, field := range r.fieldsOf(0, first) {
		if !bytes.ContainsFunc(r.bytes(field), unicode.IsLetter) {
			return false
		}
	}
	return true
}
