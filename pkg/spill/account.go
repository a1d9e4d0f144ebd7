package spill

import (
	"drupe/pkg/pgerror"
)

const (
	// An account draws on the budget in whole steps, and what is left over goes
	// uncounted. So a small query never touches the node's counter.
	stepBytes = 32 << 10
	// However busy the node is, an operator need not spill while it holds less
	// than this. It would only make many tiny files.
	floorBytes = 256 << 10
	// maxBytes keeps a vector's bytes within reach of its 32-bit spans.
	maxBytes = 1 << 31
)

// Account is the memory and the files of one operator, for one goroutine at a time.
type Account struct {
	quota   Quota
	own     int // what the operator last said that it holds
	spooled int // what its spools hold
	drawn   int // from the budget
	files   map[*file]struct{}
	usage   Usage
}

// Usage is the most that an operator has held, and all that it has written.
type Usage struct{ PeakBytes, SpilledBytes int64 }

// Open readies an account that is new or closed.
func (a *Account) Open(q Quota) { a.quota = q }

// Close gives back all memory and removes all files. The account's spools must be
// opened again before they are used. It may come without an Open, and more than once.
func (a *Account) Close() {
	for f := range a.files {
		f.remove()
	}
	a.hold(0, 0, 0)
}

// Usage covers every time that the account has been open.
func (a *Account) Usage() Usage { return a.usage }

// WorkBytes returns the most that Fits may allow.
func (a *Account) WorkBytes() int { return min(a.quota.WorkBytes, maxBytes/2) }

// Fits says that the operator is to hold this many bytes in all, besides those of
// its spools. If it reports false, nothing has changed and the operator must spill.
func (a *Account) Fits(bytes int) bool { return a.fits(bytes, a.spooled) }

// Need is Fits for memory that cannot spill. Only the node's budget bounds that.
// Holding less than before never fails.
func (a *Account) Need(bytes int) error { return a.need(bytes, a.spooled) }

// Release says that the operator holds nothing but its spools.
func (a *Account) Release() { a.hold(0, a.spooled, 0) }

func (a *Account) fits(own, spooled int) bool {
	total := own + spooled
	if total > a.WorkBytes() {
		return false
	}
	limit := a.quota.Budget.memoryLimit
	if total > floorBytes {
		limit /= 4
	}
	return a.hold(own, spooled, limit)
}

func (a *Account) need(own, spooled int) error {
	limit := a.quota.Budget.memoryLimit
	if own < maxBytes && a.hold(own, spooled, limit) {
		return nil
	}
	return pgerror.New(pgerror.OutOfMemory, "out of memory").
		WithDetail("One step of the query needs %d kB that it cannot spill. The node has %d kB for all queries.", (own+spooled)>>10, limit>>10).
		WithHint("Consider raising gp_vmem_protect_limit.")
}

// hold changes what the account holds, unless that takes the node past a limit.
func (a *Account) hold(own, spooled int, limit int64) bool {
	total := own + spooled
	switch more := total&^(stepBytes-1) - a.drawn; {
	case more < 0:
		a.quota.Budget.memory.Add(int64(more))
	case more > 0 && !a.quota.Budget.memory.take(int64(more), limit):
		return false
	}
	a.own, a.spooled, a.drawn = own, spooled, total&^(stepBytes-1)
	a.usage.PeakBytes = max(a.usage.PeakBytes, int64(total))
	return true
}
