package bind

// Views, defaults and checks are stored as SQL text and bound at each use.
// PostgreSQL reads their names and literals only once, when they are defined: 'now'
// is frozen then, and a later renaming, search path or time zone changes nothing.
// So the text is stored with a pin for each such place, which says what it meant.

import (
	"cmp"
	"maps"
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/lists"
	"drupe/pkg/lock"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// pinning gathers the pins of a text that is being defined.
type pinning struct {
	pins     map[int32]*table.Pin
	columns  map[int][]*table.PinnedColumn // by Var
	tables   map[int]*table.Pin            // by the Var of each of their columns
	literals map[*expr.Expr]int32          // the offset of each string
}

func (b *binder) startPinning() {
	b.pinning = &pinning{map[int32]*table.Pin{}, map[int][]*table.PinnedColumn{}, map[int]*table.Pin{}, map[*expr.Expr]int32{}}
	b.typer.Casts = map[*expr.Expr]*expr.Expr{}
}

// finishPinning returns the pins in the order of their offsets.
func (b *binder) finishPinning() (pins []table.Pin, err error) {
	p := b.pinning
	for literal, offset := range p.literals {
		if cast := b.typer.Casts[literal]; cast != nil {
			if err := b.pinLiteral(offset, literal.Value.Bytes, cast.Type); err != nil {
				return nil, locate(err, offset)
			}
		}
	}
	for _, offset := range slices.Sorted(maps.Keys(p.pins)) {
		pins = append(pins, *p.pins[offset])
	}
	return pins, nil
}

// pinAt returns the pin at an offset in the stored text that is being bound, or nil.
func (b *binder) pinAt(offset int32) *table.Pin {
	if i, found := slices.BinarySearchFunc(b.pins, offset, func(p table.Pin, offset int32) int { return cmp.Compare(p.Offset, offset) }); found {
		return &b.pins[i]
	}
	return nil
}

func (b *binder) lockPinned(pin *table.Pin, mode lock.Mode) (*catalog.Object, error) {
	o, err := b.catalog.LockOID(pin.OID, mode)
	if o == nil && err == nil { // which only utility mode can bring about
		err = catalog.Name{Schema: pin.Schema, Name: pin.Name}.Undefined()
	}
	return o, err
}

// pinColumns takes a relation that has a field for each of the columns. It notes
// what they are called now, or gives them the names that the stored text knows.
func (b *binder) pinColumns(r *relation, oid types.OID, columns []table.Column, offset int32) {
	if pin := b.pinAt(offset); pin != nil {
		fields := lists.Map(pin.Columns, func(was table.PinnedColumn) field {
			if i := slices.IndexFunc(columns, func(c table.Column) bool { return c.ID == was.ID }); i >= 0 {
				return field{was.Name, r.fields[i].value}
			}
			return field{was.Name, null(types.Int4.Type())} // nothing uses it, but an alias may count it
		})
		r.name, r.schema, r.fields, r.visible = pin.Name, pin.Schema, append(fields, r.fields[r.visible:]...), len(fields)
	}
	p := b.pinning
	if p == nil {
		return
	}
	pin := &table.Pin{Offset: offset, OID: oid, Schema: r.schema, Name: r.name, Columns: make([]table.PinnedColumn, len(columns))}
	p.pins[offset] = pin
	for i, c := range columns {
		v := r.fields[i].value.Index
		pin.Columns[i] = table.PinnedColumn{ID: c.ID, Name: c.Name}
		p.columns[v], p.tables[v] = append(p.columns[v], &pin.Columns[i]), pin
	}
}

// use notes that the text depends on the columns in e.
func (p *pinning) use(e *expr.Expr) {
	if p == nil {
		return
	}
	expr.Walk(e, func(node *expr.Expr) {
		if node.Op == expr.Column {
			for _, c := range p.columns[node.Index] {
				c.Used = true
			}
		}
	})
}

// useKey notes that a GROUP BY gives a column only by virtue of its table's primary key.
func (b *binder) useKey(column *expr.Expr) {
	if b.pinning != nil && b.pinning.tables[column.Index] != nil {
		pin := b.pinning.tables[column.Index]
		indexes := b.catalog.Get(pin.OID).Table.Indexes
		pin.Key = indexes[slices.IndexFunc(indexes, isPrimary)].OID
	}
}

func (b *binder) pinType(offset int32, t types.Type) {
	if b.pinning != nil && t.EnumOID() != 0 {
		b.pinning.pins[offset] = &table.Pin{Offset: offset, OID: t.EnumOID(), Name: t.String(), Kind: t.Kind}
	}
}

func (b *binder) pinnedEnum(pin *table.Pin) (types.Type, error) {
	o, err := b.lockPinned(pin, lock.AccessShare)
	if err != nil {
		return types.Type{}, err
	}
	return b.catalog.Enum(o, pin.Kind), nil
}

// pinLiteral pins a string that is read as a type, if its meaning could change.
func (b *binder) pinLiteral(offset int32, text []byte, t types.Type) (err error) {
	pin := &table.Pin{Offset: offset, Kind: t.Kind, OID: t.EnumOID()}
	switch t.Mod = 0; t.Kind.Element() {
	case types.Date, types.Time, types.Timetz, types.Timestamp, types.Timestamptz, types.Enum:
		pin.Value, err = types.Parse(t, text, b.typer.Style, nil)
	case types.Regclass:
		if _, notNumber := types.Parse(types.Oid.Type(), text, nil, nil); notNumber == nil || t.Kind.IsArray() || string(text) == "-" {
			return nil
		}
		pin.OID, err = b.lockNamed(string(text))
	default:
		return nil
	}
	b.pinning.pins[offset] = pin
	return err
}

func (b *binder) lockNamed(text string) (types.OID, error) {
	name, err := ParseName(b.catalog, text)
	if err != nil {
		return 0, err
	}
	o, err := b.catalog.Lock(catalog.Relations, name, lock.AccessShare)
	if o == nil {
		return 0, cmp.Or[error](err, name.Undefined())
	}
	return o.OID, nil
}

// literal binds a string.
func (b *binder) literal(text string, offset int32) (*expr.Expr, error) {
	switch pin := b.pinAt(offset); {
	case pin == nil || offset == nowhere:
		e := expr.NewConst(types.Unknown.Type(), types.TextValue(text))
		if b.pinning != nil && offset != nowhere {
			b.pinning.literals[e] = offset
		}
		return e, nil
	case pin.Kind == types.Regclass:
		return b.regclass(pin.OID), nil
	case pin.OID == 0:
		return expr.NewConst(pin.Kind.Type(), pin.Value), nil
	default:
		t, err := b.pinnedEnum(pin)
		if err != nil {
			return nil, err
		}
		value, err := types.Relabel(t, pin.Value)
		return expr.NewConst(t, value), err
	}
}

func (b *binder) regclass(oid types.OID) *expr.Expr {
	var name string
	if o := b.catalog.Get(oid); o != nil {
		name = b.catalog.ShortName(o).Quoted()
	}
	return expr.NewConst(types.Regclass.Type(), types.RegclassValue(oid, name))
}
