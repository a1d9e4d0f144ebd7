package types

import "math"

func parseInt(k Kind, text []byte) (Value, error) {
	if n, ok := parsePlainInt(text); ok && fitsKind(n, k) {
		return Value{Int: n}, nil
	}
	s := scanner(trimSpace(text))
	sign := s.sign()
	if !isDigit(s.peek()) {
		return Value{}, badSyntax(k, text)
	}
	n, ok := s.signed(sign)
	if !ok || !fitsKind(n, k) || k == Oid && (n < math.MinInt32 || n > math.MaxUint32) || k == Xid && n < 0 {
		return Value{}, numberOutOfRange(`value "%s" is out of range for type %s`, string(text), k)
	}
	if !s.done() {
		return Value{}, badSyntax(k, text)
	}
	return Value{Int: n}, nil
}

// parsePlainInt reads the common spelling: digits alone, few enough for any
// kind of 32 bits or more.
func parsePlainInt(text []byte) (int64, bool) {
	var n int64
	for _, c := range text {
		if !isDigit(c) {
			return 0, false
		}
		n = n*10 + int64(c-'0')
	}
	return n, len(text) > 0 && len(text) <= 9
}

// parseOid takes a negative number as its 32 bits.
func parseOid(text []byte) (Value, error) {
	v, err := parseInt(Oid, text)
	return IntValue(uint32(v.Int)), err
}

// boolWords are the spellings of a boolean. Each may be cut down to its shortest length.
var boolWords = [...]struct {
	word     string
	shortest int
	value    bool
}{
	{"true", 1, true}, {"false", 1, false}, {"1", 1, true}, {"0", 1, false},
	{"yes", 1, true}, {"no", 1, false}, {"on", 2, true}, {"off", 2, false},
}

func parseBool(text []byte) (Value, error) {
	s := scanner(trimSpace(text))
	for _, w := range &boolWords {
		if len(s) >= w.shortest && len(s) <= len(w.word) && s.is(w.word[:len(s)]) {
			return BoolValue(w.value), nil
		}
	}
	return Value{}, badSyntax(Bool, text)
}
