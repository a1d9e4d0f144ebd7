package copyfmt

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

func badFormat(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.BadCopyFileFormat, format, args...)
}

func rowTooBig() error {
	return pgerror.New(pgerror.ProgramLimitExceeded, "COPY row is larger than %d MB", maxRecordBytes>>20)
}

func (s *splitter) atLine(err error, line int) *pgerror.Error {
	e := pgerror.From(err)
	e.Where = fmt.Sprintf("COPY %s, line %d", s.table, line)
	return e
}

func (s *splitter) atRecord(err error, rec *record) error {
	e := s.atLine(err, rec.line)
	if !s.binary {
		e.Where += fmt.Sprintf(`: "%s"`, excerpt(s.text(rec)))
	}
	return e
}

func (s *splitter) atColumn(err error, line int, c *column) *pgerror.Error {
	e := s.atLine(err, line)
	e.Where += ", column " + c.name
	return e
}

const separatorHint = "If the fields are separated by %s, use DELIMITER %[1]s."

// commaInNumber matches a decimal comma, and commas between thousands.
var commaInNumber = regexp.MustCompile(`^\s*[-+]?[\d.,' \x{a0}\x{202f}]*,[\d.]+([eE][-+]?\d+)?\s*$`)

func (c *column) isFraction() bool { return c.Kind == types.Numeric || c.Kind.Form() == types.Floats }

func (r *Reader) atField(err error, row int, c *column, text []byte) error {
	if r.binary {
		return r.atColumn(err, r.records[row].line, c)
	}
	e := r.atColumn(r.withHint(err, row), r.records[row].line, c)
	e.Where += fmt.Sprintf(`: "%s"`, excerpt(text))
	if e.Hint == "" && c.isFraction() && commaInNumber.Match(text) {
		e.Hint = "Write numbers with a decimal point and no comma, or load the column as text and convert it."
	}
	return e
}

// extraData reports a row with too many fields.
func (r *Reader) extraData(row int) error {
	rec := &r.records[row]
	e := pgerror.From(r.withHint(badFormat("extra data after last expected column"), row))
	for i, field := range r.fieldsOf(row, rec) {
		next, _, _ := bytes.Cut(r.buf[field.Off+field.Len+1:rec.end], []byte{r.delimiter})
		withNext := r.buf[field.Off:][:int(field.Len)+1+len(next)]
		if c := &r.columns[i]; e.Hint == "" && c.isFraction() && bytes.IndexByte(withNext, '.') < 0 && commaInNumber.Match(withNext) {
			e.Hint = fmt.Sprintf(`If column %s has a decimal comma in "%s", write a decimal point.`, c.name, excerpt(withNext))
		}
	}
	return r.atRecord(e, rec)
}

// excerpt shortens text for a message.
func excerpt(text []byte) string {
	n := 100
	if len(text) <= n {
		return string(text)
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return string(text[:n]) + "..."
}

// withHint names the option that would probably have made sense of a row.
func (r *Reader) withHint(err error, row int) error {
	e, rec := pgerror.From(err), &r.records[row]
	if e.Hint != "" || e.Code == pgerror.StringDataRightTruncation {
		return e
	}
	if separator := r.likelySeparator(rec); separator != "" {
		return e.WithHint(separatorHint, literal(separator))
	}
	if r.rows+row == 0 && r.looksLikeHeading(rec) && (!r.matchHeader || rec.fields == 1 && r.width > 1) {
		return e.WithHint("If the file starts with a title or a header, give the number of lines to skip with HEADER.")
	}
	return e
}

// likelySeparator returns a character that could cut a misshapen
// record into the right number of fields.
func (r *Reader) likelySeparator(rec *record) string {
	if rec.fields == r.width || r.width < 2 {
		return ""
	}
	for _, c := range []byte("\t;|,") {
		n := bytes.Count(r.text(rec), []byte{c})
		if c != r.delimiter && (n == r.width-1 || n >= r.width && rec.fields == 1) {
			return string(c)
		}
	}
	return ""
}

func literal(separator string) string { return strings.Replace("'"+separator+"'", "'\t", `E'\t`, 1) }

// looksLikeHeading reports whether all that a record's fields hold is words.
func (r *Reader) looksLikeHeading(rec *record) bool {
	for field := range bytes.SplitSeq(r.text(rec), []byte{r.delimiter}) {
		if len(field) > 0 && !bytes.ContainsFunc(field, unicode.IsLetter) {
			return false
		}
	}
	return bytes.ContainsFunc(r.text(rec), unicode.IsLetter)
}
