package bind

// LOCK TABLE, VACUUM and ANALYZE. They only name their tables, which the session
// finds as it locks them.

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
)

// LockTable is LOCK TABLE.
type LockTable struct {
	Tables []catalog.Name
	Mode   lock.Mode
	NoWait bool
}

// Vacuum is VACUUM or ANALYZE.
type Vacuum struct {
	Vacuum              bool           // false for ANALYZE
	Targets             []VacuumTarget // none stands for all tables
	Verbose, SkipLocked bool
}

// VacuumTarget is a relation, with the columns to analyze if any are listed.
type VacuumTarget struct {
	Name    catalog.Name
	Columns []string
}

func (b *binder) lockTable(n *pg.LockStmt) (*LockTable, error) {
	names, err := b.objectNames(n.Relations)
	return &LockTable{names, lock.Mode(n.Mode), n.Nowait}, err
}

func (b *binder) vacuum(n *pg.VacuumStmt) (*Vacuum, error) {
	on, err := vacuumOptions(n)
	if err != nil {
		return nil, err
	}
	v := &Vacuum{Vacuum: n.IsVacuumcmd, Verbose: on["verbose"], SkipLocked: on["skip_locked"]}
	for _, item := range n.Rels {
		r := item.GetVacuumRelation()
		var t VacuumTarget
		if t.Name, err = b.nameOf(r.Relation); err != nil {
			return nil, err
		}
		if len(r.VaCols) > 0 && v.Vacuum && !on["analyze"] {
			return nil, pgerror.New(pgerror.FeatureNotSupported, "ANALYZE option must be specified when a column list is provided")
		}
		for _, column := range r.VaCols {
			t.Columns = append(t.Columns, column.GetString_().Sval)
		}
		v.Targets = append(v.Targets, t)
	}
	return v, nil
}

var (
	analyzeOptionNames = []string{"verbose", "skip_locked"}
	// After the first three, these tune PostgreSQL's vacuum and change no result.
	vacuumOptionNames = []string{"verbose", "skip_locked", "analyze",
		"full", "freeze", "disable_page_skipping", "index_cleanup", "process_toast", "truncate", "parallel"}
)

// vacuumOptions returns the options that are switched on.
func vacuumOptions(n *pg.VacuumStmt) (on map[string]bool, err error) {
	command, known := "ANALYZE", analyzeOptionNames
	if n.IsVacuumcmd {
		command, known = "VACUUM", vacuumOptionNames
	}
	on = map[string]bool{"process_toast": true}
	for _, item := range n.Options {
		option := item.GetDefElem()
		if !slices.Contains(known, option.Defname) {
			return nil, errorAt(option.Location, pgerror.SyntaxError, `unrecognized %s option "%s"`, command, option.Defname)
		}
		if on[option.Defname], err = isSwitchedOn(option); err != nil {
			return nil, err
		}
	}
	var conflict string
	switch {
	case on["full"] && on["parallel"]:
		conflict = "VACUUM FULL cannot be performed in parallel"
	case on["full"] && on["disable_page_skipping"]:
		conflict = "VACUUM option DISABLE_PAGE_SKIPPING cannot be used with FULL"
	case on["full"] && !on["process_toast"]:
		conflict = "PROCESS_TOAST required with VACUUM FULL"
	default:
		return on, nil
	}
	return nil, pgerror.New(pgerror.FeatureNotSupported, "%s", conflict)
}

func isSwitchedOn(option *pg.DefElem) (bool, error) {
	const maxWorkers = 1024
	number, word := option.Arg.GetInteger(), strings.ToLower(option.Arg.GetString_().GetSval())
	switch parallel := option.Defname == "parallel"; {
	case parallel && option.Arg == nil:
		return false, errorAt(option.Location, pgerror.SyntaxError, "parallel option requires a value between 0 and %d", maxWorkers)
	case parallel && number == nil:
		return false, pgerror.New(pgerror.SyntaxError, "parallel requires an integer value")
	case parallel && (number.Ival < 0 || number.Ival > maxWorkers):
		return false, errorAt(option.Location, pgerror.SyntaxError, "parallel workers for vacuum must be between 0 and %d", maxWorkers)
	case parallel || number != nil && (number.Ival == 0 || number.Ival == 1):
		return number.Ival > 0, nil
	case option.Arg == nil || word == "true" || word == "on" || word == "auto" && option.Defname == "index_cleanup":
		return true, nil
	case word == "false" || word == "off":
		return false, nil
	}
	return false, pgerror.New(pgerror.SyntaxError, "%s requires a Boolean value", option.Defname)
}
