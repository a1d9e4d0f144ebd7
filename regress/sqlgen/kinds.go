package sqlgen

import (
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"drupe/regress/compare"
)

// kind is a SQL type, with what the generator knows of its values.
type kind int

const (
	integer kind = iota
	bigint
	smallint
	decimal // a numeric whose scale is always 2
	numeric // one whose scale varies
	float
	text
	varchar
	char
	date
	timestamp
	boolean
	array
	jsonb
	kindCount
)

// kinds describes each kind. The values of kinds that can be compared overlap, so that joins find rows,
// and the first ones are the most frequent.
var kinds = [kindCount]struct {
	name   string // in templates
	column string // columns of one kind share their name, for USING and NATURAL
	sql    string
	oid    uint32
	values []string
}{
	integer:   {"int", "i", "int4", pgtype.Int4OID, split("1|2|3|0|4|5|-1|7|9|12|-3|100")},
	bigint:    {"bigint", "l", "int8", pgtype.Int8OID, split("1|2|3|0|4|6|-1|7|12|4294967297|-5000000000")},
	smallint:  {"smallint", "h", "int2", pgtype.Int2OID, split("1|2|3|0|4|5|-1|8|300")},
	decimal:   {"decimal", "d", "numeric(14,2)", pgtype.NumericOID, split("1.00|2.00|3.00|0.00|2.50|0.25|-1.00|4.00|0.07|99.99")},
	numeric:   {"numeric", "n", "numeric", pgtype.NumericOID, split("1|2.0|1.00|3|2.5|0|0.250|-1.0|2.50|4|0.001|12345678901234567890.5")},
	float:     {"float", "f", "float8", pgtype.Float8OID, split("1|2|3|0|2.5|0.25|-1|4|-0.75|100")},
	text:      {"text", "s", "text", pgtype.TextOID, split("a|b|ab|abc||B|a |ba|é|it's|a%|a longer string of words")},
	varchar:   {"varchar", "v", "varchar(8)", pgtype.VarcharOID, split("a|b|ab|abc||B|a |cab|é|abcdefgh")},
	char:      {"char", "c", "char(3)", pgtype.BPCharOID, split("a|b|ab|abc||B| a|é")},
	date:      {"date", "dt", "date", pgtype.DateOID, split("2024-01-01|2024-01-02|2024-01-31|2024-02-29|2023-12-31|2024-03-01|1999-12-31")},
	timestamp: {"timestamp", "ts", "timestamp", pgtype.TimestampOID, split("2024-01-01 00:00|2024-01-02 00:00|2024-01-01 12:30|2024-02-29 00:00|2024-01-31 23:59:59.5|1999-12-31 06:00")},
	boolean:   {"bool", "b", "bool", pgtype.BoolOID, split("true|false")},
	array:     {"array", "a", "int4[]", pgtype.Int4ArrayOID, split("{1}|{1,2}|{}|{2,1}|{1,2,3}|{3,NULL}|{0,0,4}")},
	jsonb:     {"jsonb", "j", "jsonb", pgtype.JSONBOID, split(`{"k": 1}|{"k": 2, "s": "a"}|{}|[1, 2]|{"k": [1, {"s": "b"}]}|"a"|1|null|true`)},
}

func split(list string) []string { return strings.Split(list, "|") }

// families groups the kinds that can be compared with each other.
var families = [][]kind{
	{integer, bigint, smallint, decimal, numeric, float}, {text, varchar, char}, {date, timestamp}, {boolean}, {array}, {jsonb},
}

func (k kind) family() []kind {
	return families[slices.IndexFunc(families, func(f []kind) bool { return slices.Contains(f, k) })]
}

// common returns the kind that a set operation or USING makes of two. It has none where a conversion
// would round, or where the order of the two decides.
func common(a, b kind) (kind, bool) {
	a, b = min(a, b), max(a, b)
	switch {
	case a == b || b == smallint:
		return a, true
	case b == bigint || a == date && b == timestamp:
		return b, true
	}
	return numeric, b <= numeric
}

func (g *generator) kind() kind {
	return kind(g.weighted(30, 9, 5, 8, 5, 5, 12, 4, 4, 5, 4, 5, 2, 2))
}

func quote(value string) string {
	if value == compare.Null {
		return "NULL"
	}
	return "'" + strings.ReplaceAll(value, "'", "''") + "'"
}

// constant writes a value so that it has its kind.
func constant(k kind, value string) string {
	switch {
	case value == compare.Null:
	case k == text:
		return quote(value)
	case (k == integer || k == decimal || k == boolean) && value[0] != '-':
		return value
	}
	return quote(value) + "::" + kinds[k].sql
}
