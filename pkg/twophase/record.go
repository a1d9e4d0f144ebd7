package twophase

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"time"

	"drupe/pkg/clog"
	"drupe/pkg/distributedlog"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Record is what a node needs in order to keep, after a crash, its promise to
// commit a transaction. The rows are in the heap already.
type Record struct {
	Xid      clog.Xid
	Subxids  []clog.Xid // those of its subtransactions that are not rolled back
	Gxid     distributedlog.Gxid
	Prepared time.Time
	Locks    []Lock
	External *External // nil unless a client sent PREPARE TRANSACTION
}

// External describes a transaction that an outside manager will decide. A
// segment knows only its Gid.
type External struct {
	Gid             string
	Owner, Database types.OID
	Writers         uint64 // a bit for each segment
}

// Lock is a lock that a prepared transaction holds, in pkg/lock's numbers.
type Lock struct {
	Kind, Mode uint8
	Table      types.OID
	ID         uint64
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// encode gives the same bytes for the store and for a file: a checksum, then
// the fields.
func (r Record) encode() []byte {
	b := make([]byte, 4, 32)
	b = binary.AppendUvarint(b, uint64(r.Xid))
	b = binary.AppendUvarint(b, uint64(r.Gxid))
	b = binary.AppendVarint(b, r.Prepared.UnixMicro())
	b = binary.AppendUvarint(b, uint64(len(r.Locks)))
	for _, l := range r.Locks {
		b = binary.AppendUvarint(binary.AppendUvarint(append(b, l.Kind, l.Mode), uint64(l.Table)), l.ID)
	}
	b = binary.AppendUvarint(b, uint64(len(r.Subxids)))
	for _, xid := range r.Subxids {
		b = binary.AppendUvarint(b, uint64(xid))
	}
	if x := r.External; x != nil {
		b = binary.AppendUvarint(vector.AppendBytes(b, x.Gid), uint64(x.Owner))
		b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(x.Database)), x.Writers)
	}
	binary.LittleEndian.PutUint32(b, crc32.Checksum(b[4:], castagnoli))
	return b
}

func decode(b []byte) (Record, error) {
	if len(b) <= 4 || binary.LittleEndian.Uint32(b) != crc32.Checksum(b[4:], castagnoli) {
		return Record{}, errors.New("its checksum does not match")
	}
	d := vector.NewDecoder(b[4:])
	r := Record{Xid: clog.Xid(d.Uint()), Gxid: distributedlog.Gxid(d.Uint()), Prepared: time.UnixMicro(d.Int())}
	for range d.Count() {
		r.Locks = append(r.Locks, Lock{Kind: d.Byte(), Mode: d.Byte(), Table: types.OID(d.Uint()), ID: d.Uint()})
	}
	for range d.Count() {
		r.Subxids = append(r.Subxids, clog.Xid(d.Uint()))
	}
	if d.Len() > 0 {
		r.External = &External{Gid: string(d.Bytes()), Owner: types.OID(d.Uint()), Database: types.OID(d.Uint()), Writers: d.Uint()}
	}
	return r, d.Err()
}
