package types

import (
	"slices"
	"strings"

	"drupe/pkg/pgerror"
)

// kinds holds each kind's row of pg_type, and its name in SQL.
var kinds = [Kinds]struct {
	oid       OID
	size      int16
	name, sql string
}{
	Unknown:     {705, -2, "unknown", "unknown"},
	Bool:        {16, 1, "bool", "boolean"},
	Int2:        {21, 2, "int2", "smallint"},
	Int4:        {23, 4, "int4", "integer"},
	Int8:        {20, 8, "int8", "bigint"},
	Float4:      {700, 4, "float4", "real"},
	Float8:      {701, 8, "float8", "double precision"},
	Numeric:     {1700, -1, "numeric", "numeric"},
	Text:        {25, -1, "text", "text"},
	Varchar:     {1043, -1, "varchar", "character varying"},
	Bpchar:      {1042, -1, "bpchar", "character"},
	Name:        {19, 64, "name", "name"},
	Bytea:       {17, -1, "bytea", "bytea"},
	UUID:        {2950, 16, "uuid", "uuid"},
	Date:        {1082, 4, "date", "date"},
	Timestamp:   {1114, 8, "timestamp", "timestamp without time zone"},
	Timestamptz: {1184, 8, "timestamptz", "timestamp with time zone"},
	Interval:    {1186, 16, "interval", "interval"},
	Oid:         {26, 4, "oid", "oid"},
	Xid:         {28, 4, "xid", "xid"},
	Void:        {2278, 4, "void", "void"},
	Int4Array:   {1007, -1, "_int4", "integer[]"},
	Regclass:    {2205, 4, "regclass", "regclass"},
	Time:        {1083, 8, "time", "time without time zone"},
	Timetz:      {1266, 12, "timetz", "time with time zone"},
	Char:        {18, 1, "char", `"char"`},
}

// missingTypes are the types that PostgreSQL has and Drupe lacks.
var missingTypes = strings.Fields(`
	aclitem bigserial bit box cid cidr circle cstring datemultirange daterange inet
	int2vector int4multirange int4range int8multirange int8range json jsonb jsonpath line lseg
	macaddr macaddr8 money nummultirange numrange oidvector path pg_lsn pg_snapshot point polygon
	record refcursor regcollation regconfig regdictionary regnamespace regoper regoperator
	regproc regprocedure regrole regtype serial serial2 serial4 serial8 smallserial tid
	tsmultirange tsquery tsrange tstzmultirange tstzrange tsvector txid_snapshot varbit xid8 xml`)

// OID returns the OID that PostgreSQL gives k.
func (k Kind) OID() OID { return kinds[k].oid }

// Size returns pg_type's typlen, which is negative if the length varies.
func (k Kind) Size() int16 { return kinds[k].size }

// Name returns k's name in pg_type, such as int4.
func (k Kind) Name() string { return kinds[k].name }

// String returns k's name in SQL and in messages, such as integer.
func (k Kind) String() string { return kinds[k].sql }

// KindOf returns the kind that has the OID.
func KindOf(oid OID) (Kind, bool) {
	for k := range kinds {
		if kinds[k].oid == oid {
			return Kind(k), true
		}
	}
	return Unknown, false
}

// Named returns the type with a pg_type name and the modifiers that the
// grammar gives it.
func Named(name string, mods []int32) (Type, error) {
	for k := range kinds {
		if kinds[k].name == name {
			return Kind(k).withModifiers(mods)
		}
	}
	if slices.Contains(missingTypes, name) {
		return Type{}, pgerror.Unsupported("type %s", name)
	}
	return Type{}, pgerror.New(pgerror.UndefinedObject, `type "%s" does not exist`, name)
}
