package bind

// Generated columns. Every statement that writes a row computes them with the rest of it,
// so to the planner and the segments they are ordinary columns.

import (
	"fmt"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
)

const inGeneration = "column generation expressions"

func isGenerated(c table.Column) bool { return c.Generated != nil }

func asGenerationOf(t *table.Descriptor, schema string, c table.Column) reading {
	return func(b *binder, n *pg.Node) (*expr.Expr, error) {
		r := tableRelation(t)
		r.schema = schema
		b.transcript.columns(r, t.Columns)
		b.pinColumns(r, 0, t.Columns, tableOffset)
		s := b.newScope(r).scalar(inGeneration)
		e, err := s.expr(n)
		if err != nil {
			return nil, err
		}
		for _, r := range s.references {
			switch i := r.column.Index; {
			case i >= len(t.Columns):
				return nil, errorAt(r.offset, pgerror.InvalidColumnReference, `cannot use system column "%s" in column generation expression`, segmentColumn)
			case isGenerated(t.Columns[i]):
				return nil, errorAt(r.offset, pgerror.InvalidObjectDefinition, `cannot use generated column "%s" in column generation expression`, t.Columns[i].Name).
					WithDetail("A generated column cannot reference another generated column.")
			}
		}
		cast, err := b.assign(c, e, "default expression")
		if err == nil && (expr.VolatilityOf(cast) != expr.Immutable || expr.NeedsSession(cast)) {
			err = pgerror.New(pgerror.InvalidObjectDefinition, "generation expression is not immutable")
		}
		return cast, err
	}
}

func (e *editor) addGeneration(k constraint) (err error) {
	c := e.t.Columns[columnIndex(e.t, k.column)]
	read, f := asGenerationOf(e.t, e.schema, c), c.Generated
	if _, err := read(e.binder, k.RawExpr); err != nil {
		return err
	}
	if f.Text, err = expressionText(k.RawExpr); err != nil {
		return err
	}
	if f.Pins, err = e.pinExpression(f.Text, read); err != nil {
		return err
	}
	f.Pins[0].Columns = slices.DeleteFunc(f.Pins[0].Columns, func(c table.PinnedColumn) bool { return !c.Used })
	return nil
}

func (b *binder) storedGeneration(t *table.Descriptor, c table.Column) (*expr.Expr, error) {
	return b.apart(c.Generated.Pins).stored(c.Generated.Text, "", asGenerationOf(t, "", c))
}

// Generation returns the expression of a generated column.
func (p Printer) Generation(t *table.Descriptor, c table.Column) (string, error) {
	return p.expression(c.Generated.Text, c.Generated.Pins, asGenerationOf(t, "", c))
}

// generate puts into a row of a table those generated values that are stale. They repeat
// the expressions of the row that they use, so those must not be volatile.
func (b *binder) generate(t *table.Descriptor, row []*expr.Expr, stale func(column int, formula *expr.Expr) bool) error {
	for i, c := range t.Columns {
		if !isGenerated(c) {
			continue
		}
		formula, err := b.storedGeneration(t, c)
		if err != nil {
			return err
		}
		if !stale(i, formula) {
			continue
		}
		row[i] = expr.Rewrite(formula, func(e *expr.Expr) *expr.Expr {
			if e.Op != expr.Column {
				return nil
			}
			return row[e.Index]
		})
		if expr.VolatilityOf(row[i]) == expr.Volatile {
			return pgerror.Unsupported(`a volatile value for a column that generated column "%s" uses`, c.Name)
		}
	}
	return nil
}

// regenerate completes the row that replaces old.
func (b *binder) regenerate(t *table.Descriptor, row []*expr.Expr, old []logical.Column) error {
	changed := func(i int) bool { return !expr.Equal(row[i], old[i].Expr()) }
	return b.generate(t, row, func(i int, formula *expr.Expr) bool {
		return changed(i) || slices.ContainsFunc(columnsIn(formula), changed)
	})
}

// fillGenerated has the rows that a table has get its new generated columns.
func (e *editor) fillGenerated() error {
	isNew := func(c table.Column) bool { return isGenerated(c) && e.old.Position(c.ID) < 0 }
	if e.catalog.Get(e.t.OID) == nil || !slices.ContainsFunc(e.t.Columns, isNew) {
		return nil
	}
	e.rewrite = true
	row := e.newRow()
	err := e.generate(e.t, row, func(i int, _ *expr.Expr) bool { return isNew(e.t.Columns[i]) })
	for i, c := range e.t.Columns {
		if isNew(c) {
			e.values[c.ID] = row[i]
		}
	}
	return err
}

