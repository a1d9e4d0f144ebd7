package bind

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/heap"
	"drupe/pkg/pgerror"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

const maxColumns = 1600

func (b *binder) createTable(n *pg.CreateStmt) (*CreateTable, error) {
	if err := cmp.Or(refuseInCreate(n), checkNewName(n.Relation), checkStorage(n)); err != nil {
		return nil, err
	}
	create := &CreateTable{IfNotExists: n.IfNotExists, PolicyDefaulted: b.parsed.Distribution == nil}
	t := &create.Table
	t.Name = n.Relation.Relname
	for _, element := range n.TableElts {
		if constraint := element.GetConstraint(); constraint != nil {
			return nil, refuseConstraint(constraint)
		}
		if element.GetColumnDef() == nil {
			return nil, refuseNode(element, "this kind of table element")
		}
		if err := b.addColumn(t, element.GetColumnDef()); err != nil {
			return nil, err
		}
	}
	var err error
	t.Policy, err = b.policy(t)
	return create, err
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

// These are PostgreSQL's and Cloudberry's ways to tune storage. None changes a
// result, and there is only one kind of storage here.
var (
	accessMethods = []string{"", "heap", "ao_row", "ao_column"}
	storageHints  = strings.Fields(`appendonly appendoptimized blocksize checksum compresslevel compresstype
		log_autovacuum_min_duration orientation parallel_workers toast_tuple_target user_catalog_table
		vacuum_index_cleanup vacuum_truncate`)
)

func checkStorage(n *pg.CreateStmt) error {
	if !slices.Contains(accessMethods, n.AccessMethod) {
		return pgerror.New(pgerror.UndefinedObject, `access method "%s" does not exist`, n.AccessMethod)
	}
	if n.Tablespacename != "" && n.Tablespacename != "pg_default" {
		return pgerror.New(pgerror.UndefinedObject, `tablespace "%s" does not exist`, n.Tablespacename)
	}
	for _, option := range n.Options {
		if err := checkStorageOption(option.GetDefElem()); err != nil {
			return err
		}
	}
	return nil
}

func checkStorageOption(option *pg.DefElem) error {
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
	case !slices.Contains(storageHints, name) && !strings.HasPrefix(name, "autovacuum_"):
		return pgerror.New(pgerror.InvalidParameterValue, `unrecognized parameter "%s"`, name)
	}
	return nil
}

var constraintNames = map[pg.ConstrType]string{
	pg.ConstrType_CONSTR_IDENTITY: "an identity column", pg.ConstrType_CONSTR_GENERATED: "a generated column",
	pg.ConstrType_CONSTR_CHECK: "CHECK", pg.ConstrType_CONSTR_PRIMARY: "PRIMARY KEY",
	pg.ConstrType_CONSTR_UNIQUE: "UNIQUE", pg.ConstrType_CONSTR_EXCLUSION: "EXCLUDE",
	pg.ConstrType_CONSTR_FOREIGN: "REFERENCES",
}

func refuseConstraint(n *pg.Constraint) error {
	return unsupported(n.Location, "%s", cmp.Or(constraintNames[n.Contype], "a constraint attribute"))
}

func (b *binder) addColumn(t *table.Descriptor, n *pg.ColumnDef) error {
	columnType, err := namedType(n.TypeName)
	if err := cmp.Or(err, refuse(
		feature{n.Compression != "", "COMPRESSION", n.Location},
		feature{n.StorageName != "", "STORAGE", n.Location},
		feature{len(n.Fdwoptions) > 0, "OPTIONS", n.Location},
	)); err != nil {
		return err
	}
	c := table.Column{ID: heap.ColumnID(len(t.Columns) + 1), Name: n.Colname, Type: columnType}
	switch {
	case len(t.Columns) == maxColumns:
		return pgerror.New(pgerror.TooManyColumns, "tables can have at most %d columns", maxColumns)
	case columnIndex(t, c.Name) >= 0:
		return duplicateColumn(c.Name)
	case c.Name == segmentColumn || slices.Contains(missingSystemColumns, c.Name):
		return pgerror.New(pgerror.DuplicateColumn, `column name "%s" conflicts with a system column name`, c.Name)
	case c.Type.Kind == types.Unknown || c.Type.Kind == types.Void:
		return pgerror.New(pgerror.InvalidTableDefinition, `column "%s" has pseudo-type %s`, c.Name, c.Type.Kind)
	case n.CollClause != nil:
		if err := checkCollation(n.CollClause, c.Type.Kind); err != nil {
			return err
		}
	}
	err = b.constrain(&c, t.Name, n)
	t.Columns = append(t.Columns, c)
	return err
}

