package bind

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/table"
)

// addConstraints adds the constraints of a CREATE TABLE or of one subcommand.
// Keys that repeat each other get one index, and the primary key's comes first.
func (e *editor) addConstraints(list []constraint) error {
	var keys []table.Index
	for _, c := range list {
		var err error
		switch c.Contype {
		case pg.ConstrType_CONSTR_CHECK:
			err = e.addCheck(c.Constraint)
		case pg.ConstrType_CONSTR_FOREIGN:
			e.references = append(e.references, c)
		case pg.ConstrType_CONSTR_PRIMARY, pg.ConstrType_CONSTR_UNIQUE:
			keys, err = e.appendKey(keys, c)
		case pg.ConstrType_CONSTR_GENERATED:
			err = e.addGeneration(c)
		case pg.ConstrType_CONSTR_EXCLUSION:
			err = unsupported(c.Location, "EXCLUDE")
		default:
			err = unsupported(c.Location, "this kind of constraint")
		}
		if err != nil {
			return err
		}
	}
	slices.SortStableFunc(keys, func(a, b table.Index) int { return cmp.Compare(b.Constraint, a.Constraint) })
	for _, x := range keys {
		if x.Name != "" && (e.checkIndex(x.Name) >= 0 || e.t.ForeignKey(x.Name) != nil) {
			return e.duplicateConstraint(x.Name)
		}
	}
	e.t.Indexes = append(e.t.Indexes, keys...)
	return nil
}

func isPrimary(x table.Index) bool { return x.Constraint == table.PrimaryKey }

func (e *editor) appendKey(keys []table.Index, c constraint) ([]table.Index, error) {
	x, what := table.Index{Name: c.Conname, Unique: true, Constraint: table.UniqueConstraint}, "unique"
	if c.Contype == pg.ConstrType_CONSTR_PRIMARY {
		x.Constraint, what = table.PrimaryKey, "primary key"
		if slices.ContainsFunc(keys, isPrimary) || slices.ContainsFunc(e.t.Indexes, isPrimary) {
			err := pgerror.New(pgerror.InvalidTableDefinition, `multiple primary keys for table "%s" are not allowed`, e.t.Name)
			if slices.ContainsFunc(keys, isPrimary) {
				err = err.At(int(c.Location))
			}
			return nil, err
		}
	}
	if err := cmp.Or(checkIndexStorage(c.Indexspace, c.Options, len(c.Keys)), refuse(
		feature{c.Deferrable || c.Initdeferred || c.deferrable, "a DEFERRABLE unique key", c.Location},
		feature{c.NullsNotDistinct, "NULLS NOT DISTINCT", c.Location},
	)); err != nil {
		return nil, err
	}
	if c.Indexname != "" {
		return keys, e.adoptIndex(c, x.Constraint)
	}
	for _, name := range words(c.Including) {
		if columnIndex(e.t, name) < 0 {
			return nil, errorAt(c.Location, pgerror.UndefinedColumn, `column "%s" named in key does not exist`, name)
		}
	}
	names := words(c.Keys)
	if c.column != "" {
		names = []string{c.column}
	}
	for _, name := range names {
		column := columnIndex(e.t, name)
		switch {
		case column < 0:
			return nil, errorAt(c.Location, pgerror.UndefinedColumn, `column "%s" named in key does not exist`, name)
		case covers(x, column):
			return nil, errorAt(c.Location, pgerror.DuplicateColumn, `column "%s" appears twice in %s constraint`, name, what)
		case isPrimary(x):
			e.t.Columns[column].NotNull = true
		}
		x.Key = append(x.Key, table.IndexColumn{Column: column})
	}
	i := slices.IndexFunc(keys, func(other table.Index) bool { return slices.Equal(other.Key, x.Key) })
	if i < 0 {
		return append(keys, x), nil
	}
	if isPrimary(x) {
		keys[i], x = x, keys[i]
	}
	keys[i].Name = cmp.Or(keys[i].Name, x.Name)
	return keys, nil
}

