// Package ddl runs CREATE, ALTER, DROP and TRUNCATE.
//
// A statement locks what it names, and then changes the catalog and the rows in
// steps, each of which sees those before it. None needs undoing after an error,
// since the transaction or its savepoint is rolled back.
//
// Whoever makes something depend on an object, or creates something in a schema,
// holds a lock on it. So under an AccessExclusive lock its dependents are all known.
package ddl

import (
	"fmt"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Session takes a statement's steps, on every node that it stands for. Each sees
// all that has committed by then, whatever the transaction's snapshot.
type Session interface {
	ChangeCatalog(catalog.Change) error
	// Run runs a query or an insert, and reports whether it gave any row.
	Run(*logical.Query) (bool, error)
	// Fill runs the insert of CREATE TABLE AS, which alone keeps to that snapshot.
	Fill(*logical.Query) error
	BuildIndex(d *table.Descriptor, index int) error
	// CheckForeignKey fails if the types of its columns do not fit, or unless it is NOT VALID, a row.
	CheckForeignKey(types.OID) error
	// ClaimTemporary returns the OID for the session's temporary schema.
	ClaimTemporary() (types.OID, error)
	// AwaitVacancy gives the other sessions of a locked database some time to leave,
	// which with force they must, and returns how many have not.
	AwaitVacancy(database types.OID, force bool) (int, error)
	SessionRole() types.OID
	// CheckSetting returns the proper name of a setting that the session could change so.
	CheckSetting(bind.Assignment) (string, error)
	Gxid() snapshot.Gxid
	Notice(*pgerror.Error)
}

// Env is what a statement runs in.
type Env struct {
	Session
	*catalog.Reader
	Expr *expr.Env
}

// Define runs a statement.
func (e Env) Define(s bind.Definition) error {
	switch s := s.(type) {
	case *bind.CreateSchema:
		return e.createSchema(s)
	case *bind.CreateTable:
		return e.createTable(s)
	case *bind.AlterTable:
		return e.alterTable(s)
	case *bind.CreateIndex:
		return e.createIndex(s)
	case *bind.CreateSequence:
		return e.createSequence(s)
	case *bind.AlterSequence:
		return e.alterSequence(s)
	case *bind.CreateView:
		return e.createView(s)
	case *bind.CreateEnum:
		return e.createEnum(s)
	case *bind.AddValue:
		return e.addValue(s)
	case *bind.RenameValue:
		return e.renameValue(s)
	case *bind.Rename:
		return e.rename(s)
	case *bind.SetSchema:
		return e.setSchema(s)
	case *bind.Drop:
		return e.drop(s)
	case *bind.Truncate:
		return e.truncate(s)
	case *bind.Comment:
		return e.comment(s)
	case *bind.CreateDatabase:
		return e.createDatabase(s)
	case *bind.DropDatabase:
		return e.dropDatabase(s)
	case *bind.RenameDatabase:
		return e.renameDatabase(s)
	case *bind.CreateRole:
		return e.createRole(s)
	case *bind.AlterRole:
		return e.alterRole(s)
	case *bind.ConfigureRole:
		return e.configureRole(s)
	case *bind.RenameRole:
		return e.renameRole(s)
	case *bind.DropRole:
		return e.dropRoles(s)
	case *bind.GrantRole:
		return e.grantRole(s)
	case *bind.Grant:
		return e.grant(s)
	case *bind.AlterDefaults:
		return e.alterDefaults(s)
	case *bind.ChangeOwner:
		return e.changeOwner(s)
	case *bind.ReassignOwned:
		return e.reassignOwned(s)
	case *bind.DropOwned:
		return e.dropOwned(s)
	}
	return fmt.Errorf("nothing runs a %T", s)
}

// put adds objects, or replaces those with their OIDs.
func (e Env) put(objects ...*catalog.Object) error {
	change := catalog.Change{Add: objects}
	for _, o := range objects {
		old := e.Get(o.OID)
		err := e.checkTypes(o, old)
		if old != nil {
			change.Remove = append(change.Remove, o.OID)
		} else if err == nil {
			err = e.adopt(o)
		}
		if err != nil {
			return err
		}
	}
	return e.ChangeCatalog(change)
}

// lock locks a relation that its owner is to change, of a kind or of any if that is "".
// With ifExists, it gives notice of a missing one and returns nil.
func (e Env) lock(kind catalog.Kind, name catalog.Name, mode lock.Mode, ifExists bool) (*catalog.Object, error) {
	return e.lockIf(kind, name, mode, ifExists, e.RequireOwner)
}

func (e Env) lockIf(kind catalog.Kind, name catalog.Name, mode lock.Mode, ifExists bool, check func(*catalog.Object) error) (*catalog.Object, error) {
	switch o, err := e.LockIf(catalog.Relations, name, mode, check); {
	case o == nil && ifExists && (err == nil || pgerror.Is(err, pgerror.InvalidSchemaName)):
		return nil, e.unless(true, catalog.Name{Name: name.Name}.Undefined())
	case err != nil:
		return nil, err
	case o == nil:
		return nil, name.Undefined()
	case kind != "" && o.Kind != kind:
		return nil, kind.Mismatch(o.Name)
	case catalog.IsSystemSchema(o.Parent):
		return nil, builtIn(o)
	default:
		return o, nil
	}
}

func builtIn(o *catalog.Object) error {
	return pgerror.New(pgerror.InsufficientPrivilege, `permission denied: "%s" is a system catalog`, o.Name)
}

// unless returns the error, or only gives notice of it if the statement allows for it.
func (e Env) unless(allowed bool, err *pgerror.Error) error {
	if !allowed {
		return err
	}
	e.Notice(bind.Skipping(err))
	return nil
}

func notice(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.SuccessfulCompletion, format, args...).WithSeverity(pgerror.Notice)
}
