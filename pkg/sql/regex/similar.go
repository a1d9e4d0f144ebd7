package regex

import (
	"bytes"
	"unicode/utf8"

	"drupe/pkg/pgerror"
)

// AppendSimilar appends the regular expression for a pattern of SIMILAR TO. The
// escape is one character or none. What lies between two escaped double quotes
// becomes the only group.
func AppendSimilar(dst, pattern, escape []byte) ([]byte, error) {
	separators := []string{"){1,1}?(", "){1,1}(?:"}
	var escaped bool
	// Within brackets, members counts what has been read, not counting a leading ^.
	var depth, members int
	dst = append(dst, "^(?:"...)
	for len(pattern) > 0 {
		r, size := utf8.DecodeRune(pattern)
		char := pattern[:size]
		pattern = pattern[size:]
		switch {
		case escaped && r == '"' && depth == 0:
			if len(separators) == 0 {
				return nil, pgerror.New(pgerror.InvalidUseOfEscapeCharacter,
					"SQL regular expression may not contain more than two escape-double-quote separators")
			}
			dst, separators, escaped = append(dst, separators[0]...), separators[1:], false
		case escaped:
			dst, escaped = append(append(dst, '\\'), char...), false
			members++
		case bytes.Equal(char, escape):
			escaped = true
		case depth > 0:
			switch {
			case r == '\\':
				dst = append(dst, '\\')
			case r == ']' && members > 0:
				depth--
			case r == '[':
				depth++
			case r == '^' && members == 0 && dst[len(dst)-1] == '[':
				members--
			}
			dst = append(dst, char...)
			members++
		case r == '[':
			dst, depth, members = append(dst, '['), 1, 0
		case similarSpellings[r] != "":
			dst = append(dst, similarSpellings[r]...)
		default:
			dst = append(dst, char...)
		}
	}
	return append(dst, ")$"...), nil
}

var similarSpellings = map[rune]string{'%': ".*", '_': ".", '(': "(?:", '\\': `\\`, '.': `\.`, '^': `\^`, '$': `\$`}
