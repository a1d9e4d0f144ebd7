package bind

// PostgreSQL's and Cloudberry's ways to tune storage. None changes a result, and
// there is only one kind of storage here, so they are checked and forgotten.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
)

var (
	accessMethods = []string{"", "heap", "ao_row", "ao_column"}
	tableHints    = strings.Fields(`appendonly appendoptimized blocksize checksum compresslevel compresstype
		log_autovacuum_min_duration orientation parallel_workers toast_tuple_target user_catalog_table
		vacuum_index_cleanup vacuum_truncate`)
)

func isTableHint(name string) bool {
	return slices.Contains(tableHints, name) || strings.HasPrefix(name, "autovacuum_")
}

func isIndexHint(name string) bool {
	return slices.Contains([]string{"deduplicate_items", "fastupdate", "gin_pending_list_limit", "pages_per_range", "autosummarize"}, name)
}

func checkStorage(method, tablespace string, options []*pg.Node) error {
	if !slices.Contains(accessMethods, method) {
		return undefinedMethod(method)
	}
	return cmp.Or(checkTablespace(tablespace), checkHints(options, isTableHint))
}

func undefinedMethod(name string) error {
	return pgerror.New(pgerror.UndefinedObject, `access method "%s" does not exist`, name)
}

func checkTablespace(name string) error {
	if name != "" && name != "pg_default" {
		return pgerror.New(pgerror.UndefinedObject, `tablespace "%s" does not exist`, name)
	}
	return nil
}

func checkHints(options []*pg.Node, isHint func(string) bool) error {
	for _, option := range options {
		if err := checkHint(option.GetDefElem(), isHint); err != nil {
			return err
		}
	}
	return nil
}

func checkHint(option *pg.DefElem, isHint func(string) bool) error {
	switch name := option.Defname; {
	case option.Defnamespace != "" && option.Defnamespace != "toast":
		return pgerror.New(pgerror.InvalidParameterValue, `unrecognized parameter namespace "%s"`, option.Defnamespace)
	case name == "oids":
		on, err := optionFlag(option)
		return cmp.Or(err, refuse(feature{on, "WITH OIDS", option.Location}))
	case name == "fillfactor":
		text, _ := optionText(option)
		percent, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return pgerror.New(pgerror.InvalidParameterValue, `invalid value for integer option "fillfactor": %s`, text)
		}
		if percent < 10 || percent > 100 {
			return pgerror.New(pgerror.InvalidParameterValue, `value %s out of bounds for option "fillfactor"`, text).
				WithDetail(`Valid values are between "10" and "100".`)
		}
	case !isHint(name):
		return pgerror.New(pgerror.InvalidParameterValue, `unrecognized parameter "%s"`, name)
	}
	return nil
}
