package expr

import (
	"slices"
	"strings"

	"drupe/pkg/pgerror"
)

// noSuchFunction is the error for a call, as it was written, that fits no function.
func noSuchFunction(name, written string) error {
	if slices.Contains(missingFunctions, name) {
		return pgerror.Unsupported("function %s", written)
	}
	return pgerror.New(pgerror.UndefinedFunction, "function %s does not exist", written).
		WithHint("No function matches the given name and argument types. " + addCastsHint)
}

// missingFunctions are well-known functions of PostgreSQL that Drupe lacks.
var missingFunctions = strings.Fields(`
	pg_relation_size txid_current`)
