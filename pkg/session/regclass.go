package session

// The SQL functions that take or give names in the catalog.

import (
	"drupe/pkg/catalog"
	"drupe/pkg/sql/bind"
	"drupe/pkg/types"
)

// relation finds what a string such as public."T" names.
func (s *Session) relation(text string) (*catalog.Object, error) {
	names := s.reader()
	name, err := bind.ParseName(&names, text)
	if err != nil {
		return nil, err
	}
	o, err := names.Find(catalog.Relations, name)
	if o == nil && err == nil {
		return nil, name.Undefined()
	}
	return o, err
}

func (f functions) RelationOID(text string) (types.OID, error) {
	o, err := f.relation(text)
	if err != nil {
		return 0, err
	}
	return o.OID, nil
}

func (f functions) RelationName(oid types.OID) string {
	names := f.reader()
	if o := names.Get(oid); o != nil && o.Kind.Space() == catalog.Relations {
		return names.ShortName(o).Quoted()
	}
	return ""
}

func (f functions) Schemas(implicit bool) (list []string) {
	names := f.reader()
	for _, o := range names.Schemas(implicit) {
		list = append(list, o.Name)
	}
	return list
}
