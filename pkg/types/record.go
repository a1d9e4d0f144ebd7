package types

// A record describes itself, so that it can be printed and compared without its
// type. Its Bytes are a list with a label and a value for each field, then its
// depth, then the number of fields. A label is a kind and a name.

import (
	"bytes"
	"encoding/binary"
	"math"

	"drupe/pkg/pgerror"
)

// maxRecordDepth bounds how records and their arrays nest, since each level
// doubles the quotes in their text.
const maxRecordDepth = 12

// Fields reads a record.
type Fields struct {
	list
	depth int32
}

// FieldsOf opens a record that is not NULL.
func FieldsOf(record Value) Fields {
	if len(record.Bytes) == 0 {
		return Fields{}
	}
	b, n := lastWord(record.Bytes)
	b, depth := lastWord(b)
	return Fields{listOf(b, 2*int(n)), depth}
}

// Len counts the fields.
func (f Fields) Len() int { return f.len() / 2 }

// Name returns the name of field i.
func (f Fields) Name(i int) []byte { return f.at(2*i, Bytea).Bytes[1:] }

// At returns field i.
func (f Fields) At(i int) (Kind, Value) {
	k := Kind(f.at(2*i, Bytea).Bytes[0])
	return k, f.at(2*i+1, k)
}

// AddField appends a field of a record.
func (b *Builder) AddField(name []byte, k Kind, v Value) {
	b.data = append(b.data, byte(k))
	b.Add(Bytea, Value{Bytes: name})
	b.Add(k, v)
}

// Record returns the record of the fields that were added.
func (b *Builder) Record() (Value, error) {
	fields, depth := Fields{list: b.list}, int32(0)
	for i := range fields.Len() {
		depth = max(depth, depthOf(fields.At(i)))
	}
	if depth >= maxRecordDepth {
		return Value{}, pgerror.New(pgerror.StatementTooComplex, "records can be nested at most %d deep", maxRecordDepth)
	}
	return b.seal(depth+1, int32(fields.Len())), nil
}

func depthOf(k Kind, v Value) (depth int32) {
	switch k {
	case Record:
		return FieldsOf(v).depth
	case Record.Array():
		for record := range ArrayOf(k, v).All() {
			depth = max(depth, FieldsOf(record).depth+1)
		}
	}
	return depth
}

// Field is a field of a record's type.
type Field struct {
	Name string
	Type Type
}

// RecordOf returns the type of the records that have some fields.
func RecordOf(fields []Field) Type {
	var b Builder
	for _, f := range fields {
		t := binary.LittleEndian.AppendUint32([]byte{byte(f.Type.Kind)}, uint32(f.Type.Mod))
		b.AddField([]byte(f.Name), Bytea, Value{Bytes: append(t, f.Type.Shape...)})
	}
	return Type{Kind: Record, Shape: string(b.seal(0, int32(len(fields))).Bytes)}
}

// Fields returns the fields of a record's type, or none if they are not known.
func (t Type) Fields() []Field {
	if t.Kind.Element() != Record {
		return nil
	}
	if t.Kind.Element() != Record {
		return nil
	}
	shape := FieldsOf(TextValue(t.Shape))
	fields := make([]Field, shape.Len())
	for i := range fields {
		_, v := shape.At(i)
		fields[i] = Field{string(shape.Name(i)), Type{Kind: Kind(v.Bytes[0]), Mod: int32(littleEndian(v.Bytes[1:])), Shape: string(v.Bytes[5:])}}
	}
	return fields
}

func recordInput() (Value, error) {
	return Value{}, pgerror.New(pgerror.FeatureNotSupported, "input of anonymous composite types is not implemented")
}

func appendRecord(dst []byte, fields Fields, style *Style) []byte {
	dst = append(dst, '(')
	for i := range fields.Len() {
		if i > 0 {
			dst = append(dst, ',')
		}
		if k, v := fields.At(i); !v.Null {
			start := len(dst)
			if dst = Append(dst, k, v, style); len(dst) == start || bytes.ContainsAny(dst[start:], `"\(),`+spaces) {
				dst = quoteTail(dst, start, '"')
			}
		}
	}
	return append(dst, ')')
}

const spaces = " \t\n\r\v\f"

// quoteTail puts dst[start:] in quotes. It doubles each backslash, and puts
// escape before each quote.
func quoteTail(dst []byte, start int, escape byte) []byte {
	end := len(dst)
	dst = append(dst, '"')
	for _, c := range dst[start:end] {
		switch c {
		case '"':
			dst = append(dst, escape)
		case '\\':
			dst = append(dst, c)
		}
		dst = append(dst, c)
	}
	return append(append(dst[:start], dst[end:]...), '"')
}

func appendBinaryRecord(dst []byte, fields Fields) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(fields.Len()))
	for i := range fields.Len() {
		k, v := fields.At(i)
		dst = appendSized(binary.BigEndian.AppendUint32(dst, uint32(k.OID())), k, v)
	}
	return dst
}

// appendSized appends a value in the binary format after its size, which is -1
// for NULL.
func appendSized(dst []byte, k Kind, v Value) []byte {
	dst = binary.BigEndian.AppendUint32(dst, math.MaxUint32)
	if start := len(dst); !v.Null {
		dst = AppendBinary(dst, k, v)
		binary.BigEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
	}
	return dst
}