func (b *binder) constrain(c *table.Column, tableName string, n *pg.ColumnDef) (err error) {
	var sawNullability, sawDefault bool
	for i, item := range n.Constraints {
		constraint := item.GetConstraint()
		conflict := func(problem string) error {
			return errorAt(constraint.Location, pgerror.SyntaxError, `%s for column "%s" of table "%s"`, problem, c.Name, tableName)
		}
		switch constraint.Contype {
		case pg.ConstrType_CONSTR_NULL, pg.ConstrType_CONSTR_NOTNULL:
			notNull := constraint.Contype == pg.ConstrType_CONSTR_NOTNULL
			if sawNullability && c.NotNull != notNull {
				return conflict("conflicting NULL/NOT NULL declarations")
			}
			sawNullability, c.NotNull = true, notNull
		case pg.ConstrType_CONSTR_DEFAULT:
			if sawDefault {
				return conflict("multiple default values specified")
			}
			sawDefault = true
			if c.Default, err = b.defaultText(*c, constraint, constraintLimit(n, i)); err != nil {
				return err
			}
		default:
			return refuseConstraint(constraint)
		}
	}
	return nil
}

// constraintLimit returns the offset of what follows a column's i-th
// constraint in its definition, if anything does.
func constraintLimit(n *pg.ColumnDef, i int) int {
	limit := int32(math.MaxInt32)
	if i+1 < len(n.Constraints) {
		limit = n.Constraints[i+1].GetConstraint().Location
	}
	if collate := n.CollClause.GetLocation(); collate > n.Constraints[i].GetConstraint().Location {
		limit = min(limit, collate)
	}
	return int(limit)
}

func (b *binder) policy(t *table.Descriptor) (table.Policy, error) {
	clause := b.parsed.Distribution
	if clause == nil {
		return b.defaultPolicy(t), nil
	}
	policy := table.Policy{Distribution: clause.Kind}
	for _, name := range clause.Key {
		i := columnIndex(t, name.Text)
		if i < 0 {
			return policy, pgerror.New(pgerror.UndefinedColumn,
				`column "%s" named in DISTRIBUTED BY clause does not exist`, name.Text).At(name.Offset)
		}
		if slices.Contains(policy.Key, i) {
			return policy, pgerror.New(pgerror.DuplicateColumn, "duplicate column in DISTRIBUTED BY clause").At(name.Offset)
		}
		policy.Key = append(policy.Key, i)
	}
	return policy, nil
}

// defaultPolicy takes the first column, since every type can be hashed.
func (b *binder) defaultPolicy(t *table.Descriptor) table.Policy {
	const lacksClause = "Table doesn't have 'DISTRIBUTED BY' clause -- "
	if len(t.Columns) == 0 {
		b.notify(pgerror.New(pgerror.SuccessfulCompletion, lacksClause+"It has no columns, so it is distributed randomly."))
		return table.Policy{Distribution: table.Random}
	}
	b.notify(pgerror.New(pgerror.SuccessfulCompletion,
		lacksClause+"Using column named '%s' as the Drupe data distribution key for this table.", t.Columns[0].Name).
		WithHint("The key decides which segment holds a row. Choose one with many distinct values, so that rows spread evenly."))
	return table.Policy{Distribution: table.Hashed, Key: []int{0}}
}
