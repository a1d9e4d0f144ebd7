package types

// Parser reads a value from text that has passed ValidateText. The result's
// Bytes may lie in text or in *scratch, which is overwritten and may be nil.
type Parser func(text []byte, style *Style, scratch *[]byte) (Value, error)

// Parse reads a value of type t, applying the modifier as an assignment does.
// Parser describes the arguments.
func Parse(t Type, text []byte, style *Style, scratch *[]byte) (Value, error) {
	if t.Kind.IsArray() {
		return parseArray(t, text, style, scratch)
	}
	if t.Kind.IsReference() {
		return referenceInput(t.Kind)
	}
	if t.Kind == Enum {
		return parseEnum(t, text, scratch)
	}
	if t.Kind == Interval {
		// The modifier also says what a bare number means.
		return parseInterval(t, text, scratch)
	}
	v, err := parsers[t.Kind](text, style, scratch)
	if err != nil {
		return Value{}, err
	}
	return Fit(t, v, false, scratch)
}

// ParserFor returns Parse for one type, with the choices made in advance.
func ParserFor(t Type) Parser {
	switch {
	case t.Kind.IsArray() || t.Kind.IsReference():
	case t.Kind == Enum:
		return enumParser(t)
	case t.Mod == 0:
		return parsers[t.Kind]
	case t.Kind == Varchar || t.Kind == Bpchar:
		return func(text []byte, _ *Style, scratch *[]byte) (Value, error) {
			return fitString(t, text, false, scratch)
		}
	case t.Kind == Numeric:
		return numericParser(t)
	}
	return func(text []byte, style *Style, scratch *[]byte) (Value, error) {
		return Parse(t, text, style, scratch)
	}
}

// numericParser passes plain text that needs no rounding straight through.
func numericParser(t Type) Parser {
	precision, scale := t.precisionAndScale()
	limit := uint64(Pow10[min(precision, len(Pow10)-1)])
	return func(text []byte, _ *Style, _ *[]byte) (Value, error) {
		if n, given, ok := parsePlainDecimal(text); ok && int(given) <= scale {
			if n, ok = shiftLeft(n, scale-int(given)); ok && magnitude(n) < limit {
				return Value{Int: n, Scale: int16(scale)}, nil
			}
		}
		return Parse(t, text, nil, nil)
	}
}

// parsers holds the parser of each kind without a modifier.
var parsers = [...]Parser{
	Unknown: parseString,
	Text:    parseString,
	Varchar: parseString,
	Bpchar:  parseString,
	Bytea:   parseBytea,
	UUID:    parseUUID,
	Date:    parseDate,
	Char:    parseChar,

	Record:     func([]byte, *Style, *[]byte) (Value, error) { return recordInput() },
	JSON:       parseJSON,
	JSONB:      parseJSONB,
	Int2Vector: func(b []byte, _ *Style, _ *[]byte) (Value, error) { return parseVector(Int2, b) },
	OidVector:  func(b []byte, _ *Style, _ *[]byte) (Value, error) { return parseVector(Oid, b) },

	Bool:    func(b []byte, _ *Style, _ *[]byte) (Value, error) { return parseBool(b) },
	Int2:    func(b []byte, _ *Style, _ *[]byte) (Value, error) { return parseInt(Int2, b) },
	Int4:    func(b []byte, _ *Style, _ *[]byte) (Value, error) { return parseInt(Int4, b) },
	Int8:    func(b []byte, _ *Style, _ *[]byte) (Value, error) { return parseInt(Int8, b) },
	Xid:     func(b []byte, _ *Style, _ *[]byte) (Value, error) { return parseInt(Xid, b) },
	Oid:     func(b []byte, _ *Style, _ *[]byte) (Value, error) { return parseOid(b) },
	Float4:  func(b []byte, _ *Style, _ *[]byte) (Value, error) { return parseFloat(Float4, b) },
	Float8:  func(b []byte, _ *Style, _ *[]byte) (Value, error) { return parseFloat(Float8, b) },
	Numeric: func(b []byte, _ *Style, _ *[]byte) (Value, error) { return parseNumeric(b) },
	Name:    func(b []byte, _ *Style, _ *[]byte) (Value, error) { return Value{Bytes: clipName(b)}, nil },
	Void:    func([]byte, *Style, *[]byte) (Value, error) { return Value{}, nil },

	Time:        func(b []byte, s *Style, _ *[]byte) (Value, error) { return parseTime(Time, b, s) },
	Timetz:      func(b []byte, s *Style, _ *[]byte) (Value, error) { return parseTime(Timetz, b, s) },
	Timestamp:   func(b []byte, s *Style, _ *[]byte) (Value, error) { return parseTimestamp(Timestamp, b, s) },
	Timestamptz: func(b []byte, s *Style, _ *[]byte) (Value, error) { return parseTimestamp(Timestamptz, b, s) },
	Interval: func(b []byte, _ *Style, scratch *[]byte) (Value, error) {
		return parseInterval(Interval.Type(), b, scratch)
	},
}

func parseString(text []byte, _ *Style, _ *[]byte) (Value, error) { return Value{Bytes: text}, nil }

// Fit applies t's modifier to a value of t's kind, as a cast (explicit) or an
// assignment does. The result's Bytes may lie in v's or in *scratch, which is
// overwritten and may be nil.
func Fit(t Type, v Value, explicit bool, scratch *[]byte) (Value, error) {
	if t.Mod == 0 || v.Null {
		return v, nil
	}
	if t.Kind.IsArray() {
		return fitArray(t, v, explicit, scratch)
	}
	switch t.Kind {
	case Varchar, Bpchar:
		return fitString(t, v.Bytes, explicit, scratch)
	case Numeric:
		precision, scale := t.precisionAndScale()
		return FitNumeric(v, precision, scale)
	case Timestamp, Timestamptz:
		if isFinite(v.Int) {
			v.Int, _ = roundMicros(v.Int, int(t.Typmod())) // no timestamp is near overflow
		}
		return v, nil
	case Time, Timetz:
		return fitTime(t, v), nil
	case Interval:
		return fitInterval(t, DurationOf(v), scratch)
	default:
		return v, nil
	}
}
