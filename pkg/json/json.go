// Package json holds JSON values in the two forms that SQL has: Text, as it was
// written, and Binary, which is normalised and indexed.
package json

import (
	"iter"

	"drupe/pkg/pgerror"
)

// MaxDepth bounds how arrays and objects nest.
const MaxDepth = 2000

func tooDeep() error {
	return pgerror.New(pgerror.StatementTooComplex, "stack depth limit exceeded").
		WithDetail("JSON can be nested at most %d deep.", MaxDepth)
}

// Type is one of JSON's types. They are in the order in which they sort.
type Type uint8

// The types. The numbers are stored on disk.
const (
	Null Type = iota
	String
	Number
	Boolean
	Array
	Object
)

// String returns the name that json_typeof gives.
func (t Type) String() string {
	return [...]string{"null", "string", "number", "boolean", "array", "object"}[t]
}

// IsScalar reports whether t holds no other values.
func (t Type) IsScalar() bool { return t < Array }

// Value is what both forms can do. Nil stands for no value.
type Value[V any] interface {
	~[]byte
	Type() Type
	// Len counts the members of an array or object.
	Len() int
	// Field returns an object's value for a key.
	Field(key []byte) V
	// Index returns an array's element. A negative index counts from the end.
	Index(i int) V
	// Members gives an object's keys and values, or an array's elements with nil.
	// A key lasts until the next.
	Members() iter.Seq2[[]byte, V]
	// AppendText appends a string's characters, or the JSON of any other value.
	AppendText(dst []byte) []byte
	// Append appends the JSON.
	Append(dst []byte) []byte
	// AppendWithoutNulls appends the value in its own form, without the fields
	// that are null, at any depth.
	AppendWithoutNulls(dst []byte) []byte
}
