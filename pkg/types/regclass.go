package types

// A regclass, like each of its kin, carries the name that it was looked up with, so that printing it
// needs no catalog. Its Bytes are the OID, big-endian, and then that name.

import (
	"encoding/binary"
	"strconv"

	"drupe/pkg/pgerror"
)

const oidSize = 4

// ReferenceKinds are regclass and its kin.
var ReferenceKinds = []Kind{Regclass, Regproc, Regtype, Regnamespace, Regrole, Regprocedure}

// IsReference reports whether k is one of them.
func (k Kind) IsReference() bool { return k == Regclass || k >= Regproc && k <= Regprocedure }

// RegclassValue returns a regclass. The name is empty if no relation has the OID.
func RegclassValue(oid OID, name string) Value {
	return Value{Bytes: append(binary.BigEndian.AppendUint32(nil, uint32(oid)), name...)}
}

// RegclassOID returns the OID of a regclass.
func RegclassOID(v Value) OID { return OID(binary.BigEndian.Uint32(v.Bytes)) }

func appendRegclass(dst []byte, v Value) []byte {
	switch oid, name := RegclassOID(v), v.Bytes[oidSize:]; {
	case len(name) > 0:
		return append(dst, name...)
	case oid == 0:
		return append(dst, '-')
	default:
		return strconv.AppendUint(dst, uint64(oid), 10)
	}
}

// referenceInput refuses input, since only a cast can reach the catalog.
func referenceInput(k Kind) (Value, error) {
	return Value{}, pgerror.Unsupported("a parameter that is declared as %s", k).WithHint("Declare it as text or oid, and cast it.")
}
