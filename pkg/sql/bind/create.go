package bind

import (
	"cmp"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
)

func (b *binder) createTable(n *pg.CreateStmt) (*CreateTable, error) {
	if err := cmp.Or(refuseInCreate(n), checkNewName(n.Relation), checkStorage(n)); err != nil {
		return nil, err
	}
	edit := b.edit(func(e *editor) error { return e.define(n.TableElts) })
	return &CreateTable{"CREATE TABLE", n.Relation.Relname, n.IfNotExists, edit}, nil
}

func (e *editor) define(elements []*pg.Node) error {
	var constraints []constraint
	for _, element := range elements {
		switch n := element.Node.(type) {
		case *pg.Node_Constraint:
			constraints = append(constraints, constraint{Constraint: n.Constraint})
		case *pg.Node_ColumnDef:
			own, err := e.defineColumn(n.ColumnDef)
			if err != nil {
				return err
			}
			constraints = append(constraints, own...)
		default:
			return refuseNode(element, "this kind of table element")
		}
	}
	err := e.addConstraints(constraints)
	for i := range e.t.Checks {
		e.t.Checks[i].NotValid = false // there are no older rows
	}
	return err
}

func refuseInCreate(n *pg.CreateStmt) error {
	r := n.Relation
	if err := refuse(
		feature{r.Relpersistence == "t" || r.Schemaname == "pg_temp", "a temporary table", r.Location},
		feature{r.Relpersistence == "u", "an unlogged table", r.Location},
		feature{n.Partbound != nil, "PARTITION OF", location(head(n.InhRelations))},
		feature{n.Partspec != nil, "PARTITION BY", n.Partspec.GetLocation()},
		feature{len(n.InhRelations) > 0, "INHERITS", location(head(n.InhRelations))},
		feature{n.OfTypename != nil, "a typed table", n.OfTypename.GetLocation()},
	); err != nil {
		return err
	}
	if n.Oncommit != pg.OnCommitAction_ONCOMMIT_NOOP {
		return pgerror.New(pgerror.InvalidTableDefinition, "ON COMMIT can only be used on temporary tables")
	}
	return nil
}

func checkNewName(r *pg.RangeVar) error {
	if r.Catalogname != "" {
		return crossDatabase(r.Location)
	}
	if err := checkSchema(r.Schemaname); err != nil {
		return err.At(int(r.Location))
	}
	if !mayBeTable(r) {
		return pgerror.New(pgerror.InsufficientPrivilege, `permission denied to create "%s.%s"`, r.Schemaname, r.Relname).
			WithDetail("System catalog modifications are currently disallowed.")
	}
	return nil
}