// generatedFrom returns the generated columns that use a column.
func (e *editor) generatedFrom(base table.Column) []table.Column {
	return lists.Filter(e.t.Columns, func(c table.Column) bool {
		return isGenerated(c) && slices.ContainsFunc(c.Generated.Pins[0].Columns, func(used table.PinnedColumn) bool { return used.ID == base.ID })
	})
}

func (e *editor) dropGeneratedFrom(base table.Column, behavior pg.DropBehavior) error {
	users := e.generatedFrom(base)
	if len(users) == 0 {
		return nil
	}
	describe := func(c table.Column) string {
		return fmt.Sprintf("column %s of table %s", c.Name, e.catalog.ShortName(e.catalog.Get(e.t.OID)).Quoted())
	}
	if behavior != pg.DropBehavior_DROP_CASCADE {
		lines := lists.Map(users, func(c table.Column) string { return describe(c) + " depends on " + describe(base) })
		return pgerror.New(pgerror.DependentObjectsStillExist, "cannot drop %s because other objects depend on it", describe(base)).
			WithDetail("%s", strings.Join(lines, "\n")).WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	}
	for _, c := range users {
		e.notify(pgerror.New(pgerror.SuccessfulCompletion, "drop cascades to %s", describe(c)))
		if err := e.dropColumn(&pg.AlterTableCmd{Name: c.Name, Behavior: behavior}); err != nil {
			return err
		}
	}
	return nil
}

// checkRetypable takes a column that has its new type.
func (e *editor) checkRetypable(c table.Column, using *pg.Node) error {
	switch users := e.generatedFrom(c); {
	case len(users) > 0:
		return pgerror.New(pgerror.FeatureNotSupported, "cannot alter type of a column used by a generated column").
			WithDetail(`Column "%s" is used by generated column "%s".`, c.Name, users[0].Name)
	case !isGenerated(c):
		return nil
	case using != nil:
		return pgerror.New(pgerror.InvalidTableDefinition, "cannot specify USING when altering type of generated column").
			WithDetail(`Column "%s" is a generated column.`, c.Name)
	}
	_, err := e.storedGeneration(e.t, c)
	if pgerror.Is(err, pgerror.DatatypeMismatch) {
		return uncastable("generation expression for column", c)
	}
	return err
}

func (e *editor) dropGeneration(c *table.Column, n *pg.AlterTableCmd) error {
	if !isGenerated(*c) {
		return e.unless(n.MissingOk, e.columnError(pgerror.ObjectNotInPrerequisiteState, c.Name, "is not a stored generated column"))
	}
	c.Generated, c.DefaultOID = nil, 0
	return nil
}

// checkGeneratedActions refuses a foreign key that would write to a generated column.
func checkGeneratedActions(t *table.Descriptor, k *table.ForeignKey) error {
	const problem = "invalid %s action for foreign key constraint containing generated column"
	clears := func(a table.Action) bool { return a == table.SetNull || a == table.SetDefault }
	switch {
	case !slices.ContainsFunc(lists.Pick(t.Columns, t.Positions(k.Columns)), isGenerated):
	case clears(k.OnUpdate) || k.OnUpdate == table.Cascade:
		return pgerror.New(pgerror.SyntaxError, problem, "ON UPDATE")
	case clears(k.OnDelete):
		return pgerror.New(pgerror.SyntaxError, problem, "ON DELETE")
	}
	return nil
}

// copiedColumns is columnList for COPY, which has nothing to do with generated columns.
func copiedColumns(t *table.Descriptor, names []*pg.Node) ([]int, error) {
	positions, err := columnList(t, names)
	generated := func(i int) bool { return isGenerated(t.Columns[i]) }
	if i := slices.IndexFunc(positions, generated); i >= 0 && len(names) > 0 {
		return nil, pgerror.New(pgerror.InvalidColumnReference, `column "%s" is a generated column`, t.Columns[positions[i]].Name).
			WithDetail("Generated columns cannot be used in COPY.")
	}
	return slices.DeleteFunc(positions, generated), err
}
