package system

// pg_get_viewdef and its kin, and the sizes.

import (
	"fmt"
	"strings"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

func (s *Source) printer(pretty bool) bind.Printer {
	return bind.Printer{Names: &s.Names, Style: &s.Style, Pretty: pretty}
}

const handleFormat = "{EXPRESSION :relation %d :part %d}"

// expressionHandle stands where PostgreSQL has an expression's tree, which is
// only good for passing to pg_get_expr.
func expressionHandle(o *catalog.Object, part types.OID) string {
	return fmt.Sprintf(handleFormat, o.OID, part)
}

// Expression implements expr.Catalog.
func (s *Source) Expression(handle string, pretty bool) (string, error) {
	var relation, part types.OID
	if _, err := fmt.Sscanf(handle, handleFormat, &relation, &part); err != nil {
		return "", pgerror.New(pgerror.InvalidParameterValue, "input is not an expression from the catalog")
	}
	o := s.object(relation)
	if o == nil || o.Table == nil {
		return "", nil
	}
	t := s.Names.Table(o)
	if x := s.object(part); x != nil && x.Kind == catalog.Index && x.Whole() == t.OID {
		return s.formulasText(t, indexOf(x), x.OID == relation, pretty)
	}
	for _, c := range t.Columns {
		if c.DefaultOID == part && c.Generated != nil {
			return s.printer(pretty).Generation(t, c)
		}
		if c.DefaultOID == part && hasDefault(c) {
			return s.printer(pretty).Default(c)
		}
	}
	for _, c := range t.Checks {
		if c.OID == part {
			return s.printer(pretty).Check(t, c)
		}
	}
	return "", nil
}

// Definition implements expr.Catalog.
func (s *Source) Definition(what expr.Definable, oid types.OID, column int, pretty bool) (string, error) {
	o, r := s.object(oid), procedureAt(oid)
	switch {
	case what == expr.ConstraintText:
		return s.constraintText(oid, pretty)
	case what == expr.ResultText && r != nil:
		return choose(r.Class == expr.SetClass, "SETOF ", "") + r.Result.Name, nil
	case (what == expr.ArgumentsText || what == expr.IdentityText) && r != nil:
		return arguments(r), nil
	case o == nil:
	case what == expr.ViewText && o.Kind == catalog.View:
		return s.viewText(o, pretty)
	case what == expr.IndexText && o.Kind == catalog.Index && column == 0:
		return s.indexText(o, pretty)
	case what == expr.IndexText && o.Kind == catalog.Index && column > 0 && column <= len(indexOf(o).Key):
		return s.printer(pretty).KeyPart(s.Names.Table(o), indexOf(o).Key[column-1])
	case what == expr.DistributionText && o.Kind == catalog.Table:
		return "DISTRIBUTED " + distributionText(o.Table), nil
	}
	return "", nil
}

func (s *Source) viewText(o *catalog.Object, pretty bool) (string, error) {
	if o.View.Text == "" || s.Names.Get(o.OID) != o { // it is built in, or has changed since the listing
		return "", nil
	}
	text, err := s.printer(pretty).View(o)
	return text + ";", err
}

func columnList(t *table.Descriptor, ids []heap.ColumnID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = parse.QuoteName(t.Columns[t.Position(id)].Name)
	}
	return strings.Join(names, ", ")
}

// formulasText returns an index's predicate, or else the expressions in its key.
func (s *Source) formulasText(t *table.Descriptor, x *table.Index, predicate, pretty bool) (string, error) {
	var texts []string
	for _, f := range x.Formulas() {
		if (f == x.Where) != predicate || f.Text == "" {
			continue
		}
		text, err := s.printer(pretty).Formula(t, f)
		if err != nil {
			return "", err
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", "), nil
}

func (s *Source) indexText(o *catalog.Object, pretty bool) (string, error) {
	t, x := s.Names.Table(o), indexOf(o)
	items := make([]string, len(x.Key))
	for i, k := range x.Key {
		text, err := s.printer(pretty).KeyPart(t, k)
		if err != nil {
			return "", err
		}
		if items[i] = text + choose(k.Class == "", "", " "+k.Class) + choose(k.Descending, " DESC", ""); k.NullsFirst != k.Descending {
			items[i] += choose(k.NullsFirst, " NULLS FIRST", " NULLS LAST")
		}
	}
	predicate, err := s.formulasText(t, x, true, pretty)
	owner := &catalog.Object{Kind: catalog.Table, OID: t.OID, Parent: o.Parent, Name: t.Name}
	return fmt.Sprintf("CREATE %sINDEX %s ON %s USING %s (%s)%s", choose(x.Unique, "UNIQUE ", ""), parse.QuoteName(o.Name),
		choose(pretty, s.Names.ShortName(owner), s.Names.FullName(owner)).Quoted(), methodOf(x), strings.Join(items, ", "),
		choose(predicate == "", "", " WHERE "+predicate)), err
}

func (s *Source) constraintText(oid types.OID, pretty bool) (string, error) {
	o := s.constrained(oid)
	if o == nil {
		return "", nil
	}
	t := s.Names.Table(o)
	for _, c := range constraintsOf(t) {
		switch {
		case c.oid != oid:
		case c.foreign != nil:
			return s.foreignKeyText(t, c.foreign), nil
		case c.check != nil:
			text, err := s.printer(pretty).Check(t, *c.check)
			return "CHECK (" + text + ")" + choose(c.check.NotValid, " NOT VALID", ""), err
		default:
			return constraintTypes[c.letter] + " (" + columnList(t, c.columns) + ")", nil
		}
	}
	return "", nil
}

var constraintTypes = map[byte]string{'p': "PRIMARY KEY", 'u': "UNIQUE", 'c': "CHECK", 'f': "FOREIGN KEY"}

func distributionText(t *table.Descriptor) string {
	if t.Policy.Distribution != table.Hashed {
		return choose(t.Policy.Distribution == table.Random, "RANDOMLY", "REPLICATED")
	}
	return "BY (" + columnList(t, idsAt(t, t.Policy.Key)) + ")"
}

// Size implements expr.Catalog.
func (s *Source) Size(oid types.OID, of expr.Extent) (int64, error) {
	o := s.object(oid)
	switch {
	case o == nil:
		return -1, nil
	case s.Names.HasRightsOf(catalog.ReadAllStats):
	case o.Kind == catalog.Database && !s.Names.Can(o, access.Connect):
		return 0, o.Denied()
	case o.Kind != catalog.Database && !s.Names.Can(s.object(o.Whole()), o.Kind.Class().All()):
		return -1, nil
	}
	objects := []*catalog.Object{o}
	if o.Kind == catalog.Database {
		for _, schema := range s.Names.Catalog.Children(s.Names.Tx, oid, catalog.Schema) {
			objects = append(objects, s.Names.Catalog.Children(s.Names.Tx, schema.OID, catalog.Table)...)
		}
	}
	var storages []heap.StorageID
	for _, o := range objects {
		if o.Kind == catalog.Index && of&expr.OwnRows != 0 {
			storages = append(storages, indexOf(o).Storage)
			if g := indexOf(o).Global; g != nil {
				storages = append(storages, g.Rows, g.Keys)
			}
		}
		if o.Kind == catalog.Table && of&expr.OwnRows != 0 {
			storages = append(storages, o.Table.Storage)
		}
		if o.Kind == catalog.Table && of&expr.Indexes != 0 {
			storages = append(storages, o.Table.Storages()[1:]...)
		}
	}
	if storages == nil {
		return 0, nil
	}
	return s.Session.StoredBytes(storages)
}
