package bind

import (
	"cmp"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/parse"
)

func createSchema(n *pg.CreateSchemaStmt) (*CreateSchema, error) {
	return &CreateSchema{"CREATE SCHEMA", n.Schemaname, roleName(n.Authrole), n.IfNotExists}, refuse(
		feature{len(n.SchemaElts) > 0, "a statement inside CREATE SCHEMA", nowhere},
	)
}

func (b *binder) newName(kind catalog.Kind, r *pg.RangeVar, ifNotExists bool) (NewName, error) {
	name, err := b.nameOf(r)
	n := NewName{name, r.Relpersistence == "t", r.Relpersistence == "u", ifNotExists, int(nowhere)}
	switch {
	case n.Unlogged && kind == catalog.View:
		return n, pgerror.New(pgerror.SyntaxError, "views cannot be unlogged because they do not have storage")
	case n.Unlogged && name.Schema == catalog.TempSchemaAlias:
		return n, errorAt(r.Location, pgerror.InvalidTableDefinition, "only temporary relations may be created in temporary schemas")
	}
	return n, err
}

var onCommit = map[pg.OnCommitAction]*catalog.OnCommit{
	pg.OnCommitAction_ONCOMMIT_PRESERVE_ROWS: new(catalog.PreserveRows),
	pg.OnCommitAction_ONCOMMIT_DELETE_ROWS:   new(catalog.DeleteRows),
	pg.OnCommitAction_ONCOMMIT_DROP:          new(catalog.DropTable),
}

func (b *binder) createTable(n *pg.CreateStmt) (*CreateTable, error) {
	name, err := b.newName(catalog.Table, n.Relation, n.IfNotExists)
	name.Offset = int(n.Relation.Location)
	hints, optionErr := b.takeDistribution(n.Options)
	edit := b.edit(func(e *editor) error { return e.define(n.TableElts) })
	return &CreateTable{"CREATE TABLE", name, onCommit[n.Oncommit], edit, nil},
		cmp.Or(err, optionErr, refuseInCreate(n), checkStorage(n.AccessMethod, n.Tablespacename, hints))
}

// DistributionOption stands for a DISTRIBUTED clause in a form that pg_dump can
// write, as in WITH (distributed = 'BY (a)').
const DistributionOption = "distributed"

// takeDistribution makes that option the statement's clause, and returns the others.
func (b *binder) takeDistribution(options []*pg.Node) (others []*pg.Node, err error) {
	for _, item := range options {
		option := item.GetDefElem()
		if option.Defname != DistributionOption {
			others = append(others, item)
			continue
		}
		if b.parsed.Distribution != nil {
			return nil, redundantOption(option)
		}
		text, _ := optionText(option)
		if b.parsed.Distribution = parse.ReadDistribution(text, int(option.Location)); b.parsed.Distribution == nil {
			return nil, errorAt(option.Location, pgerror.InvalidParameterValue, `invalid value for option "%s": %s`, DistributionOption, text).
				WithHint("Use 'BY (column, ...)', 'RANDOMLY' or 'REPLICATED'.")
		}
	}
	return others, nil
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
		case *pg.Node_TableLikeClause:
			if err := e.like(n.TableLikeClause); err != nil {
				return err
			}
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
	return refuse(
		feature{n.Partbound != nil, "PARTITION OF", location(head(n.InhRelations))},
		feature{n.Partspec != nil, "PARTITION BY", n.Partspec.GetLocation()},
		feature{len(n.InhRelations) > 0, "INHERITS", location(head(n.InhRelations))},
		feature{n.OfTypename != nil, "a typed table", n.OfTypename.GetLocation()},
	)
}

// createExtension lets pass what schema files, such as Rails's, say of every database.
func createExtension(n *pg.CreateExtensionStmt) (Statement, error) {
	if n.Extname != "plpgsql" || !n.IfNotExists {
		return nil, pgerror.Unsupported("CREATE EXTENSION")
	}
	return &Nothing{"CREATE EXTENSION"}, nil
}
