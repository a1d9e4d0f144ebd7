package types

import (
	"encoding/binary"
	"math"

	"drupe/pkg/json"
	"drupe/pkg/pgerror"
)

// AppendBinary appends a value that is not NULL, in the protocol's binary format.
func AppendBinary(dst []byte, k Kind, v Value) []byte {
	switch k {
	case Bool, Char:
		return append(dst, byte(v.Int))
	case Int2:
		return binary.BigEndian.AppendUint16(dst, uint16(v.Int))
	case Int4, Date, Oid, Xid:
		return binary.BigEndian.AppendUint32(dst, uint32(v.Int))
	case Timetz:
		return appendBinaryTimetz(dst, v.Int)
	case Int8, Time, Timestamp, Timestamptz:
		return binary.BigEndian.AppendUint64(dst, uint64(v.Int))
	case Float4:
		return binary.BigEndian.AppendUint32(dst, math.Float32bits(float32(v.Float)))
	case Float8:
		return binary.BigEndian.AppendUint64(dst, math.Float64bits(v.Float))
	case Numeric:
		return appendBinaryNumeric(dst, v)
	case JSONB:
		return json.Binary(v.Bytes).Append(append(dst, jsonbVersion))
	case Record:
		return appendBinaryRecord(dst, FieldsOf(v))
	case Enum:
		return append(dst, enumLabel(v)...)
	case Regclass, Regproc, Regtype, Regnamespace, Regrole, Regprocedure:
		return append(dst, v.Bytes[:oidSize]...)
	case Int2Vector, OidVector:
		k = k.AsArray()
	}
	if k.IsArray() {
		return appendBinaryArray(dst, ArrayOf(k, v), k.Element().OID())
	}
	return append(dst, v.Bytes...)
}

// AppendBinaryAs is AppendBinary for a type that may be an array of an enum, which
// says which enum that is.
func AppendBinaryAs(dst []byte, t Type, v Value) []byte {
	if t.Kind == Enum.Array() {
		return appendBinaryArray(dst, ArrayOf(t.Kind, v), t.EnumOID())
	}
	return AppendBinary(dst, t.Kind, v)
}

// ParseBinary reads and validates a value in the protocol's binary format,
// applying the modifier as an assignment does. The result's Bytes may lie in b.
func ParseBinary(t Type, b []byte) (Value, error) {
	if t.Kind.IsArray() {
		return parseBinaryArray(t.Element(), b)
	}
	if t.Kind == Enum {
		return parseEnum(t, b, nil)
	}
	v, err := parseBinary(t.Kind, b)
	if err != nil {
		return Value{}, err
	}
	return Fit(t, v, false, nil)
}

// BinaryParserFor returns ParseBinary for one type, with short cuts for common values.
func BinaryParserFor(t Type) Parser {
	switch {
	case t.Kind == Int4 || t.Kind == Date:
		return func(b []byte, _ *Style, _ *[]byte) (Value, error) {
			if len(b) == 4 {
				if n := int64(int32(binary.BigEndian.Uint32(b))); t.Kind == Int4 || isValidDate(n) {
					return Value{Int: n}, nil
				}
			}
			return ParseBinary(t, b)
		}
	case t.Kind == Int8 || t == Timestamp.Type() || t == Timestamptz.Type():
		return func(b []byte, _ *Style, _ *[]byte) (Value, error) {
			if len(b) == 8 {
				if n := int64(binary.BigEndian.Uint64(b)); t.Kind == Int8 || isValidTimestamp(n) {
					return Value{Int: n}, nil
				}
			}
			return ParseBinary(t, b)
		}
	case t == Text.Type() || t == Varchar.Type():
		return func(b []byte, _ *Style, _ *[]byte) (Value, error) { return Value{Bytes: b}, ValidateText(b) }
	case t.Kind == Numeric && t.Mod != 0:
		precision, scale := t.precisionAndScale()
		limit := uint64(Pow10[min(precision, len(Pow10)-1)])
		return func(b []byte, _ *Style, _ *[]byte) (Value, error) {
			if n, ok := shortBinaryNumeric(b, scale); ok && magnitude(n) < limit {
				return Value{Int: n, Scale: int16(scale)}, nil
			}
			return ParseBinary(t, b)
		}
	}
	return func(b []byte, _ *Style, _ *[]byte) (Value, error) { return ParseBinary(t, b) }
}

func parseBinary(k Kind, b []byte) (Value, error) {
	switch k {
	case Numeric:
		return parseBinaryNumeric(b)
	case JSON, JSONB:
		return parseBinaryJSON(k, b)
	case Record:
		return recordInput()
	case Regclass, Regproc, Regtype, Regnamespace, Regrole, Regprocedure:
		return referenceInput(k)
	case Int2Vector, OidVector:
		return parseBinaryArray(k.AsArray().Element().Type(), b)
	case Bytea:
		return Value{Bytes: b}, nil
	case Void:
		return Value{}, checkSize(b, 0)
	case Unknown, Text, Varchar, Bpchar, Name:
		if k == Name && len(b) > maxNameBytes {
			return Value{}, pgerror.New(pgerror.NameTooLong, "identifier too long").
				WithDetail("Identifier must be less than %d characters.", maxNameBytes+1)
		}
		return Value{Bytes: b}, ValidateText(b)
	default:
		if err := checkSize(b, int(k.Size())); err != nil {
			return Value{}, err
		}
		return parseFixedSize(k, b)
	}
}

func parseFixedSize(k Kind, b []byte) (Value, error) {
	switch k {
	case Bool:
		return BoolValue(b[0] != 0), nil
	case Int2:
		return IntValue(int16(binary.BigEndian.Uint16(b))), nil
	case Int4:
		return IntValue(int32(binary.BigEndian.Uint32(b))), nil
	case Oid, Xid:
		return IntValue(binary.BigEndian.Uint32(b)), nil
	case Int8:
		return IntValue(binary.BigEndian.Uint64(b)), nil
	case Float4:
		return Value{Float: float64(math.Float32frombits(binary.BigEndian.Uint32(b)))}, nil
	case Float8:
		return Value{Float: math.Float64frombits(binary.BigEndian.Uint64(b))}, nil
	case Char:
		return Value{Int: int64(b[0])}, nil
	case Time, Timetz:
		return parseBinaryTime(k, b)
	case Date:
		date := int64(int32(binary.BigEndian.Uint32(b)))
		if isFiniteDate(date) && !isValidDate(date) {
			return Value{}, dateOverflow()
		}
		return IntValue(date), nil
	case Timestamp, Timestamptz:
		ts := int64(binary.BigEndian.Uint64(b))
		if isFinite(ts) && !isValidTimestamp(ts) {
			return Value{}, timestampOverflow()
		}
		return IntValue(ts), nil
	default:
		return Value{Bytes: b}, nil
	}
}

func checkSize(b []byte, size int) error {
	switch {
	case len(b) < size:
		return pgerror.New(pgerror.ProtocolViolation, "insufficient data left in message")
	case len(b) > size:
		return pgerror.New(pgerror.InvalidBinaryRepresentation, "incorrect binary data format")
	}
	return nil
}
