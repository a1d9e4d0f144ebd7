package lock

import (
	"context"
	"strings"
	"testing"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// TestConflicts holds PostgreSQL's two tables of conflicting modes.
func TestConflicts(t *testing.T) {
	want := []string{
		".......X....", "......XX....", "....XXXX....", "...XXXXX....",
		"..XX.XXX....", "..XXXXXX....", ".XXXXXXX....", "XXXXXXXX....",
		"...........X", "..........XX", ".........XXX", "........XXXX",
	}
	for a := AccessShare; a <= ForUpdate; a++ {
		for b := AccessShare; b <= ForUpdate; b++ {
			if got := a.conflicts()&b.set() != 0; got != (want[a-1][b-1] == 'X') {
				t.Errorf("%s against %s: conflict is %t", a, b, got)
			}
		}
	}
}

// bench plays sessions against one manager, without goroutines.
type bench struct {
	*Manager
	t        *testing.T
	owners   [5]Owner
	requests [5]*Request
}

func newBench(t *testing.T) *bench {
	b := &bench{Manager: NewManager(), t: t}
	for i := range b.owners {
		b.owners[i].Session = SessionID(i)
	}
	return b
}

func (b *bench) ask(session int, table types.OID, mode Mode, scope Scope, wantGranted bool) {
	b.t.Helper()
	granted, r := b.Ask(&b.owners[session], Lock{Table(table), mode}, scope, Wait)
	if b.requests[session] = r; granted != wantGranted {
		b.t.Fatalf("session %d asked for %s on %d: granted is %t", session, mode, table, granted)
	}
}

func (b *bench) waiting(want ...int) {
	b.t.Helper()
	if len(b.waits) != len(want) {
		b.t.Fatalf("%d sessions wait, want %v", len(b.waits), want)
	}
	for _, session := range want {
		if b.waits[b.requests[session].id] == nil {
			b.t.Fatalf("session %d does not wait", session)
		}
	}
}

func (b *bench) remedy() []Remedy {
	remedies := NewGraph(On(0, b.Statuses(false))).Remedies(func(s SessionID) uint64 { return uint64(s) })
	for _, r := range remedies {
		b.Apply(r)
	}
	return remedies
}

func TestWaitersAreServedInOrder(t *testing.T) {
	b := newBench(t)
	b.ask(1, 1, AccessShare, 0, true)
	b.ask(2, 1, AccessExclusive, 0, false)
	b.ask(3, 1, AccessShare, 0, false)
	b.ask(1, 1, RowExclusive, 0, true) // a holder goes ahead of those who wait for it
	if r := b.remedy(); len(r) != 0 {
		t.Fatalf("a chain of waits got remedies: %v", r)
	}
	b.Release(&b.owners[1], 0)
	b.waiting(3)
	b.Release(&b.owners[2], 0)
	b.waiting()
	b.Release(&b.owners[3], 0)
	if b.InUse(Table(1)) {
		t.Error("an empty queue is left")
	}
}

func TestGivingUpLetsOthersPass(t *testing.T) {
	b := newBench(t)
	b.ask(1, 1, AccessShare, 0, true)
	b.ask(2, 1, AccessExclusive, 0, false)
	b.ask(3, 1, AccessShare, 0, false)
	if err := b.Await(context.Background(), b.requests[2], 1); !pgerror.Is(err, pgerror.LockNotAvailable) {
		t.Fatalf("got %v, want a lock timeout", err)
	}
	b.waiting()
}

func TestReleaseKeepsEarlierScopes(t *testing.T) {
	b := newBench(t)
	b.ask(1, 1, Share, 0, true)
	b.ask(1, 1, Share, 1, true)
	b.ask(1, 1, AccessExclusive, 2, true)
	b.ask(2, 1, AccessShare, 0, false)
	b.ask(3, 1, RowExclusive, 0, false)
	b.Release(&b.owners[1], 1)
	b.waiting(3)
}

func TestDeadlockHasOneVictim(t *testing.T) {
	b := newBench(t)
	for session := 1; session <= 3; session++ {
		b.ask(session, types.OID(session), Exclusive, 0, true)
	}
	for session := 1; session <= 3; session++ {
		b.ask(session, types.OID(session%3+1), Exclusive, 0, false)
	}
	b.ask(4, 1, Exclusive, 0, false) // the youngest, but outside the cycle
	b.remedy()
	b.waiting(1, 2, 4)
	e := pgerror.From(b.Await(context.Background(), b.requests[3], 0))
	if e.Code != pgerror.DeadlockDetected || strings.Count(e.Detail, "blocked by") != 3 || !strings.HasPrefix(e.Detail, "Process 3 ") {
		t.Errorf("got %s: %s", e.Code, e.Detail)
	}
}

func TestCycleThroughAQueueIsNoDeadlock(t *testing.T) {
	b := newBench(t)
	b.ask(1, 1, AccessShare, 0, true)
	b.ask(3, 2, Exclusive, 0, true)
	b.ask(2, 1, AccessExclusive, 0, false)
	b.ask(3, 1, AccessShare, 0, false) // only because 2 is ahead
	b.ask(1, 2, Exclusive, 0, false)
	b.remedy()
	b.waiting(1, 2)
	if err := b.Await(context.Background(), b.requests[3], 0); err != nil {
		t.Errorf("session 3 should have jumped the queue, and got %v", err)
	}
}
