package json

import (
	"bytes"
	"iter"
)

// Text is one valid JSON value with no space around it, whose strings can all be
// decoded. So nothing here checks the grammar.
type Text []byte

// Trim returns the value in valid JSON. Its strings may not be decodable.
func Trim(valid []byte) Text { return bytes.Trim(valid, " \t\r\n") }

// Open returns the value in valid JSON, unless a string has an escape that
// stands for no character.
func Open(valid []byte) (Text, error) {
	if !bytes.Contains(valid, []byte(`\u`)) {
		return Trim(valid), nil
	}
	return Trim(valid), (&parser{lexer: lexer{text: valid, decodes: true}}).document()
}

// Type implements Value.
func (t Text) Type() Type {
	switch t[0] {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case 't', 'f':
		return Boolean
	case 'n':
		return Null
	}
	return Number
}

// stringEnd returns the offset after the string that starts at i.
func (t Text) stringEnd(i int) int {
	for i++; t[i] != '"'; i++ {
		if t[i] == '\\' {
			i++
		}
	}
	return i + 1
}

// valueAt returns the first value or key from offset i on, and where it ends.
// At the end of a container there is none.
func (t Text) valueAt(i int) (Text, int) {
	for isSpace(t[i]) || t[i] == ',' || t[i] == ':' {
		i++
	}
	start := i
	for depth := 0; ; i++ {
		switch c := t[i]; c {
		case '"':
			i = t.stringEnd(i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return t[start:i], i
			}
		case ',', ':', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return t[start:i], i
			}
		}
	}
}

// items gives an array's elements, or an object's keys and values in turn.
func (t Text) items(yield func(Text) bool) {
	if t.Type().IsScalar() {
		return
	}
	for item, end := t.valueAt(1); len(item) > 0 && yield(item); {
		item, end = t.valueAt(end)
	}
}

// Members implements Value.
func (t Text) Members() iter.Seq2[[]byte, Text] {
	return func(yield func([]byte, Text) bool) {
		var key []byte
		for item := range t.items {
			if t[0] == '{' && key == nil {
				if key = item[1 : len(item)-1]; bytes.IndexByte(key, '\\') >= 0 {
					key = appendUnquoted(nil, item)
				}
				continue
			}
			if !yield(key, item) {
				return
			}
			key = nil
		}
	}
}

// Len implements Value.
func (t Text) Len() (n int) {
	for range t.items {
		n++
	}
	if t.Type() == Object {
		return n / 2
	}
	return n
}

// Field implements Value. Of several with one key, the last counts.
func (t Text) Field(key []byte) (found Text) {
	if t.Type() != Object {
		return nil
	}
	for k, v := range t.Members() {
		if bytes.Equal(k, key) {
			found = v
		}
	}
	return found
}

// Index implements Value.
func (t Text) Index(i int) Text {
	if t.Type() != Array {
		return nil
	}
	if i < 0 {
		i += t.Len()
	}
	for item := range t.items {
		if i--; i == -1 {
			return item
		}
	}
	return nil
}

// Append implements Value.
func (t Text) Append(dst []byte) []byte { return append(dst, t...) }

// AppendText implements Value.
func (t Text) AppendText(dst []byte) []byte {
	if t.Type() == String {
		return appendUnquoted(dst, t)
	}
	return t.Append(dst)
}

// AppendWithoutNulls implements Value. It also drops all space, and spells
// strings anew.
func (t Text) AppendWithoutNulls(dst []byte) []byte {
	var characters []byte
	key := 0 // where the last string starts in dst
	for i := 0; i < len(t); i++ {
		switch c := t[i]; {
		case isSpace(c):
		case c == '"':
			end := t.stringEnd(i)
			characters = appendUnquoted(characters[:0], t[i:end])
			key, i = len(dst), end-1
			dst = AppendString(dst, characters)
		case i == 0:
			dst = append(dst, c)
		case c == 'n' && dst[len(dst)-1] == ':':
			dst, i = bytes.TrimSuffix(dst[:key], []byte{','}), i+len("ull")
		case c != ',' || dst[len(dst)-1] != '{':
			dst = append(dst, c)
		}
	}
	return dst
}
