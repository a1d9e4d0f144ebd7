package spill

import (
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// minChunkBytes keeps a tiny work_mem from writing a row at a time.
const minChunkBytes = 512

// Spool is a list of rows that grows at its end. The first stay in memory for as
// long as its account has room, and the rest go to a file.
//
// Rows gather in the tail until it is full, or a reader reaches it. It is then
// sealed as a chunk, which never changes. So rows can be added between reads.
type Spool struct {
	columns    []types.Type
	account    *Account
	chunkBytes int
	onDisk     bool // no more chunks are kept in memory
	rows       int

	kept      []*vector.Batch
	keptBytes int
	file      *file   // nil until it is needed
	ends      []int64 // of each chunk in the file
	sealed    []int   // the number of rows up to the end of each chunk
	tail      *vector.Batch
	charged   int // to the account

	sel     vector.Selection
	encoder vector.Encoder
	encoded []byte
}

// NewSpool returns a spool that has yet to be opened.
func NewSpool(columns []types.Type) *Spool { return &Spool{columns: columns} }

// Open starts an empty spool, whose memory and file are the account's.
func (s *Spool) Open(a *Account) {
	s.forget()
	s.account, s.onDisk = a, false
	s.chunkBytes = min(vector.BatchBytes, max(minChunkBytes, a.WorkBytes()/4))
}

// OpenOnDisk starts one that keeps in memory only its last chunk, of about that size.
func (s *Spool) OpenOnDisk(a *Account, chunkBytes int) {
	s.Open(a)
	s.onDisk, s.chunkBytes = true, max(minChunkBytes, chunkBytes)
}

// Clear drops all rows, and gives their room back to the account, which must still
// be open. Readers have to start again.
func (s *Spool) Clear() {
	if s.file != nil {
		s.file.remove()
	}
	s.account.hold(s.account.own, s.account.spooled-s.charged, 0)
	s.forget()
}

// Close is Clear for a spool that will take no more rows until it is opened again.
// It comes before the Close of the account, or without an Open, or more than once.
func (s *Spool) Close() {
	if s.account != nil {
		s.Clear()
		s.account = nil
	}
}

// forget keeps one chunk's buffers, so that a spool of a few rows allocates nothing.
func (s *Spool) forget() {
	if s.tail == nil && len(s.kept) > 0 {
		s.tail = s.kept[0]
	}
	if s.tail != nil {
		s.tail.Reset()
	}
	clear(s.kept)
	s.kept, s.ends, s.sealed, s.file = s.kept[:0], s.ends[:0], s.sealed[:0], nil
	s.rows, s.keptBytes, s.charged = 0, 0, 0
}

// Rows returns the number of rows.
func (s *Spool) Rows() int { return s.rows }

// Append adds copies of the selected rows. Columns beyond the spool's are ignored.
func (s *Spool) Append(b *vector.Batch, sel vector.Selection) error {
	rows := vector.Batch{Rows: b.Rows, Columns: b.Columns[:len(s.columns)]}
	for left := sel.Count(b.Rows); left > 0; {
		if s.tail == nil {
			s.tail = vector.NewBatch(s.columns)
		}
		n := min(left, vector.BatchRows-s.tail.Rows)
		n = rows.RowsWithin(sel, n, s.chunkBytes-s.tail.Size())
		if n == left {
			s.tail.AppendRows(&rows, sel)
		} else {
			if sel == nil {
				s.sel = s.sel.Range(0, left)
				sel = s.sel
			}
			s.tail.AppendRows(&rows, sel[:n])
			sel = sel[n:]
		}
		s.rows, left = s.rows+n, left-n
		if s.tail.Rows == vector.BatchRows || s.tail.Size() >= s.chunkBytes {
			if err := s.seal(); err != nil {
				return err
			}
		}
	}
	return s.charge()
}

// Flush frees the buffers of a spool that will not be used for a while.
func (s *Spool) Flush() error {
	if err := s.seal(); err != nil {
		return err
	}
	s.tail, s.sel, s.encoder, s.encoded = nil, nil, vector.Encoder{}, nil
	return s.charge()
}

func (s *Spool) charge() error {
	bytes := s.keptBytes + cap(s.encoded)
	if s.tail != nil {
		bytes += s.tail.Size()
	}
	err := s.account.need(s.account.own, s.account.spooled+bytes-s.charged)
	if err == nil {
		s.charged = bytes
	}
	return err
}

func (s *Spool) seal() (err error) {
	if s.tail == nil || s.tail.Rows == 0 {
		return nil
	}
	s.sealed = append(s.sealed, s.rows)
	const batchOverhead = 192 // for each column
	bytes := s.keptBytes + s.tail.Size() + batchOverhead*(1+len(s.columns))
	if a := s.account; !s.onDisk && s.file == nil && a.fits(a.own, a.spooled+bytes-s.charged) {
		s.kept, s.tail = append(s.kept, s.tail), nil
		s.keptBytes, s.charged = bytes, bytes
		return nil
	}
	if s.file == nil {
		if s.file, err = s.account.newFile(); err != nil {
			return err
		}
	}
	s.encoded = s.encoder.AppendBatch(s.encoded[:0], s.tail)
	err = s.file.append(s.encoded)
	s.ends = append(s.ends, s.file.size)
	s.tail.Reset()
	return err
}

// Reader reads a spool from its start. Its zero value is ready for Open.
type Reader struct {
	spool   *Spool
	chunk   int
	encoded []byte
	decoded *vector.Batch
}

// Open moves r to the start of a spool, which has the columns of any that r has read.
func (r *Reader) Open(s *Spool) { r.spool, r.chunk = s, 0 }

// Seek moves r to the chunk that has a row, and returns the number of rows before that chunk.
func (r *Reader) Seek(row int) (before int) {
	if r.chunk, _ = slices.BinarySearch(r.spool.sealed, row+1); r.chunk == 0 {
		return 0
	}
	return r.spool.sealed[r.chunk-1]
}

// Next gives nil at the spool's present end, and may be asked again when that has
// grown. The batch must not be changed.
func (r *Reader) Next() (*vector.Batch, error) {
	s := r.spool
	if r.chunk == len(s.kept)+len(s.ends) {
		if err := s.seal(); err != nil || r.chunk == len(s.kept)+len(s.ends) {
			return nil, err
		}
	}
	r.chunk++
	if r.chunk <= len(s.kept) {
		return s.kept[r.chunk-1], nil
	}
	i, start := r.chunk-len(s.kept)-1, int64(0)
	if i > 0 {
		start = s.ends[i-1]
	}
	r.encoded = vector.Sized(r.encoded, int(s.ends[i]-start))
	if r.decoded == nil {
		r.decoded = vector.NewBatch(s.columns)
	}
	err := s.file.read(r.encoded, start)
	if err == nil {
		err = r.decoded.Decode(r.encoded)
	}
	if err != nil {
		return nil, err
	}
	return r.decoded, nil
}
