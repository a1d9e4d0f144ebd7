package cdbtm

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"drupe/pkg/dispatch"
	"drupe/pkg/store"
)

// mark is how far a store has come. A store that shows less than it once did
// has been replaced by an older copy, and has lost commits that others rely on.
type mark struct {
	Store    string
	Dir      string // only for display
	Epoch    dispatch.Epoch
	Position store.Position
}

// claim is what each end of a new link says first. Both ends judge both claims,
// and so refuse a link for the same reason.
type claim struct {
	Identity store.Identity
	Own      mark
	Peer     mark // the other end, as last heard of; zero before the first link
}

func judge(qd, qe claim, want store.ContentID) error {
	switch {
	case qd.Identity.Cluster != qe.Identity.Cluster:
		return fmt.Errorf("the data directories of %s and the coordinator belong to different clusters", want)
	case qe.Identity.Content != want:
		return fmt.Errorf("the data directory of %s is in the place of %s's", qe.Identity.Content, want)
	}
	return cmp.Or(qe.follows(qd.Peer), qd.follows(qe.Peer))
}

func (c claim) follows(known mark) error {
	switch {
	case known.Store != "" && known.Store != c.Own.Store:
		return fmt.Errorf("the data directory of %s is not the one that it had before", c.Identity.Content)
	case c.Own.Epoch < known.Epoch || c.Own.Position < known.Position:
		return fmt.Errorf("the data directory of %s is an older copy: it is at epoch %d, position %d, and was at epoch %d, position %d",
			c.Identity.Content, c.Own.Epoch, c.Own.Position, known.Epoch, known.Position)
	}
	return nil
}

// offer is the QD's second message. The segment answers with a greeting.
type offer struct {
	QD         mark // with the new link's epoch
	Unanswered []Gxid
	Addresses  []string // of all segments, for their motions
}

type greeting struct {
	Segment    mark
	Report     report
	Heuristics []Heuristic
}

// peer remembers the mark of the node at the other end of a link.
type peer struct {
	store *store.Store
	name  string

	mu    sync.Mutex // never held across I/O
	known mark

	saveMu sync.Mutex
	saved  mark
	// parted is this store's position at its first start since it was last
	// linked to the peer, or zero once it is again. It claims no more than that,
	// or an older copy could catch up by writes of its own.
	parted store.Position
}

func loadPeer(s *store.Store, node store.ContentID) (*peer, error) {
	p := &peer{store: s, name: "peer " + node.String()}
	_, err := s.Load(p.name, &p.known)
	p.saved = p.known
	if err == nil {
		_, err = s.Load(p.partedName(), &p.parted)
	}
	if err == nil && p.parted == 0 {
		p.parted = s.Position()
		s.Save(p.partedName(), p.parted, store.Unforced) // no later write outlives it
	}
	return p, err
}

func (p *peer) partedName() string { return "parted from " + p.name }

// claim returns what to say first to the peer.
func (p *peer) claim(epoch dispatch.Epoch) claim {
	own := ownMark(p.store, epoch)
	p.saveMu.Lock()
	defer p.saveMu.Unlock()
	own.Position = cmp.Or(p.parted, own.Position)
	return claim{p.store.Identity(), own, p.mark()}
}

// rejoin comes after both claims have passed, and before the peer hears of a later position.
func (p *peer) rejoin() {
	p.saveMu.Lock()
	defer p.saveMu.Unlock()
	if p.parted != 0 {
		p.parted = 0
		p.store.Save(p.partedName(), p.parted, store.Forced)
	}
}

func (p *peer) mark() mark {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.known
}

// meet records the peer's mark at the start of a link.
func (p *peer) meet(m mark) {
	p.mu.Lock()
	p.known = m
	p.mu.Unlock()
	p.save(store.Forced)
}

func (p *peer) advance(to store.Position) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.known.Position = max(p.known.Position, to)
}

func (p *peer) save(d store.Durability) {
	p.saveMu.Lock()
	defer p.saveMu.Unlock()
	if known := p.mark(); known != p.saved {
		p.store.Save(p.name, known, d)
		p.saved = known
	}
}

func ownMark(s *store.Store, epoch dispatch.Epoch) mark {
	_, dir := s.Dir()
	return mark{Store: s.Identity().Store, Dir: dir, Epoch: epoch, Position: s.Position()}
}

// savePeers keeps the stored marks fresh until ctx ends. A stale one is safe,
// and only lets more older copies pass.
func savePeers(ctx context.Context, peers ...*peer) {
	save := func() {
		for _, p := range peers {
			p.save(store.Unforced)
		}
	}
	every(ctx, time.Second, save)
	save()
}
