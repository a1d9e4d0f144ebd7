package heap

import (
	"bytes"
	"encoding/binary"

	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// Write is an entry of the history. Its key is the write's stamp and the row;
// its value is the storage, the kind, and the replaced version if there is one
// that is not still in a page.
type Write struct {
	Xid     snapshot.Xid
	Storage StorageID
	Row     RowID
	Kind    WriteKind
	// Replaced is read only for a Rekey.
	Replaced Version
}

// WriteKind says what vacuum has to do about a write. The numbers are stored on disk.
type WriteKind byte

// The kinds.
const (
	OneRow        WriteKind = iota
	Rekey                   // of one row, whose old version has index entries that the new one lacks
	WholePage               // Row is the page's first
	Patch                   // Row is the patch's first
	RekeyingPatch           // a patch with a change that is a Rekey
)

// ErrNoHistory is the error for a replaced version that is not there. Vacuum
// drops those that no snapshot can need.
var ErrNoHistory error = pgerror.New(pgerror.DataCorrupted, "an old version of a row is missing")

func historyKey(s snapshot.Stamp, row RowID) []byte {
	key := binary.BigEndian.AppendUint64(append(make([]byte, 0, 21), byte(store.History)), uint64(s.Xid))
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(key, uint32(s.Command)), uint64(row))
}

func appendEntry(dst []byte, id StorageID, kind WriteKind) []byte {
	return append(binary.AppendUvarint(dst, uint64(id)), byte(kind))
}

// replacedVersion reads an entry's value, which is nil if there is no entry.
func replacedVersion(entry []byte) (Version, error) {
	if entry == nil {
		return Version{}, ErrNoHistory
	}
	d := vector.NewDecoder(entry)
	d.Uint()
	d.Byte()
	return decodeVersion(d.Rest())
}

// EachWrite calls visit for the writes of the xids from up to but excluding to, in order.
func (h *Heap) EachWrite(from, to snapshot.Xid, visit func(Write) error) error {
	return h.store.Each(store.History.Between(uint64(from), uint64(to)), func(key, value []byte) (err error) {
		d := vector.NewDecoder(value)
		w := Write{Xid: snapshot.Xid(store.Number(key)), Row: rowOfKey(key), Storage: StorageID(d.Uint()), Kind: WriteKind(d.Byte())}
		if w.Kind == Rekey {
			w.Replaced, err = decodeVersion(bytes.Clone(d.Rest()))
		}
		if err != nil {
			return err
		}
		return visit(w)
	})
}

// OldestWrite returns the lowest xid in the history, or none if it is empty.
func (h *Heap) OldestWrite(none snapshot.Xid) (snapshot.Xid, error) {
	all := store.History.All()
	c, err := h.store.NewCursor(all)
	if err != nil {
		return 0, err
	}
	defer c.Close()
	if !c.Seek(all.Start) {
		return none, c.Err()
	}
	return snapshot.Xid(store.Number(c.Key())), nil
}

// Size returns the bytes that a Write holds on to.
func (w Write) Size() int { return 100 + len(w.Replaced.values) }

// DropHistory removes the entries of the xids from up to but excluding to. No
// loose row may be left that one of them wrote and then aborted.
func (h *Heap) DropHistory(from, to snapshot.Xid) {
	b := h.store.NewBatch()
	b.DeleteRange(store.History.Between(uint64(from), uint64(to)))
	h.store.Commit(b, store.Unforced)
}
