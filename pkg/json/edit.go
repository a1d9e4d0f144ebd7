package json

// Each edit writes a new value into a buffer, which it overwrites.

import (
	"bytes"
	"strconv"

	"drupe/pkg/pgerror"
)

func badEdit(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.InvalidParameterValue, format, args...)
}

// Concat is the operator ||. It merges two objects, and joins all else as arrays.
func Concat(buf []byte, x, y Binary) (Binary, error) {
	t := Array
	if x.Type() == Object && y.Type() == Object {
		t = Object
	}
	return buildChecked(buf, func(b *builder) error {
		m := b.open(t)
		for _, side := range [...]Binary{x, y} {
			if side.Type() != t {
				b.add(side)
				continue
			}
			for s, i := side.items(), 0; i < s.n; i++ {
				b.add(s.at(i))
			}
		}
		b.close(m)
		return nil
	})
}

// buildChecked is build for a value that may be deeper than its parts.
func buildChecked(buf []byte, f func(*builder) error) (Binary, error) {
	v, err := build(buf[:0], f)
	if err == nil && v.deeperThan(MaxDepth) {
		return nil, tooDeep()
	}
	return v, err
}

func (b Binary) deeperThan(depth int) bool {
	if b.Type().IsScalar() || len(b) <= depth {
		return false
	}
	for _, v := range b.Members() {
		if depth > 0 && v.deeperThan(depth-1) {
			return true
		}
	}
	return depth == 0
}

// without returns b less the members that drop picks.
func (b Binary) without(buf []byte, drop func(i int, key []byte, v Binary) bool) (Binary, error) {
	if b.Type().IsScalar() {
		return nil, badEdit("cannot delete from scalar")
	}
	return build(buf[:0], func(out *builder) error {
		m, i := out.open(b.Type()), 0
		for key, v := range b.Members() {
			if !drop(i, key, v) {
				out.addKey(key)
				out.add(v)
			}
			i++
		}
		out.close(m)
		return nil
	})
}

// WithoutKeys drops the keys, or the elements that are strings, that drop picks.
func (b Binary) WithoutKeys(buf []byte, drop func([]byte) bool) (Binary, error) {
	return b.without(buf, func(_ int, key []byte, v Binary) bool {
		return key != nil && drop(key) || key == nil && v.Type() == String && drop(v.Scalar())
	})
}

// WithoutIndex drops an array's element. A negative index counts from the end.
func (b Binary) WithoutIndex(buf []byte, index int) (Binary, error) {
	if b.Type() == Object {
		return nil, badEdit("cannot delete from object using integer index")
	}
	if index < 0 {
		index += b.Len()
	}
	return b.without(buf, func(i int, _ []byte, _ Binary) bool { return i == index })
}

// AppendWithoutNulls implements Value.
func (b Binary) AppendWithoutNulls(dst []byte) []byte {
	dst, _ = build(dst, func(out *builder) error {
		out.addWithoutNulls(b)
		return nil
	})
	return dst
}

func (b *builder) addWithoutNulls(v Binary) {
	if v.Type().IsScalar() {
		b.add(v)
		return
	}
	m := b.open(v.Type())
	for key, part := range v.Members() {
		if key == nil || part.Type() != Null {
			b.addKey(key)
			b.addWithoutNulls(part)
		}
	}
	b.close(m)
}

// Action is what an Edit does at the end of its path.
type Action uint8

// The actions.
const (
	Delete       Action = iota
	Replace             // only what is there
	Set                 // also adds the last step
	InsertBefore        // an array's element, or adds a key
	InsertAfter
	Assign // adds any steps, and pads arrays with nulls
)

// Edit is a change within a value.
type Edit struct {
	Action Action
	// Path has a key or an index for each step, or nil for NULL.
	Path  [][]byte
	Value Binary
}

// ParseIndex reads a step of a path as an array's index.
func ParseIndex(step []byte) (int, bool) {
	i, err := strconv.ParseInt(string(bytes.TrimLeft(step, " \t\n\r\v\f")), 10, 32)
	return int(i), err == nil
}

