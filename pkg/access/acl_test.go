package access

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"drupe/pkg/types"
)

const owner types.OID = 1

// Whatever is granted and revoked, each grant must rest on a chain of options from the owner.
func TestEveryGrantComesFromTheOwner(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		acl, roles := Tables.Default(owner), rapid.SampledFrom([]types.OID{1, 2, 3, 4})
		for range 60 {
			g := Grant{Grantee: roles.Draw(t, "grantee"), Grantor: roles.Draw(t, "grantor")}
			g.Privileges = Privileges(rapid.IntRange(1, 3).Draw(t, "privileges")) & acl.OptionsOf(g.Grantor, owner)
			var next *ACL
			switch rapid.IntRange(0, 5).Draw(t, "action") {
			case 0:
				next, _ = acl.Grant(g, owner)
			case 1:
				next, _ = acl.Revoke(g, owner, rapid.Bool().Draw(t, "cascade"))
			case 2:
				next, _ = acl.Revoke(Grant{g.Grantee, g.Grantor, 0, g.Privileges}, owner, true)
			default:
				g.Options = g.Privileges
				next, _ = acl.Grant(g, owner)
			}
			if next != nil {
				acl = next
			}
			reached := map[types.OID]Privileges{owner: Tables.All()}
			for range acl.Grants {
				for _, g := range acl.Grants {
					reached[g.Grantee] |= g.Options & reached[g.Grantor]
				}
			}
			if i := slices.IndexFunc(acl.Grants, func(g Grant) bool { return g.Privileges&^reached[g.Grantor] != 0 }); i >= 0 {
				t.Fatalf("%v rests on nothing in %v", acl.Grants[i], acl.Grants)
			}
		}
	})
}

func TestGrantAsText(t *testing.T) {
	names := []string{"", "ann", `a "b"=/`}
	nameOf := func(oid types.OID) string { return names[oid] }
	find := func(name string) (types.OID, error) { return types.OID(slices.Index(names, name)), nil }
	for want, g := range map[string]Grant{
		"=Tc/ann":              {Public, 1, Temporary | Connect, 0},
		`"a ""b""=/"=ar*w/ann`: {2, 1, Insert | Select | Update, Select},
	} {
		if back, err := ParseGrant(g.Text(nameOf), find); g.Text(nameOf) != want || back != g || err != nil {
			t.Errorf("%s: wrote %s, and read %v, %v", want, g.Text(nameOf), back, err)
		}
	}
}

func TestVerifier(t *testing.T) {
	for _, password := range []string{"plain", "SCRAM-SHA-256$not one", "bell \a, which SASLprep refuses"} {
		made, err := NewVerifier(password)
		if err != nil {
			t.Fatal(err)
		}
		if given, err := NewVerifier(made.Text()); err != nil || !given.Matches(password) || given.Matches(made.Text()) {
			t.Errorf("%q does not survive as %s: %v", password, made.Text(), err)
		}
	}
}