func (e *editor) addCheck(n *pg.Constraint) error {
	c := table.Check{Name: n.Conname, NotValid: n.SkipValidation}
	switch err := e.storeCheck(&c, n); {
	case err != nil:
		return err
	case c.Name == "":
		var column string
		if columns := c.Columns(); len(columns) == 1 {
			column = e.t.Columns[e.t.Position(columns[0])].Name
		}
		for attempt := 0; c.Name == "" || e.hasConstraint(c.Name); attempt++ {
			c.Name = MakeName(e.t.Name, column, "check", attempt)
		}
	case e.hasConstraint(c.Name):
		return e.duplicateConstraint(c.Name)
	}
	e.t.Checks = append(e.t.Checks, c)
	return nil
}

func (e *editor) checkIndex(name string) int {
	return slices.IndexFunc(e.t.Checks, func(c table.Check) bool { return c.Name == name })
}

func (e *editor) keyIndex(name string) int {
	return slices.IndexFunc(e.t.Indexes, func(x table.Index) bool { return x.Name == name && x.Constraint != table.NoConstraint })
}

func (e *editor) hasConstraint(name string) bool {
	return e.checkIndex(name) >= 0 || e.keyIndex(name) >= 0 || e.t.ForeignKey(name) != nil
}

func (e *editor) duplicateConstraint(name string) error {
	return pgerror.New(pgerror.DuplicateObject, `constraint "%s" for relation "%s" already exists`, name, e.t.Name)
}

func (e *editor) missingConstraint(name string) *pgerror.Error {
	return pgerror.New(pgerror.UndefinedObject, `constraint "%s" of relation "%s" does not exist`, name, e.t.Name)
}

func (e *editor) dropConstraint(n *pg.AlterTableCmd) error {
	switch check, key := e.checkIndex(n.Name), e.keyIndex(n.Name); {
	case check >= 0:
		e.t.Checks = slices.Delete(e.t.Checks, check, check+1)
	case key >= 0:
		e.t.Indexes = slices.Delete(e.t.Indexes, key, key+1)
		e.cascade = e.cascade || n.Behavior == pg.DropBehavior_DROP_CASCADE
	case e.t.ForeignKey(n.Name) != nil:
		e.t.DropForeignKey(n.Name)
	default:
		return e.unless(n.MissingOk, e.missingConstraint(n.Name))
	}
	return nil
}

func (e *editor) validateConstraint(n *pg.AlterTableCmd) error {
	switch check := e.checkIndex(n.Name); {
	case check >= 0:
		e.t.Checks[check].NotValid = false
		return nil
	case e.t.ForeignKey(n.Name) != nil:
		e.t.ForeignKey(n.Name).NotValid = false
		return nil
	case e.keyIndex(n.Name) >= 0:
		return pgerror.New(pgerror.WrongObjectType,
			`constraint "%s" of relation "%s" is not a foreign key or check constraint`, n.Name, e.t.Name)
	}
	return e.missingConstraint(n.Name)
}

func (e *editor) renameConstraint(name, newName string) error {
	switch check, key := e.checkIndex(name), e.keyIndex(name); {
	case !e.hasConstraint(name):
		return pgerror.New(pgerror.UndefinedObject, `constraint "%s" for table "%s" does not exist`, name, e.t.Name)
	case e.hasConstraint(newName):
		return e.duplicateConstraint(newName)
	case check >= 0:
		e.t.Checks[check].Name = newName
	case key < 0:
		e.t.ForeignKey(name).Name = newName
	default:
		e.t.Indexes[key].Name = newName
	}
	return nil
}

// MakeName returns a name such as t_a_key, or t_a_key1 at the next attempt. The
// columns may be empty. If it is too long, the longer of the first two parts is cut.
func MakeName(tableName, columns, label string, attempt int) string {
	const maxBytes = 63
	if attempt > 0 {
		label += strconv.Itoa(attempt)
	}
	a, b := len(tableName), len(columns)
	for a+1+b+min(b, 1)+len(label) > maxBytes {
		if a > b {
			a--
		} else {
			b--
		}
	}
	cut := func(s string, n int) string {
		for n < len(s) && !utf8.RuneStart(s[n]) {
			n--
		}
		return s[:n]
	}
	parts := []string{cut(tableName, a), cut(columns, b), label}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "_")
}
