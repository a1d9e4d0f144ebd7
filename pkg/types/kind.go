package types

import (
	"slices"
	"strings"

	"drupe/pkg/pgerror"
)

// kinds holds each kind's row of pg_type, and its name in SQL.
var kinds = [Kinds]struct {
	oid, arrayOID OID
	size          int16
	name, sql     string
}{
	Unknown:     {705, 0, -2, "unknown", "unknown"},
	Bool:        {16, 1000, 1, "bool", "boolean"},
	Int2:        {21, 1005, 2, "int2", "smallint"},
	Int4:        {23, 1007, 4, "int4", "integer"},
	Int8:        {20, 1016, 8, "int8", "bigint"},
	Float4:      {700, 1021, 4, "float4", "real"},
	Float8:      {701, 1022, 8, "float8", "double precision"},
	Numeric:     {1700, 1231, -1, "numeric", "numeric"},
	Text:        {25, 1009, -1, "text", "text"},
	Varchar:     {1043, 1015, -1, "varchar", "character varying"},
	Bpchar:      {1042, 1014, -1, "bpchar", "character"},
	Name:        {19, 1003, 64, "name", "name"},
	Bytea:       {17, 1001, -1, "bytea", "bytea"},
	UUID:        {2950, 2951, 16, "uuid", "uuid"},
	Date:        {1082, 1182, 4, "date", "date"},
	Timestamp:   {1114, 1115, 8, "timestamp", "timestamp without time zone"},
	Timestamptz: {1184, 1185, 8, "timestamptz", "timestamp with time zone"},
	Interval:    {1186, 1187, 16, "interval", "interval"},
	Oid:         {26, 1028, 4, "oid", "oid"},
	Xid:         {28, 1011, 4, "xid", "xid"},
	Void:        {2278, 0, 4, "void", "void"},
	Record:      {2249, 2287, -1, "record", "record"},
	JSON:        {114, 199, -1, "json", "json"},
	JSONB:       {3802, 3807, -1, "jsonb", "jsonb"},
	Regclass:    {2205, 2210, 4, "regclass", "regclass"},
	Time:        {1083, 1183, 8, "time", "time without time zone"},
	Timetz:      {1266, 1270, 12, "timetz", "time with time zone"},
	Char:        {18, 1002, 1, "char", `"char"`},
	Enum:        {3500, 2277, 4, "anyenum", "anyenum"}, // each has its own: see Type.OID

	Regproc:      {24, 1008, 4, "regproc", "regproc"},
	Regtype:      {2206, 2211, 4, "regtype", "regtype"},
	Regnamespace: {4089, 4090, 4, "regnamespace", "regnamespace"},
	Regrole:      {4096, 4097, 4, "regrole", "regrole"},
	Regprocedure: {2202, 2207, 4, "regprocedure", "regprocedure"},
	Int2Vector:   {22, 1006, -1, "int2vector", "int2vector"},
	OidVector:    {30, 1013, -1, "oidvector", "oidvector"},
}

// missingTypes are the types that PostgreSQL has and Drupe lacks.
var missingTypes = strings.Fields(`
	aclitem bigserial bit box cid cidr circle cstring datemultirange daterange inet int4multirange
	int4range int8multirange int8range jsonpath line lseg macaddr macaddr8 money nummultirange numrange
	path pg_lsn pg_snapshot point polygon refcursor regcollation regconfig regdictionary regoper
	regoperator serial serial2 serial4 serial8 smallserial tid tsmultirange tsquery tsrange
	tstzmultirange tstzrange tsvector txid_snapshot varbit xid8 xml`)

// HasArray reports whether there is an array of k.
func (k Kind) HasArray() bool { return kinds[k.Element()].arrayOID != 0 }

// OID returns the OID that PostgreSQL gives k.
func (k Kind) OID() OID {
	if k.IsArray() {
		return kinds[k.Element()].arrayOID
	}
	return kinds[k].oid
}

// Size returns pg_type's typlen, which is negative if the length varies.
func (k Kind) Size() int16 {
	if k.IsArray() {
		return -1
	}
	return kinds[k].size
}

// Name returns k's name in pg_type, such as int4.
func (k Kind) Name() string {
	if k.IsArray() {
		return "_" + k.Element().Name()
	}
	return kinds[k].name
}

// String returns k's name in SQL and in messages, such as integer.
func (k Kind) String() string {
	if k.IsArray() {
		return k.Element().String() + "[]"
	}
	return kinds[k].sql
}

// KindOf returns the kind that has the OID.
func KindOf(oid OID) (Kind, bool) {
	for k := range Kinds {
		if k == Enum {
			continue
		}
		if k.OID() == oid {
			return k, true
		}
		if k.HasArray() && k.Array().OID() == oid {
			return k.Array(), true
		}
	}
	return Unknown, false
}

// Named returns the type with a pg_type name and the modifiers that the
// grammar gives it.
func Named(name string, mods []int32) (Type, error) {
	element, isArray := strings.CutPrefix(name, "_")
	for k := range Kinds {
		if k == Enum {
			continue
		}
		if k.Name() == name {
			return k.withModifiers(mods)
		}
		if isArray && k.HasArray() && k.Name() == element {
			t, err := k.withModifiers(mods)
			return t.Array(), err
		}
	}
	if slices.Contains(missingTypes, name) {
		return Type{}, pgerror.Unsupported("type %s", name)
	}
	return Type{}, pgerror.New(pgerror.UndefinedObject, `type "%s" does not exist`, name)
}
