package types

// A regclass carries the name that it was looked up with, so that printing it
// needs no catalog. Its Bytes are the OID, big-endian, and then that name.

import (
	"encoding/binary"
	"strconv"

	"drupe/pkg/pgerror"
)

const oidSize = 4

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

// regclassInput refuses input, since only a cast can reach the catalog.
func regclassInput() (Value, error) {
	return Value{}, pgerror.Unsupported("a parameter that is declared as regclass").WithHint("Declare it as text or oid, and cast it.")
}
