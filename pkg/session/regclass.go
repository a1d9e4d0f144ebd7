package session

import (
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
)

// relationName reads the name of a relation from a string such as public."T".
func relationName(text string) (string, error) {
	switch parts := parse.QualifiedName(text); {
	case parts == nil:
		return "", pgerror.New(pgerror.InvalidName, "invalid name syntax")
	case len(parts) == 1 || len(parts) == 2 && parts[0] == "public":
		return parts[len(parts)-1], nil
	case len(parts) == 2 && parts[0] == "pg_catalog":
		return "", pgerror.Unsupported("the OID of a relation in pg_catalog")
	case len(parts) == 2:
		return "", pgerror.New(pgerror.InvalidSchemaName, `schema "%s" does not exist`, parts[0])
	case len(parts) == 3:
		return "", pgerror.Unsupported("a name qualified by a database")
	default:
		return "", pgerror.New(pgerror.SyntaxError, "improper relation name (too many dotted names): %s", strings.Join(parts, "."))
	}
}

func (f functions) RelationOID(text string) (types.OID, error) {
	name, err := relationName(text)
	if err != nil {
		return 0, err
	}
	r := f.host.Catalog.Find(f.tx.local, name)
	if r.Table != nil {
		for _, index := range r.Table.Indexes {
			if index.Name == name {
				return index.OID, nil
			}
		}
	}
	if r.OID() != 0 {
		return r.OID(), nil
	}
	if _, isView := f.host.View(name); isView {
		return 0, pgerror.Unsupported("the OID of a relation in pg_catalog")
	}
	return 0, undefinedRelation(name)
}

func (f functions) RelationName(oid types.OID) string {
	if r := f.host.Catalog.FindOID(f.tx.local, oid); r.OID() != 0 {
		return parse.QuoteName(r.Names()[0])
	}
	for _, d := range f.host.Catalog.List(f.tx.local) {
		for _, index := range d.Indexes {
			if index.OID == oid {
				return parse.QuoteName(index.Name)
			}
		}
	}
	return ""
}
