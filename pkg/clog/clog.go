// Package clog records how each local transaction ended, in two bits.
//
// Commits run side by side, so they cannot each rewrite a shared page. A commit
// writes one small key to the tail instead, and Fold moves old keys into pages.
// An abort writes nothing: after a restart, an xid that is neither committed
// nor prepared is aborted.
package clog

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"drupe/pkg/store"
)

// Xid names a transaction on one node. Zero is none.
type Xid uint64

// Status is what the log knows of a transaction.
type Status uint8

// The statuses. The numbers are stored on disk.
const (
	Unknown Status = iota // running, or lost in a crash
	Committed
	Aborted
)

const (
	xidsPerWord  = 32
	wordsPerPage = 128
	xidsPerPage  = xidsPerWord * wordsPerPage
)

type page [wordsPerPage]atomic.Uint64

// Log is the whole commit log, in memory. Reading it takes no lock.
type Log struct {
	pages  atomic.Pointer[[]*page]
	grow   sync.Mutex
	folded uint64 // the number of pages on disk
}

// Open reads the log.
func Open(s *store.Store) (*Log, error) {
	l := &Log{}
	l.pages.Store(new([]*page))
	err := s.Each(store.CLOGPages.All(), func(key, value []byte) error {
		number := store.Number(key)
		if len(value) != 8*wordsPerPage {
			return fmt.Errorf("CLOG page %d is corrupt", number)
		}
		p := l.page(number)
		for i := range p {
			p[i].Store(binary.LittleEndian.Uint64(value[8*i:]))
		}
		l.folded = number + 1
		return nil
	})
	if err != nil {
		return nil, err
	}
	return l, s.Each(store.CLOGTail.All(), func(key, _ []byte) error {
		l.Publish(Xid(store.Number(key)), Committed)
		return nil
	})
}

// Status returns what has been published about xid.
func (l *Log) Status(xid Xid) Status {
	pages := *l.pages.Load()
	if xid/xidsPerPage >= Xid(len(pages)) {
		return Unknown
	}
	word, shift := pages[xid/xidsPerPage].locate(xid)
	return Status(word.Load() >> shift & 3)
}

// Publish shows readers how xid ended. It does no I/O.
func (l *Log) Publish(xid Xid, status Status) {
	word, shift := l.page(uint64(xid / xidsPerPage)).locate(xid)
	word.Or(uint64(status) << shift)
}

// Record adds xid's commit to a batch.
func (l *Log) Record(b store.Batch, xid Xid) { b.Set(store.CLOGTail.Key(uint64(xid)), nil) }

// Fold adds to a batch the whole pages below an xid, in place of their keys in
// the tail. Every transaction below it must have been recorded and published.
// One goroutine calls it.
func (l *Log) Fold(b store.Batch, below Xid) {
	from, to := l.folded, uint64(below/xidsPerPage)
	if from >= to {
		return
	}
	for number := from; number < to; number++ {
		p, value := l.page(number), make([]byte, 0, 8*wordsPerPage)
		for i := range p {
			value = binary.LittleEndian.AppendUint64(value, p[i].Load())
		}
		b.Set(store.CLOGPages.Key(number), value)
	}
	b.DeleteRange(store.CLOGTail.Between(from*xidsPerPage, to*xidsPerPage))
	l.folded = to
}

func (p *page) locate(xid Xid) (word *atomic.Uint64, shift uint) {
	return &p[xid%xidsPerPage/xidsPerWord], 2 * uint(xid%xidsPerWord)
}

func (l *Log) page(number uint64) *page {
	if pages := *l.pages.Load(); number < uint64(len(pages)) {
		return pages[number]
	}
	l.grow.Lock()
	defer l.grow.Unlock()
	pages := slices.Clone(*l.pages.Load())
	for uint64(len(pages)) <= number {
		pages = append(pages, new(page))
	}
	l.pages.Store(&pages)
	return pages[number]
}
