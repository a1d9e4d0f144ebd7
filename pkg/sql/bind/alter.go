package bind

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/table"
)

// pass orders the subcommands of one statement as PostgreSQL does, so that what
// one drops, another can add again.
type pass uint8

const (
	dropping pass = iota
	retyping
	addingColumns
	constraining
	addingDefaults
	finishing
)

type subcommand struct {
	pass pass
	mode lock.Mode
	run  func(*editor, *pg.AlterTableCmd) error
}

var subcommands = map[pg.AlterTableType]subcommand{
	pg.AlterTableType_AT_DropColumn:         {dropping, lock.AccessExclusive, (*editor).dropColumn},
	pg.AlterTableType_AT_DropConstraint:     {dropping, lock.AccessExclusive, (*editor).dropConstraint},
	pg.AlterTableType_AT_DropNotNull:        {dropping, lock.AccessExclusive, onColumn((*editor).dropNotNull)},
	pg.AlterTableType_AT_DropIdentity:       {dropping, lock.AccessExclusive, onColumn((*editor).dropIdentity)},
	pg.AlterTableType_AT_AlterColumnType:    {retyping, lock.AccessExclusive, onColumn((*editor).retype)},
	pg.AlterTableType_AT_AddColumn:          {addingColumns, lock.AccessExclusive, (*editor).addColumn},
	pg.AlterTableType_AT_SetNotNull:         {constraining, lock.AccessExclusive, onColumn((*editor).setNotNull)},
	pg.AlterTableType_AT_AddConstraint:      {constraining, lock.AccessExclusive, (*editor).addConstraint},
	pg.AlterTableType_AT_ColumnDefault:      {addingDefaults, lock.AccessExclusive, onColumn((*editor).alterDefault)},
	pg.AlterTableType_AT_AddIdentity:        {addingDefaults, lock.AccessExclusive, onColumn((*editor).makeIdentity)},
	pg.AlterTableType_AT_SetIdentity:        {finishing, lock.AccessExclusive, onColumn((*editor).alterIdentity)},
	pg.AlterTableType_AT_ValidateConstraint: {finishing, lock.ShareUpdateExclusive, (*editor).validateConstraint},
	pg.AlterTableType_AT_AlterConstraint:    {finishing, lock.AccessExclusive, (*editor).alterConstraint},
	pg.AlterTableType_AT_SetRelOptions:      {finishing, lock.ShareUpdateExclusive, (*editor).setHints},
	pg.AlterTableType_AT_ResetRelOptions:    {finishing, lock.ShareUpdateExclusive, doNothing},
	pg.AlterTableType_AT_DropExpression:     {dropping, lock.AccessExclusive, onColumn((*editor).dropGeneration)},
	pg.AlterTableType_AT_SetLogged:          {finishing, lock.AccessExclusive, (*editor).setPersistence},
	pg.AlterTableType_AT_SetUnLogged:        {finishing, lock.AccessExclusive, (*editor).setPersistence},
}

func passOf(n *pg.AlterTableCmd) pass {
	if n.Subtype == pg.AlterTableType_AT_ColumnDefault && n.Def == nil {
		return dropping
	}
	return subcommands[n.Subtype].pass
}

var wordBoundary = regexp.MustCompile(`([a-z])([A-Z])`)

func (b *binder) alterTable(n *pg.AlterTableStmt) (*AlterTable, error) {
	var mode lock.Mode
	commands := make([]*pg.AlterTableCmd, len(n.Cmds))
	for i, item := range n.Cmds {
		commands[i] = item.GetAlterTableCmd()
		known, ok := subcommands[commands[i].Subtype]
		if commands[i].Subtype == pg.AlterTableType_AT_ChangeOwner {
			return nil, pgerror.Unsupported("OWNER TO beside other actions").WithHint("Give it an ALTER TABLE of its own.")
		}
		if !ok {
			name := wordBoundary.ReplaceAllString(strings.TrimPrefix(commands[i].Subtype.String(), "AT_"), "$1 $2")
			return nil, pgerror.Unsupported("the ALTER TABLE action %s", strings.ToUpper(name))
		}
		if c := commands[i].Def.GetConstraint(); known.pass == constraining && c.GetContype() == pg.ConstrType_CONSTR_FOREIGN {
			known.mode = lock.ShareRowExclusive
		}
		mode = max(mode, known.mode)
	}
	slices.SortStableFunc(commands, func(a, b *pg.AlterTableCmd) int { return cmp.Compare(passOf(a), passOf(b)) })
	edit := b.edit(func(e *editor) error {
		for _, command := range commands {
			if err := subcommands[command.Subtype].run(e, command); err != nil {
				return err
			}
		}
		return nil
	})
	t, err := b.altered(catalog.Table, n.Relation, nil, n.MissingOk)
	return &AlterTable{"ALTER TABLE", t, mode, edit, false}, err
}

// renamePart renames a column or a constraint.
func (b *binder) renamePart(n *pg.RenameStmt) (*AlterTable, error) {
	edit := b.edit(func(e *editor) error {
		if n.RenameType == pg.ObjectType_OBJECT_COLUMN {
			return e.renameColumn(n.Subname, n.Newname)
		}
		return e.renameConstraint(n.Subname, n.Newname)
	})
	t, err := b.altered(cmp.Or(objectKinds[n.RelationType], catalog.Table), n.Relation, nil, n.MissingOk)
	return &AlterTable{tagged("ALTER " + Keyword(t.Kind)), t, lock.AccessExclusive, edit, n.RenameType == pg.ObjectType_OBJECT_COLUMN}, err
}

// onColumn finds the column that a subcommand alters.
func onColumn(run func(*editor, *table.Column, *pg.AlterTableCmd) error) func(*editor, *pg.AlterTableCmd) error {
	return func(e *editor, n *pg.AlterTableCmd) error {
		i := columnIndex(e.t, n.Name)
		if i < 0 {
			return cmp.Or[error](refuseSystemColumn("alter", n.Name), e.columnError(pgerror.UndefinedColumn, n.Name, "does not exist"))
		}
		return run(e, &e.t.Columns[i], n)
	}
}

func refuseSystemColumn(verb, name string) error {
	if checkColumnName(name) == nil {
		return nil
	}
	return pgerror.New(pgerror.FeatureNotSupported, `cannot %s system column "%s"`, verb, name)
}

func doNothing(*editor, *pg.AlterTableCmd) error { return nil }

func (*editor) setHints(n *pg.AlterTableCmd) error {
	return checkHints(n.Def.GetList().Items, isTableHint)
}

func (e *editor) addConstraint(n *pg.AlterTableCmd) error {
	return e.addConstraints([]constraint{{Constraint: n.Def.GetConstraint()}})
}
