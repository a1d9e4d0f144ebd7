package bind

// What a query may do is decided as it is bound, from look-ups that the Reader
// traces, so a cached plan costs no check and ends with the rights that it needs.
// As in PostgreSQL, a refusal is reported only when the statement is run.

import (
	"slices"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
)

// Rights is what the current role's privileges mean for a statement.
type Rights struct {
	// Refusal is set if the statement must not be planned or run.
	Refusal error
	// unreadable names the tables that it writes and that the role may not read.
	unreadable []string
}

// Conceal removes from an error of the statement what it tells of a row that the
// role may not read.
func (r *Rights) Conceal(err error) error {
	if err == nil || r.unreadable == nil {
		return err
	}
	e := pgerror.From(err)
	if !slices.Contains(r.unreadable, e.Table) {
		return err
	}
	e.Detail = ""
	return e
}

// checker is nil in a binder whose results stand for no use of a relation.
type checker struct {
	Rights
	// targets has the columns of the relations that are written. To read one takes SELECT.
	targets  map[*expr.Expr]*target
	borrowed int // see borrowings
}

// requireToScan is for a relation in FROM.
func (b *binder) requireToScan(o *catalog.Object, locksRows bool) {
	actor := b.catalog
	if len(b.views) > 0 && b.checker != nil {
		if actor = b.catalog.Within(b.views[len(b.views)-1]); !b.catalog.Can(o, access.Select) {
			b.checker.borrowed++
		}
	}
	if b.checker.require(actor, o, access.Select); locksRows {
		b.checker.require(actor, o, access.Update)
	}
}

func (c *checker) require(actor *catalog.Reader, o *catalog.Object, p access.Privileges) {
	if c != nil && c.Refusal == nil {
		c.Refusal = actor.Require(o, p)
	}
}

// requireOnTarget asks a privilege on the relation that is named, and then of each
// view's owner on the relation beneath it.
func (b *binder) requireOnTarget(t *target, p access.Privileges) {
	actor := b.catalog
	for _, v := range t.through {
		b.checker.require(actor, v.Object, p)
		actor = b.catalog.Within(v.Object)
	}
	b.checker.require(actor, t.base, p)
}

var writePrivileges = map[string]access.Privileges{"insert into": access.Insert, "update": access.Update, "delete from": access.Delete}

// requireWrite is requireOnTarget for the statement's own verb.
func (b *binder) requireWrite(t *target, p access.Privileges) {
	if b.requireOnTarget(t, p); !b.catalog.Can(t.base, access.Select) {
		b.checker.unreadable, t.borrowed = append(b.checker.unreadable, t.base.Name), true
	}
}

// watchTarget notes the columns of a row of t.
func (c *checker) watchTarget(t *target, r *relation) {
	if c == nil {
		return
	}
	if c.targets == nil {
		c.targets = map[*expr.Expr]*target{}
	}
	for _, f := range r.fields {
		c.targets[f.value] = t
	}
}

// requireToRead is for every reference to a column.
func (b *binder) requireToRead(value *expr.Expr) {
	if b.checker == nil {
		return
	}
	if t := b.checker.targets[value]; t != nil && !t.read {
		t.read = true
		b.requireOnTarget(t, access.Select)
	}
}
