package twophase

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"time"

	"drupe/pkg/clog"
	"drupe/pkg/distributedlog"
	"drupe/pkg/vector"
)

// Record is what a node needs in order to keep, after a crash, its promise to
// commit a transaction. The rows are in the heap already.
type Record struct {
	Xid      clog.Xid
	Gxid     distributedlog.Gxid
	Prepared time.Time
	Locks    []Lock
}

// Lock is a lock that a prepared transaction holds, in pkg/lock's numbers.
type Lock struct {
	Object uint64
	Mode   uint8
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
		b = append(binary.AppendUvarint(b, l.Object), l.Mode)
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
		r.Locks = append(r.Locks, Lock{Object: d.Uint(), Mode: d.Byte()})
	}
	return r, d.Err()
}
