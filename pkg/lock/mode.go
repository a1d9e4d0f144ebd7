package lock

import (
	"fmt"
	"hash/fnv"

	"drupe/pkg/snapshot"
	"drupe/pkg/types"
)

// Mode is one of PostgreSQL's lock modes. The numbers are stored on disk.
type Mode uint8

// The modes of a table, numbered as in PostgreSQL, and then those of a row.
const (
	AccessShare Mode = iota + 1
	RowShare
	RowExclusive
	ShareUpdateExclusive
	Share
	ShareRowExclusive
	Exclusive
	AccessExclusive

	ForKeyShare
	ForShare
	ForNoKeyUpdate
	ForUpdate
)

type modeSet uint16

func (m Mode) set() modeSet { return 1 << m }

// upFrom returns the modes of the same family from m on.
func upFrom(m Mode) modeSet {
	last := AccessExclusive
	if m > last {
		last = ForUpdate
	}
	return 2*last.set() - m.set()
}

var modes = [...]struct {
	name      string
	conflicts modeSet
}{
	AccessShare:          {"AccessShareLock", upFrom(AccessExclusive)},
	RowShare:             {"RowShareLock", upFrom(Exclusive)},
	RowExclusive:         {"RowExclusiveLock", upFrom(Share)},
	ShareUpdateExclusive: {"ShareUpdateExclusiveLock", upFrom(ShareUpdateExclusive)},
	Share:                {"ShareLock", upFrom(RowExclusive) &^ Share.set()},
	ShareRowExclusive:    {"ShareRowExclusiveLock", upFrom(RowExclusive)},
	Exclusive:            {"ExclusiveLock", upFrom(RowShare)},
	AccessExclusive:      {"AccessExclusiveLock", upFrom(AccessShare)},
	ForKeyShare:          {"ForKeyShare", upFrom(ForUpdate)},
	ForShare:             {"ForShare", upFrom(ForNoKeyUpdate)},
	ForNoKeyUpdate:       {"ForNoKeyUpdate", upFrom(ForShare)},
	ForUpdate:            {"ForUpdate", upFrom(ForKeyShare)},
}

func (m Mode) conflicts() modeSet { return modes[m].conflicts }

func (m Mode) String() string { return modes[m].name }

// Kind is a kind of thing that can be locked. The numbers are stored on disk.
type Kind uint8

// The kinds.
const (
	TableKind Kind = iota
	NameKind
	RowKind
	XidKind // held by a transaction, for others to await its end
	AdvisoryKind
	AdvisoryPairKind // its key is two integers
	kinds
)

// String returns the kind as pg_locks shows it.
func (k Kind) String() string {
	return [...]string{"relation", "object", "tuple", "transactionid", "advisory", "advisory"}[k]
}

// IsAdvisory reports whether applications give such locks their meaning.
func (k Kind) IsAdvisory() bool { return k == AdvisoryKind || k == AdvisoryPairKind }

// Object is something that can be locked.
type Object struct {
	Kind  Kind
	Table types.OID // of a table or a row; for an advisory lock, its database
	ID    uint64
}

// Table returns the object for a table.
func Table(oid types.OID) Object { return Object{Kind: TableKind, Table: oid} }

// Definition returns the object for a schema or a type.
func Definition(oid types.OID) Object { return Object{Kind: NameKind, ID: uint64(oid)} }

// Name returns the object for a name in a schema or a database, which its creator
// locks. Two names with one hash only make their creators take turns.
func Name(parent types.OID, name string) Object {
	h := fnv.New64a()
	fmt.Fprint(h, parent, ".", name)
	return Object{Kind: NameKind, ID: h.Sum64()}
}

// Xid returns the object for a transaction.
func Xid(xid snapshot.Xid) Object { return Object{Kind: XidKind, ID: uint64(xid)} }

// Advisory returns the object for an application's key in a database.
func Advisory(database types.OID, key int64, pair bool) Object {
	o := Object{AdvisoryKind, database, uint64(key)}
	if pair {
		o.Kind = AdvisoryPairKind
	}
	return o
}

func (o Object) String() string {
	switch o.Kind {
	case TableKind:
		return fmt.Sprintf("relation %d", o.Table)
	case RowKind:
		return fmt.Sprintf("a row of relation %d", o.Table)
	case XidKind:
		return fmt.Sprintf("transaction %d", o.ID)
	case AdvisoryKind:
		return fmt.Sprintf("advisory lock %d", int64(o.ID))
	case AdvisoryPairKind:
		return fmt.Sprintf("advisory lock (%d, %d)", int32(o.ID>>32), int32(o.ID))
	}
	return "an object of the catalog"
}

// Lock is a mode held on an object.
type Lock struct {
	Object Object
	Mode   Mode
}

// Policy says what to do about a lock that cannot be had at once.
type Policy uint8

// The policies.
const (
	Wait       Policy = iota
	NoWait            // fail with 55P03
	SkipLocked        // leave the row out
)
