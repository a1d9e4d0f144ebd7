// Package picture writes and reads dates and numbers by the templates of
// to_char, to_date, to_timestamp and to_number, in the C locale.
package picture

import (
	"strings"
	"unicode/utf8"

	"drupe/pkg/pgerror"
)

// maxTemplateBytes keeps a parsed template, and what it writes, small.
const maxTemplateBytes = 1 << 20

func checkLength(template string) error {
	if len(template) > maxTemplateBytes {
		return pgerror.New(pgerror.ProgramLimitExceeded, "a formatting template may take at most %d MB", maxTemplateBytes>>20)
	}
	return nil
}

// cutLiteral takes quoted text, or else one character, off a template.
func cutLiteral(template string) (chars []string, quoted bool, rest string) {
	rest, quoted = strings.CutPrefix(template, `"`)
	for rest != "" {
		if quoted && rest[0] == '"' {
			return chars, quoted, rest[1:]
		}
		if len(rest) > 1 && rest[0] == '\\' && (quoted || rest[1] == '"') {
			rest = rest[1:]
		}
		_, size := utf8.DecodeRuneInString(rest)
		if chars, rest = append(chars, rest[:size]), rest[size:]; !quoted {
			break
		}
	}
	return chars, quoted, rest
}

// cutKeyword takes a word, in upper or in lower case, off a template.
func cutKeyword(template *string, upper string) (spelled string) {
	if len(*template) < len(upper) {
		return ""
	}
	if spelled = (*template)[:len(upper)]; !strings.EqualFold(spelled, upper) || spelled != upper && spelled != strings.ToLower(upper) {
		return ""
	}
	*template = (*template)[len(upper):]
	return spelled
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// appendLike appends a capitalised word in the case in which its keyword is spelled.
func appendLike(dst []byte, word, keyword string) []byte {
	for i := range len(word) {
		c := word[i]
		if isLower(keyword[0]) && isLower(c|0x20) {
			c |= 0x20
		} else if isLower(c) && !isLower(keyword[1]) {
			c &^= 0x20
		}
		dst = append(dst, c)
	}
	return dst
}

// ordinalSuffix returns the letters that follow the digits of an ordinal number.
func ordinalSuffix(digits []byte) string {
	n := len(digits)
	if last := digits[n-1]; '1' <= last && last <= '3' && (n == 1 || digits[n-2] != '1') {
		return [...]string{"st", "nd", "rd"}[last-'1']
	}
	return "th"
}

func appendRepeated(dst []byte, c byte, n int) []byte {
	for range n {
		dst = append(dst, c)
	}
	return dst
}

// input is the text that is still to be read.
type input []byte

// peek returns the next byte, or zero at the end.
func (in input) peek() byte {
	if len(in) == 0 {
		return 0
	}
	return in[0]
}

// skip passes one character, if there is one.
func (in *input) skip() {
	_, size := utf8.DecodeRune(*in)
	*in = (*in)[size:]
}

func (in *input) skipSpaces() (n int) {
	for ; isSpace(in.peek()); n++ {
		in.skip()
	}
	return n
}
