package types

// A value of an enum is a key, a space and its label. Keys sort in the declared
// order and have no spaces, so values compare as bytes, and printing one needs no
// catalog. A key never changes, and there is always room for another between two.
//
// The Shape of an enum is its OID, its name and its values, with zero bytes between.

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"drupe/pkg/pgerror"
)

// Member is one value of an enum.
type Member string

// Label returns the text of m.
func (m Member) Label() string { return string(m[len(m.key())+1:]) }

func (m Member) key() string { return string(m[:strings.IndexByte(string(m), ' ')]) }

// Relabelled returns the member that takes m's place in the order.
func (m Member) Relabelled(label string) Member { return Member(m.key() + " " + label) }

func enumLabel(v Value) []byte { return v.Bytes[bytes.IndexByte(v.Bytes, ' ')+1:] }

// No key ends in the least digit, or nothing would fit before it.
const leastDigit, greatestDigit = '0', 'z'

// NewMembers returns the members of a new enum.
func NewMembers(labels []string) []Member {
	members, width := make([]Member, len(labels)), len(strconv.Itoa(len(labels)))
	for i, label := range labels {
		members[i] = Member(fmt.Sprintf("%0*dU %s", width, i, label))
	}
	return members
}

// InsertMember returns a copy of the members with a new one at a position.
func InsertMember(members []Member, at int, label string) []Member {
	var below, above, key string
	if at > 0 {
		below = members[at-1].key()
	}
	if at < len(members) {
		above = members[at].key()
	}
	for i := 0; ; i++ {
		low, high := byte(leastDigit), byte(greatestDigit+1)
		if i < len(below) {
			low = below[i]
		}
		if i < len(above) {
			high = above[i]
		}
		if high-low > 1 {
			digit := low + (high-low)/2
			if at == len(members) { // more are likely to follow
				digit = low + 1
			}
			return slices.Insert(slices.Clone(members), at, Member(key+string(digit)+" "+label))
		}
		if key += string(low); low < high {
			above = ""
		}
	}
}

// EnumType returns an enum, under the name that messages are to give it.
func EnumType(oid OID, name string, members []Member) Type {
	shape := fmt.Append(nil, oid, "\x00", name)
	for _, m := range members {
		shape = append(append(shape, 0), m...)
	}
	return Type{Kind: Enum, Shape: string(shape)}
}

// EnumOID returns the OID of the enum that t is, or is an array of, or else zero.
func (t Type) EnumOID() OID {
	if t.Kind.Element() != Enum {
		return 0
	}
	digits, _, _ := strings.Cut(t.Shape, "\x00")
	oid, _ := strconv.ParseUint(digits, 10, 32)
	return OID(oid)
}

func (t Type) enumName() string {
	_, rest, _ := strings.Cut(t.Shape, "\x00")
	name, _, _ := strings.Cut(rest, "\x00")
	return name
}

// Members yields those of an enum, in order.
func (t Type) Members() iter.Seq[Member] {
	return func(yield func(Member) bool) {
		n := 0
		for field := range strings.SplitSeq(t.Shape, "\x00") {
			if n++; n > 2 && !yield(Member(field)) {
				return
			}
		}
	}
}

// enumArrayBit makes an enum's OID that of its array.
const enumArrayBit OID = 1 << 30

// OID returns the OID by which clients know t.
func (t Type) OID() OID {
	switch t.Kind {
	case Enum:
		return t.EnumOID()
	case Enum.Array():
		return t.EnumOID() | enumArrayBit
	}
	return t.Kind.OID()
}

// SplitEnumOID is the inverse of OID for an enum or its array.
func SplitEnumOID(oid OID) (enum OID, isArray bool) {
	return oid &^ enumArrayBit, oid&enumArrayBit != 0
}

// Same reports whether a client would find two types alike. An enum stays the
// same through any change of its name and its values.
func (t Type) Same(other Type) bool {
	return t == other || t.Kind == other.Kind && t.Kind.Element() == Enum && t.EnumOID() == other.EnumOID()
}

// Base returns t without its modifier, as most messages name it.
func (t Type) Base() string {
	if t.EnumOID() != 0 {
		return t.String()
	}
	return t.Kind.String()
}

func parseEnum(t Type, text []byte, scratch *[]byte) (Value, error) {
	for m := range t.Members() {
		if m.Label() != string(text) {
			continue
		}
		if scratch == nil {
			scratch = new([]byte)
		}
		*scratch = append((*scratch)[:0], m...)
		return Value{Bytes: *scratch}, nil
	}
	return Value{}, pgerror.New(pgerror.InvalidTextRepresentation, `invalid input value for enum %s: "%s"`, t, text)
}

func enumParser(t Type) Parser {
	values := map[string][]byte{}
	for m := range t.Members() {
		values[m.Label()] = []byte(m)
	}
	return func(text []byte, _ *Style, scratch *[]byte) (Value, error) {
		if value, found := values[string(text)]; found {
			return Value{Bytes: value}, nil
		}
		return parseEnum(t, text, scratch)
	}
}

// Relabel gives a value of an enum, or an array of them, the labels that t has now.
func Relabel(t Type, v Value) (Value, error) {
	if t.Kind.IsArray() {
		a := ArrayOf(t.Kind, v)
		return new(Builder).Map(&a, Enum, func(v Value) (Value, error) { return Relabel(t.Element(), v) })
	}
	key := v.Bytes[:len(v.Bytes)-len(enumLabel(v))]
	for m := range t.Members() {
		if strings.HasPrefix(string(m), string(key)) {
			return Value{Bytes: []byte(m)}, nil
		}
	}
	return v, nil
}
