package expr

import (
	"slices"
	"strings"

	"drupe/pkg/pgerror"
)

// noSuchFunction is the error for a call, as it was written, that fits no function.
func noSuchFunction(name, written string) error {
	isPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	if slices.Contains(missingFunctions, name) || slices.ContainsFunc(missingFamilies, isPrefix) {
		return pgerror.Unsupported("function %s", written)
	}
	return pgerror.New(pgerror.UndefinedFunction, "function %s does not exist", written).
		WithHint("No function matches the given name and argument types. " + addCastsHint)
}

// missingFunctions are well-known functions of PostgreSQL that Drupe lacks.
var missingFunctions = strings.Fields(`
	txid_current pg_sequence_last_value gp_dist_random
	parse_ident to_ascii to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery
	daterange int4range int8range numrange tsrange tstzrange`)

// missingFamilies start the names of more such functions.
var missingFamilies = []string{"jsonb_path_", "json_populate_", "jsonb_populate_", "ts_"}
