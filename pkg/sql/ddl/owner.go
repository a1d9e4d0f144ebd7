package ddl

import (
	"cmp"
	"slices"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// adopt gives a new object an owner and an ACL, unless it has them, and locks the
// roles that those name.
func (e Env) adopt(o *catalog.Object) error {
	if o.Kind == catalog.Role {
		return nil
	}
	if o.Owner = cmp.Or(o.Owner, e.Path.Role); o.ACL == nil && !o.Temporary {
		o.ACL = e.DefaultACL(o)
	}
	_, err := e.lockRole(o.Owner, lock.AccessShare)
	for _, g := range o.Grants().Grants {
		if g.Grantee != access.Public && err == nil {
			_, err = e.lockRole(g.Grantee, lock.AccessShare)
		}
	}
	return err
}

// checkTypes asks for USAGE on the types that a relation did not have before, when
// it was old or nil.
func (e Env) checkTypes(o, old *catalog.Object) error {
	for _, c := range o.Columns() {
		enum := e.Get(c.Type.EnumOID())
		if enum == nil || old != nil && slices.ContainsFunc(old.Columns(), func(was table.Column) bool { return was.Type.EnumOID() == enum.OID }) {
			continue
		}
		if err := e.Require(enum, access.Usage); err != nil {
			return err
		}
	}
	return nil
}

func (e Env) checkMember(role *catalog.Object) error {
	if !e.MayBecome(role.OID) {
		return denied(`must be member of role "%s"`, role.Name)
	}
	return nil
}

// checkDroppable also lets the owner of a schema drop what is in it.
func (e Env) checkDroppable(o *catalog.Object) error {
	if schema := e.Get(o.Parent); schema != nil && schema.Kind == catalog.Schema && e.Owns(schema) {
		return nil
	}
	return e.RequireOwner(o)
}

func (e Env) changeOwner(s *bind.ChangeOwner) error {
	o, err := e.lockToTransfer(s.Target)
	if o == nil {
		return err
	}
	owner, err := e.findRole(s.Owner)
	switch {
	case err != nil || owner.OID == o.Owner:
		return err
	case o.Kind == catalog.Index:
		e.Notice(pgerror.New(pgerror.WrongObjectType, `cannot change owner of index "%s"`, o.Name).
			WithHint("Change the ownership of the index's table, instead.").WithSeverity(pgerror.Warning))
		return nil
	case o.Kind == catalog.Sequence && o.Sequence.Owner.Table != 0:
		return e.linked(o, `cannot change owner of sequence "`+o.Name+`"`)
	}
	return e.transfer(o, owner)
}

func (e Env) lockToTransfer(t bind.Target) (*catalog.Object, error) {
	if t.Kind != catalog.Database {
		return e.lockAltered(t)
	}
	o, err := e.LockOwned(t.Kind.Space(), t.Name, grantMode)
	if o == nil && err == nil {
		err = t.Kind.Missing(t.Name.Name)
	}
	return o, err
}

// transfer gives a locked object, and a table's sequences with it, to an owner who
// could have made it.
func (e Env) transfer(o, owner *catalog.Object) error {
	err := e.checkMember(owner)
	switch {
	case err != nil || e.IsSuperuser():
	case o.Kind == catalog.Database && !e.Self().CreateDB:
		err = denied("permission denied to change owner of database")
	case o.Kind == catalog.Schema:
		err = e.Require(e.Get(o.Parent), access.Create)
	case o.Kind != catalog.Database:
		err = e.As(owner.OID).Require(e.Get(o.Parent), access.Create)
	}
	var moved []*catalog.Object
	if err == nil && o.Kind == catalog.Table {
		moved, err = e.lockOwned(o.OID)
	}
	if err != nil {
		return err
	}
	moved = append(moved, o)
	for i, old := range moved {
		moved[i] = new(*old)
		if moved[i].Owner = owner.OID; old.ACL != nil {
			moved[i].ACL = old.ACL.Transferred(old.Owner, owner.OID)
		}
	}
	return e.put(moved...)
}

// eachUse calls do with what names any of some roles, in this database or as a
// database itself, once that is locked.
func (e Env) eachUse(names []bind.RoleName, verb, refusal string, do func(o *catalog.Object, role types.OID) error) error {
	roles, err := e.findRoles(names)
	if err != nil {
		return err
	}
	for _, role := range roles {
		switch {
		case !e.HasRightsOf(role.OID):
			return denied("permission denied to %s objects", verb)
		case catalog.IsBuiltInRole(role.OID):
			return pgerror.New(pgerror.DependentObjectsStillExist,
				"cannot %s objects owned by role %s because they are required by the database system", refusal, role.Name)
		}
		for _, o := range e.Mentioning(role.OID) {
			mode := grantMode
			switch {
			case o.Kind == catalog.Database:
			case e.DatabaseOf(o).OID != e.Path.Database:
				continue
			case o.Owner == role.OID:
				mode = lock.AccessExclusive
			}
			if o, err = e.LockOID(o.OID, mode); o != nil {
				err = do(o, role.OID)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (e Env) reassignOwned(s *bind.ReassignOwned) error {
	owner, err := e.findRole(s.Owner)
	if err != nil {
		return err
	}
	if !e.HasRightsOf(owner.OID) {
		return denied("permission denied to reassign objects")
	}
	return e.eachUse(s.Roles, "reassign", "reassign ownership of", func(o *catalog.Object, role types.OID) error {
		if o.Owner != role {
			return nil
		}
		return e.transfer(o, owner)
	})
}

func (e Env) dropOwned(s *bind.DropOwned) error {
	var owned []types.OID
	err := e.eachUse(s.Roles, "drop", "drop", func(o *catalog.Object, role types.OID) error {
		if o.Owner == role && o.Kind != catalog.Database {
			owned = append(owned, o.OID)
			return nil
		}
		return e.forget(o, role)
	})
	r := e.newRemoval()
	for i := 0; i < len(owned) && err == nil; i++ {
		err = r.add(e.Get(owned[i]), catalog.Address{OID: owned[i]})
	}
	if err != nil {
		return err
	}
	return r.finish(s.Cascade)
}

// forget takes a role out of the privileges and default privileges of a locked object.
func (e Env) forget(o *catalog.Object, role types.OID) error {
	altered := *o
	if o.Owner != role && o.ACL != nil {
		altered.ACL = o.ACL.Without(role, o.Owner)
	}
	if o.Kind == catalog.Schema || o.OID == e.Path.Database {
		altered.Defaults = nil
		for _, d := range o.Defaults {
			d.ACL = d.ACL.Without(role, d.Role)
			if d.Role != role && !d.ACL.Equal(standardDefaults(o, d.Role, d.Class)) {
				altered.Defaults = append(altered.Defaults, d)
			}
		}
	}
	return e.putGrants(&altered)
}