// Apply returns b with the change made.
func (e *Edit) Apply(buf []byte, b Binary) (Binary, error) {
	switch {
	case b.Type().IsScalar() && e.Action == Delete:
		return nil, badEdit("cannot delete path in scalar")
	case b.Type().IsScalar() && e.Action != Assign:
		return nil, badEdit("cannot set path in scalar")
	case len(e.Path) == 0 || b.Len() == 0 && e.Action <= Replace:
		return append(buf[:0], b...), nil
	case len(e.Path) > MaxDepth && e.Action == Assign:
		return nil, tooDeep()
	}
	return buildChecked(buf, func(out *builder) error { return e.apply(out, b, 0) })
}

// Empty returns an array or object that has no members.
func Empty(t Type) Binary { return Binary{byte(t) | 1<<sizeShift, 0} }

func (e *Edit) apply(out *builder, b Binary, level int) error {
	switch {
	case e.Path[level] == nil:
		return pgerror.New(pgerror.NullValueNotAllowed, "path element at position %d is null", level+1)
	case b.Type().IsScalar() && e.Action == Assign:
		return badEdit("cannot replace existing key").WithDetail("The path assumes key is a composite object, but it is a scalar value.")
	case b.Type().IsScalar():
		out.add(b)
		return nil
	}
	m, members := out.open(b.Type()), e.applyToArray
	if b.Type() == Object {
		members = e.applyToObject
	}
	if err := members(out, b, level); err != nil {
		return err
	}
	out.close(m)
	return nil
}

// put adds what becomes of the member that a step leads to, which may be nil.
func (e *Edit) put(out *builder, key []byte, old Binary, level int) error {
	last := level == len(e.Path)-1
	switch {
	case last && e.Action == Delete, old == nil && (e.Action == Replace || !last && e.Action != Assign):
		return nil
	case last && old != nil && key != nil && (e.Action == InsertBefore || e.Action == InsertAfter):
		return badEdit("cannot replace existing key").WithHint("Try using the function jsonb_set to replace key value.")
	}
	if out.addKey(key); !last {
		if old == nil {
			old = Empty(Object)
			if _, isIndex := ParseIndex(e.Path[level+1]); isIndex {
				old = Empty(Array)
			}
		}
		return e.apply(out, old, level+1)
	}
	if old != nil && e.Action == InsertAfter {
		out.add(old)
	}
	if out.add(e.Value); old != nil && e.Action == InsertBefore {
		out.add(old)
	}
	return nil
}

func (e *Edit) applyToObject(out *builder, b Binary, level int) error {
	step, old := e.Path[level], b.Field(e.Path[level])
	for key, v := range b.Members() {
		if !bytes.Equal(key, step) {
			out.add(key)
			out.add(v)
		}
	}
	return e.put(out, step, old, level)
}

// maxPadding bounds the size to which an assignment pads a value with nulls.
const maxPadding = 16 << 20

func (e *Edit) applyToArray(out *builder, b Binary, level int) error {
	s := b.items()
	given, ok := ParseIndex(e.Path[level])
	index := given
	if index < 0 {
		index += s.n
	}
	switch {
	case !ok:
		return pgerror.New(pgerror.InvalidTextRepresentation, `path element at position %d is not an integer: "%s"`, level+1, e.Path[level])
	case e.Action == Assign && (index < 0 || index > s.n && index+len(out.ends) > maxPadding):
		return badEdit("path element at position %d is out of range: %d", level+1, given)
	}
	for i := range min(max(index, 0), s.n) {
		out.add(s.at(i))
	}
	for i := s.n; i < index && e.Action == Assign; i++ {
		out.add(Binary{byte(Null)})
	}
	if err := e.put(out, nil, b.Index(given), level); err != nil {
		return err
	}
	for i := max(index+1, 0); i < s.n; i++ {
		out.add(s.at(i))
	}
	return nil
}
