package access

// Each grant remembers its grantor. A privilege that was passed on lasts only as
// long as its grantor may grant it, so every chain of grants starts at the owner.

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// Public is the grantee that stands for every role.
const Public types.OID = 0

// Grant is all that one role has given another.
type Grant struct {
	Grantee, Grantor types.OID
	Privileges       Privileges
	Options          Privileges // those of them that the grantee may pass on
}

// ACL lists the grants on an object. Nobody changes one after sharing it. It is a
// struct so that no encoding confuses an empty list with a nil *ACL.
type ACL struct{ Grants []Grant }

// Default returns the list that an object has until somebody changes it.
func (c Class) Default(owner types.OID) *ACL {
	return new(ACL).With(Grant{Public, owner, classes[c].public, 0}).With(Grant{owner, owner, c.All(), 0})
}

func (a *ACL) find(g Grant) int {
	return slices.IndexFunc(a.Grants, func(old Grant) bool { return old.Grantee == g.Grantee && old.Grantor == g.Grantor })
}

// With returns the list with a grant added.
func (a *ACL) With(g Grant) *ACL {
	grants := slices.Clone(a.Grants)
	if i := a.find(g); i >= 0 {
		grants[i].Privileges |= g.Privileges
		grants[i].Options |= g.Options
	} else if g.Privileges != 0 {
		grants = append(grants, g)
	}
	return &ACL{grants}
}

// Grant is With for what a statement asks, on an object with that owner.
func (a *ACL) Grant(g Grant, owner types.OID) (*ACL, error) {
	if g.Options == 0 {
		return a.With(g), nil
	}
	if g.Grantee == Public {
		return nil, pgerror.New(pgerror.InvalidGrantOperation, "grant options can only be granted to roles")
	}
	if g.Options&^a.Without(g.Grantee, owner).OptionsOf(g.Grantor, owner) != 0 {
		return nil, pgerror.New(pgerror.InvalidGrantOperation, "grant options cannot be granted back to your own grantor")
	}
	return a.With(g), nil
}

// Revoke returns the list without g's privileges and options. With cascade it also
// takes away what was passed on by virtue of those, and otherwise fails.
func (a *ACL) Revoke(g Grant, owner types.OID, cascade bool) (*ACL, error) {
	i := a.find(g)
	if i < 0 {
		return a, nil
	}
	grants := slices.Clone(a.Grants)
	grants[i].Privileges &^= g.Privileges
	grants[i].Options &^= g.Privileges | g.Options
	options := optionsFrom(owner, grants)
	for i, passed := range grants {
		lost := passed.Privileges &^ options[passed.Grantor]
		if lost != 0 && !cascade {
			return nil, pgerror.New(pgerror.DependentObjectsStillExist, "dependent privileges exist").WithHint("Use CASCADE to revoke them too.")
		}
		grants[i].Privileges &^= lost
		grants[i].Options &^= lost
	}
	return &ACL{slices.DeleteFunc(grants, func(g Grant) bool { return g.Privileges == 0 })}, nil
}

// optionsFrom returns the options that reach each role from the owner. Two roles
// that have given each other one cannot keep it between them.
func optionsFrom(owner types.OID, grants []Grant) map[types.OID]Privileges {
	options := map[types.OID]Privileges{owner: ^Privileges(0)}
	for grew := true; grew; {
		grew = false
		for _, g := range grants {
			if more := g.Options & options[g.Grantor] &^ options[g.Grantee]; more != 0 {
				options[g.Grantee], grew = options[g.Grantee]|more, true
			}
		}
	}
	return options
}

// Without returns the list without a role's privileges, and all that rests on them.
func (a *ACL) Without(role, owner types.OID) *ACL {
	for _, g := range a.Grants {
		if g.Grantee == role {
			a, _ = a.Revoke(g, owner, true)
		}
	}
	return a
}

// OptionsOf returns what a role may grant in its own name. An owner may grant anything.
func (a *ACL) OptionsOf(role, owner types.OID) (options Privileges) {
	if role == owner {
		return ^options
	}
	for _, g := range a.Grants {
		if g.Grantee == role {
			options |= g.Options
		}
	}
	return options
}

// Transferred returns the list with a new owner wherever it names the old one.
func (a *ACL) Transferred(from, to types.OID) *ACL {
	moved := new(ACL)
	for _, g := range a.Grants {
		if g.Grantee == from {
			g.Grantee = to
		}
		if g.Grantor == from {
			g.Grantor = to
		}
		moved = moved.With(g)
	}
	return moved
}

// Mentions reports whether a role is a grantee or a grantor. The list may be nil.
func (a *ACL) Mentions(role types.OID) bool {
	return a != nil && slices.ContainsFunc(a.Grants, func(g Grant) bool { return g.Grantee == role || g.Grantor == role })
}

// Sorted returns the list in the order of its roles.
func (a *ACL) Sorted() *ACL {
	key := func(g Grant) []types.OID { return []types.OID{g.Grantee, g.Grantor} }
	return &ACL{slices.SortedFunc(slices.Values(a.Grants), func(g, h Grant) int { return slices.Compare(key(g), key(h)) })}
}

// Equal reports whether two lists have the same grants, in any order.
func (a *ACL) Equal(b *ACL) bool { return slices.Equal(a.Sorted().Grants, b.Sorted().Grants) }

var (
	plainName = regexp.MustCompile(`^\w*$`)
	itemText  = regexp.MustCompile(`^(\w*|(?:"[^"]*")+)=((?:[` + letters + `]\*?)*)/(\w+|(?:"[^"]*")+)$`)
)

// Text returns the grant as an aclitem is written: ann=r*w/bob.
func (g Grant) Text(nameOf func(types.OID) string) string {
	quoted := func(role types.OID) string {
		if role == Public {
			return ""
		}
		name := nameOf(role)
		if plainName.MatchString(name) {
			return name
		}
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	text := quoted(g.Grantee) + "="
	for p := range g.Privileges.Each() {
		if text += string(letters[bits.TrailingZeros16(uint16(p))]); g.Options&p != 0 {
			text += "*"
		}
	}
	return text + "/" + quoted(g.Grantor)
}

// ParseGrant is the reverse of Text.
func ParseGrant(text string, find func(name string) (types.OID, error)) (g Grant, err error) {
	parts := itemText.FindStringSubmatch(text)
	if parts == nil {
		return g, pgerror.New(pgerror.InvalidTextRepresentation, `invalid input syntax for type aclitem: "%s"`, text)
	}
	var last Privileges
	for _, letter := range parts[2] {
		if letter == '*' {
			g.Options |= last
		} else {
			last = 1 << strings.IndexRune(letters, letter)
			g.Privileges |= last
		}
	}
	role := func(name string) (types.OID, error) {
		switch {
		case name == "":
			return Public, nil
		case name[0] == '"':
			name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
		}
		return find(name)
	}
	if g.Grantee, err = role(parts[1]); err == nil {
		g.Grantor, err = role(parts[3])
	}
	return g, err
}
