package bind

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
)

// CreateDatabase is CREATE DATABASE. Its Owner is empty for the current role.
type CreateDatabase struct {
	tagged
	Name, Owner, Template string
}

// DropDatabase is DROP DATABASE.
type DropDatabase struct {
	tagged
	Name            string
	IfExists, Force bool
}

// RenameDatabase is ALTER DATABASE ... RENAME TO.
type RenameDatabase struct {
	tagged
	Name, NewName string
}

var bytewiseLocales = []string{"c", "posix", "c.utf8"}

// databaseOptions has the values that say what every database is like anyway, in
// lower case.
var databaseOptions = map[string][]string{
	"encoding": {"utf8", "unicode", "6"}, "locale": bytewiseLocales, "lc_collate": bytewiseLocales, "lc_ctype": bytewiseLocales,
	"locale_provider": {"libc"}, "icu_locale": nil, "collation_version": nil, "tablespace": {"pg_default"}, "strategy": {"wal_log", "file_copy"},
	"allow_connections": {"true", "on"}, "is_template": {"false", "off"}, "connection_limit": {"-1"}, "oid": nil,
}

func createDatabase(n *pg.CreatedbStmt) (*CreateDatabase, error) {
	s, seen := &CreateDatabase{tagged: "CREATE DATABASE", Name: n.Dbname, Template: catalog.DefaultTemplateName}, map[string]bool{}
	for _, item := range n.Options {
		option := item.GetDefElem()
		value, given := optionText(option)
		usual, known := databaseOptions[option.Defname]
		switch name := option.Defname; {
		case seen[name]:
			return nil, redundantOption(option)
		case !known && name != "owner" && name != "template":
			return nil, errorAt(option.Location, pgerror.SyntaxError, `option "%s" not recognized`, name)
		case !given: // DEFAULT
		case name == "owner":
			s.Owner = value
		case name == "template":
			s.Template = value
		case !slices.Contains(usual, strings.ReplaceAll(strings.ToLower(value), "utf-8", "utf8")):
			return nil, unsupported(option.Location, "a database with %s %s", strings.ToUpper(name), value).
				WithHint("Every database is in UTF8, sorts bytewise as in the C locale, and takes any number of connections.")
		}
		seen[option.Defname] = true
	}
	return s, nil
}
