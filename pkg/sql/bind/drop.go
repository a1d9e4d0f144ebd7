package bind

// Nothing can depend on a table and no table owns a sequence, so CASCADE and
// RESTART IDENTITY change nothing.

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
)

func (b *binder) dropTable(n *pg.DropStmt) (*DropTable, error) {
	drop := &DropTable{IfExists: n.MissingOk}
	for _, object := range n.Objects {
		parts := words(object.GetList().Items)
		if len(parts) > 2 {
			return nil, crossDatabase(nowhere)
		}
		r := &pg.RangeVar{Relname: parts[len(parts)-1]}
		if len(parts) == 2 {
			r.Schemaname = parts[0]
		}
		if b.view(r) != nil {
			return nil, notTable(r)
		}
		if mayBeTable(r) {
			drop.Names = appendNew(drop.Names, r.Relname)
			continue
		}
		missing := cmp.Or(checkSchema(r.Schemaname), pgerror.New(pgerror.UndefinedTable, `table "%s" does not exist`, r.Relname))
		if !n.MissingOk {
			return nil, missing
		}
		b.notify(pgerror.New(pgerror.SuccessfulCompletion, "%s, skipping", missing.Message))
	}
	return drop, nil
}

func (b *binder) truncate(n *pg.TruncateStmt) (*Truncate, error) {
	truncate := &Truncate{}
	for _, item := range n.Relations {
		switch r := item.GetRangeVar(); {
		case r.Catalogname != "":
			return nil, crossDatabase(r.Location)
		case b.view(r) != nil:
			return nil, notTable(r)
		case !mayBeTable(r):
			return nil, cmp.Or(checkSchema(r.Schemaname), undefinedRelation(r))
		default:
			truncate.Names = appendNew(truncate.Names, r.Relname)
		}
	}
	return truncate, nil
}

func notTable(r *pg.RangeVar) error {
	return pgerror.New(pgerror.WrongObjectType, `"%s" is not a table`, r.Relname)
}

func appendNew(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}
