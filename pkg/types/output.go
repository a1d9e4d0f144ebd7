package types

import (
	"encoding/hex"
	"strconv"

	"drupe/pkg/json"
)

// Append appends the text of a value that is not NULL. Only floats and
// timestamptz depend on the style.
func Append(dst []byte, k Kind, v Value, style *Style) []byte {
	switch k {
	case Bool:
		return append(dst, "ft"[v.Int&1])
	case Int2, Int4, Int8, Oid, Xid:
		return strconv.AppendInt(dst, v.Int, 10)
	case Float4, Float8:
		return appendFloat(dst, k, v.Float, style.ExtraFloatDigits)
	case Numeric:
		return appendNumeric(dst, v)
	case Bytea:
		return hex.AppendEncode(append(dst, `\x`...), v.Bytes)
	case UUID:
		return appendUUID(dst, v.Bytes)
	case Date:
		return appendDate(dst, v.Int)
	case Time, Timetz:
		return appendTime(dst, k, v.Int)
	case Char:
		return appendChar(dst, byte(v.Int))
	case Timestamp:
		return appendTimestamp(dst, v.Int, nil)
	case Timestamptz:
		return appendTimestamp(dst, v.Int, style.zone())
	case Interval:
		return appendInterval(dst, DurationOf(v))
	case JSONB:
		return json.Binary(v.Bytes).Append(dst)
	case Record:
		return appendRecord(dst, FieldsOf(v), style)
	case Enum:
		return append(dst, enumLabel(v)...)
	case Regclass, Regproc, Regtype, Regnamespace, Regrole, Regprocedure:
		return appendRegclass(dst, v)
	case Int2Vector, OidVector:
		return appendVector(dst, ArrayOf(k.AsArray(), v))
	}
	if k.IsArray() {
		return appendArray(dst, ArrayOf(k, v), style)
	}
	return append(dst, v.Bytes...)
}
