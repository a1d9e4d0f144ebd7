package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
)

// Missing is the error of a DROP that finds no relation of the kind.
func (k RelationKind) Missing(name string) *pgerror.Error {
	code := pgerror.UndefinedTable
	if k == IndexKind {
		code = pgerror.UndefinedObject
	}
	return pgerror.New(code, `%s "%s" does not exist`, k, name)
}

// Mismatch is the error for a relation that is not of the kind.
func (k RelationKind) Mismatch(name string) *pgerror.Error {
	return pgerror.New(pgerror.WrongObjectType, `"%s" is not %s`, name, k.WithArticle())
}

// WithArticle returns the kind after "a" or "an".
func (k RelationKind) WithArticle() string {
	if k == IndexKind {
		return "an " + string(k)
	}
	return "a " + string(k)
}

// Skipping turns an error into the notice of IF EXISTS or IF NOT EXISTS.
func Skipping(reason *pgerror.Error) *pgerror.Error {
	code := pgerror.SuccessfulCompletion
	if reason.Code == pgerror.DuplicateTable || reason.Code == pgerror.DuplicateColumn {
		code = reason.Code
	}
	return pgerror.New(code, "%s, skipping", reason.Message).WithSeverity(pgerror.Notice)
}

// rangeVar reads the parts of a relation's name.
func rangeVar(parts []string) (*pg.RangeVar, error) {
	r := &pg.RangeVar{Relname: parts[len(parts)-1], Location: nowhere}
	if len(parts) > 2 {
		return nil, crossDatabase(nowhere)
	}
	if len(parts) == 2 {
		r.Schemaname = parts[0]
	}
	return r, nil
}

func (b *binder) drop(kind RelationKind, n *pg.DropStmt) (*Drop, error) {
	if n.Concurrent {
		return nil, pgerror.Unsupported("DROP INDEX CONCURRENTLY")
	}
	drop := &Drop{
		tagged: tagged("DROP " + kind.Keyword()), Kind: kind,
		IfExists: n.MissingOk, Cascade: n.Behavior == pg.DropBehavior_DROP_CASCADE,
	}
	for _, object := range n.Objects {
		r, err := rangeVar(words(object.GetList().Items))
		switch {
		case err != nil:
			return nil, err
		case b.view(r) != nil:
			return nil, kind.Mismatch(r.Relname)
		case mayBeTable(r):
			drop.Names = appendNew(drop.Names, r.Relname)
			continue
		}
		missing := cmp.Or(checkSchema(r.Schemaname), kind.Missing(r.Relname))
		if !n.MissingOk {
			return nil, missing
		}
		b.notify(Skipping(missing))
	}
	return drop, nil
}

func (b *binder) truncate(n *pg.TruncateStmt) (*Truncate, error) {
	truncate := &Truncate{tagged: "TRUNCATE TABLE", RestartIdentity: n.RestartSeqs}
	for _, item := range n.Relations {
		r := item.GetRangeVar()
		if err := b.checkName(TableKind, r); err != nil {
			return nil, err
		}
		truncate.Names = appendNew(truncate.Names, r.Relname)
	}
	return truncate, nil
}

// checkName refuses a name that no user's relation can have.
func (b *binder) checkName(kind RelationKind, r *pg.RangeVar) error {
	isView, err := b.isView(r)
	if isView {
		return kind.Mismatch(r.Relname)
	}
	return err
}

func appendNew(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}
