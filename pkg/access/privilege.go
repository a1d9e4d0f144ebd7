// Package access holds the values that say who may do what: privileges, access
// control lists and password verifiers. The catalog stores them.
package access

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// Privileges is a set of things that a role may do to an object.
type Privileges uint16

// The privileges, in the order in which PostgreSQL prints them. The numbers are
// stored on disk.
const (
	Insert Privileges = 1 << iota
	Select
	Update
	Delete
	Truncate
	References
	Trigger
	Execute
	Usage
	Create
	Temporary
	Connect
)

const letters = "arwdDxtXUCTc"

var keywords = strings.Fields("INSERT SELECT UPDATE DELETE TRUNCATE REFERENCES TRIGGER EXECUTE USAGE CREATE TEMPORARY CONNECT")

// Named returns the privilege with a keyword in any letter case, or zero.
func Named(keyword string) Privileges {
	if keyword = strings.ToUpper(keyword); keyword == "TEMP" {
		return Temporary
	}
	if i := slices.Index(keywords, keyword); i >= 0 {
		return 1 << i
	}
	return 0
}

// Each yields the privileges one by one.
func (p Privileges) Each() iter.Seq[Privileges] {
	return func(yield func(Privileges) bool) {
		for rest := p; rest != 0 && yield(rest&-rest); {
			rest &= rest - 1
		}
	}
}

// Count returns how many there are.
func (p Privileges) Count() int { return bits.OnesCount16(uint16(p)) }

// Keyword returns that of the first.
func (p Privileges) Keyword() string { return keywords[bits.TrailingZeros16(uint16(p))] }

// Class is a sort of objects that have the same privileges, by its letter in pg_default_acl.
type Class byte

// The classes.
const (
	Tables    Class = 'r' // and views
	Sequences Class = 'S'
	Schemas   Class = 'n'
	Databases Class = 'd'
	Types     Class = 'T'
	Functions Class = 'f'
)

var classes = map[Class]struct {
	noun        string
	all, public Privileges
}{
	Tables:    {"relation", Insert | Select | Update | Delete | Truncate | References | Trigger, 0},
	Sequences: {"sequence", Select | Update | Usage, 0},
	Schemas:   {"schema", Usage | Create, 0},
	Databases: {"database", Create | Temporary | Connect, Temporary | Connect},
	Types:     {"type", Usage, Usage},
	Functions: {"function", Execute, Execute},
}

// All returns the privileges that the class has.
func (c Class) All() Privileges { return classes[c].all }

func (c Class) String() string { return classes[c].noun }
