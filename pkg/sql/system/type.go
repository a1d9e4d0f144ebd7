package system

import (
	"maps"
	"slices"

	"strings"

	"drupe/pkg/catalog"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// The OIDs that PostgreSQL gives what is built in.
const (
	heapMethod, btreeMethod types.OID = 2, 403
	defaultOrder, bytewise  types.OID = 100, 950
	anyArrayType            types.OID = 2277
)

// layout is how PostgreSQL would store a type.
type layout struct {
	TypLen               int16
	TypByVal             bool
	TypAlign, TypStorage byte
	TypCollation         types.OID
}

func layoutOf(k types.Kind) layout {
	l := layout{TypLen: k.Size(), TypByVal: k.Size() > 0 && k.Size() <= 8, TypAlign: 'i', TypStorage: 'p'}
	switch element := k.Element(); {
	case k.Size() == 1 || k == types.Name || k == types.UUID || k == types.Unknown:
		l.TypAlign = 'c'
	case k.Size() == 2:
		l.TypAlign = 's'
	case element.Size() == 8 || element == types.Timetz || element == types.Interval || element == types.Record:
		l.TypAlign = 'd'
	}
	if k.Size() == -1 && k == k.AsArray() {
		l.TypStorage = choose[byte](k == types.Numeric, 'm', 'x')
	}
	if category, _ := expr.Category(k.Element()); category == 'S' {
		l.TypCollation = choose(k.Element() == types.Name, bytewise, defaultOrder)
	}
	return l
}

// builtInKinds are those that have one row of pg_type, arrays included.
var builtInKinds = func() (kinds []types.Kind) {
	for k := range types.Kinds {
		if k != types.Enum {
			kinds = append(kinds, k)
		}
		if k != types.Enum && k.HasArray() {
			kinds = append(kinds, k.Array())
		}
	}
	return kinds
}()

// pseudoTypes are those that only signatures have.
var pseudoTypes = append(expr.PseudoTypes(),
	expr.TypeRef{OID: types.Enum.OID(), Name: types.Enum.Name()}, expr.TypeRef{OID: cstring, Name: "cstring"}, expr.TypeRef{OID: internalType, Name: "internal"})

const cstring, internalType types.OID = 2275, 2281

type typeRow struct {
	layout
	OID, TypNamespace, TypOwner, TypRelID, TypElem, TypArray types.OID
	TypName                                                  string
	TypType, TypCategory                                     byte
	TypACL                                                   []string
	TypIsPreferred                                           bool
	TypInput, TypOutput, TypReceive, TypSend, TypSubscript   reference
}

func typeRowOf(t types.Type, name string, schema, owner types.OID) typeRow {
	k := t.Kind
	row := typeRow{layout: layoutOf(k), OID: t.OID(), TypName: name, TypNamespace: schema, TypOwner: owner, TypType: 'b'}
	row.TypCategory, row.TypIsPreferred = expr.Category(k)
	codecs := codecsOf(k)
	row.TypInput, row.TypOutput, row.TypReceive, row.TypSend = codecs[0], codecs[1], codecs[2], codecs[3]
	if k.AsArray().IsArray() {
		row.TypElem, row.TypSubscript = types.Type{Kind: k.AsArray().Element(), Shape: t.Shape}.OID(), procedureNamed(subscriptHandler)
	}
	if k.HasArray() && !k.IsArray() {
		row.TypArray = t.Array().OID()
	}
	switch row.TypCategory {
	case 'E':
		row.TypType = 'e'
	case 'P', 'X':
		row.TypType = 'p'
	}
	return row
}

func (s *Source) types(add func(typeRow)) {
	for _, k := range builtInKinds {
		add(typeRowOf(k.Type(), k.Name(), catalog.SystemSchema, catalog.FirstSuperuser))
	}
	for _, t := range pseudoTypes {
		row := typeRowOf(types.Void.Type(), strings.Trim(t.Name, `"`), catalog.SystemSchema, catalog.FirstSuperuser)
		row.OID = t.OID
		add(row)
	}
	for o := range s.objects(catalog.Type, catalog.Table, catalog.View) {
		if o.Kind == catalog.Type {
			t := types.EnumType(o.OID, o.Name, nil)
			row := typeRowOf(t, o.Name, o.Parent, o.Owner)
			row.TypACL = s.Names.ACLItems(o)
			add(row)
			add(typeRowOf(t.Array(), "_"+o.Name, o.Parent, o.Owner))
			continue
		}
		row := typeRowOf(types.Record.Type(), o.Name, o.Parent, o.Owner)
		row.OID, row.TypRelID, row.TypArray, row.TypType, row.TypCategory = o.OID, o.OID, 0, 'c', 'C'
		add(row)
	}
}

type enumRow struct {
	OID, EnumTypID types.OID
	EnumSortOrder  float64
	EnumLabel      string
}

func (s *Source) enums(add func(enumRow)) {
	for o := range s.objects(catalog.Type) {
		for i, m := range o.Members {
			add(enumRow{o.MemberOIDs[i], o.OID, float64(i + 1), m.Label()})
		}
	}
}

// operatorClassOf gives a kind's one operator class the OID of the type that it orders.
func operatorClassOf(k types.Kind) types.OID {
	switch {
	case k.IsArray():
		return anyArrayType
	case k == types.Varchar:
		return types.Text.OID()
	}
	return k.OID()
}

type operatorClass struct {
	OID, OpcInType types.OID
	OpcName        string
}

func (*Source) operatorClasses(add func(operatorClass)) {
	add(operatorClass{anyArrayType, anyArrayType, "array_ops"})
	for k := range types.Kinds {
		if oid := operatorClassOf(k); oid == k.OID() && k.Type().HasOrder() && k != types.Unknown {
			add(operatorClass{oid, oid, strings.TrimPrefix(k.Name(), "any") + "_ops"})
		}
	}
}

type accessMethod struct {
	OID    types.OID
	AMName string
	AMType byte
}

func (*Source) accessMethods(add func(accessMethod)) {
	add(accessMethod{heapMethod, "heap", 't'})
	for _, name := range slices.Sorted(maps.Keys(indexMethods)) {
		add(accessMethod{indexMethods[name], name, 'i'})
	}
}

var indexMethods = map[string]types.OID{"btree": btreeMethod, "hash": 405, "gin": 2742, "brin": 3580}

type collation struct {
	OID                    types.OID
	CollName               string
	CollProvider           byte
	CollCollate, CollCType *string
}

func (*Source) collations(add func(collation)) {
	add(collation{defaultOrder, "default", 'd', nil, nil})
	for i, name := range []string{"C", "POSIX"} {
		add(collation{bytewise + types.OID(i), name, 'c', &name, &name})
	}
}

type language struct {
	OID     types.OID
	LanName string
}

func (*Source) languages(add func(language)) { add(language{12, "internal"}) }

type tablespace struct {
	OID     types.OID
	SpcName string
}

func (*Source) tablespaces(add func(tablespace)) {
	add(tablespace{1663, "pg_default"})
	add(tablespace{1664, "pg_global"})
}
