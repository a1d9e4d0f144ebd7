// Package types defines the SQL types and their values: input, output,
// ordering, hashing and arithmetic, one value at a time.
package types

// Kind is a SQL type without its modifier. The numbers are stored on disk.
type Kind uint8

// The kinds, each with the way that a Value holds it.
const (
	Unknown     Kind = iota // Bytes: a literal or parameter that has no type yet
	Bool                    // Int: 0 or 1
	Int2                    // Int
	Int4                    // Int
	Int8                    // Int
	Float4                  // Float, rounded to 32 bits
	Float8                  // Float
	Numeric                 // Int and Scale, or Bytes if it does not fit them
	Text                    // Bytes: UTF-8
	Varchar                 // Bytes
	Bpchar                  // Bytes, with their padding
	Name                    // Bytes
	Bytea                   // Bytes
	UUID                    // Bytes: 16
	Date                    // Int: days since 2000-01-01
	Timestamp               // Int: microseconds since 2000-01-01
	Timestamptz             // Int: microseconds since 2000-01-01 UTC
	Interval                // Bytes: 16, in PostgreSQL's binary format
	Oid                     // Int
	Xid                     // Int
	Void                    // Bytes: none
	Record                  // Bytes: see Fields
	JSON                    // Bytes: the text as it was given
	JSONB                   // Bytes: a json.Binary
	Regclass                // Bytes: see RegclassValue
	Time                    // Int: microseconds since midnight, up to 24:00
	Timetz                  // Int: see ZonedTime
	Char                    // Int: 0 to 255
	Enum                    // Bytes: see Member
	Regproc                 // Bytes: as for Regclass, like the next four
	Regtype
	Regnamespace
	Regrole
	Regprocedure
	Int2Vector // Bytes: an array of Int2 that starts at 0
	OidVector  // Bytes: one of Oid

	Kinds // counts them, but not their arrays
)

// arrayBit makes a kind the array of another. Its Bytes: see Array.
const arrayBit Kind = 64

// Array returns the kind of an array of k, in any number of dimensions. So the
// array of an array is itself.
func (k Kind) Array() Kind { return k | arrayBit }

// IsArray reports whether k is an array.
func (k Kind) IsArray() bool { return k&^(arrayBit-1) == arrayBit }

// Element returns the kind of an array's elements. Any other kind gives itself.
func (k Kind) Element() Kind { return k &^ arrayBit }

// Form is the machine type that holds values.
type Form uint8

// The forms. The numbers are stored on disk.
const (
	Ints Form = iota
	Floats
	Bytes
)

// Form returns the form of k's values. A numeric starts in Ints.
func (k Kind) Form() Form {
	switch k {
	case Bool, Int2, Int4, Int8, Numeric, Date, Timestamp, Timestamptz, Oid, Xid, Time, Timetz, Char:
		return Ints
	case Float4, Float8:
		return Floats
	default:
		return Bytes
	}
}

// Type is a kind with its modifier, such as numeric(10,2). All but the
// Kind of an array describes its elements.
type Type struct {
	Kind Kind
	// Mod is PostgreSQL's typmod plus one, so that zero means none.
	Mod int32
	// Shape holds the names and types of a record's fields, if they are known,
	// or what EnumType makes.
	Shape string
}

// Type returns k without a modifier.
func (k Kind) Type() Type { return Type{Kind: k} }

// Array returns the type of an array of t.
func (t Type) Array() Type {
	t.Kind = t.Kind.Array()
	return t
}

// Element returns the type of an array's elements. Any other type gives itself.
func (t Type) Element() Type {
	t.Kind = t.Kind.Element()
	return t
}

// Typmod returns the modifier as PostgreSQL's protocol gives it.
func (t Type) Typmod() int32 { return t.Mod - 1 }

// OID names a catalog object, such as a type or a table.
type OID uint32
