package clog

import (
	"strings"
	"testing"

	"drupe/pkg/store"
	"drupe/pkg/store/storetest"
)

func open(t *testing.T, s *store.Store) *Log {
	t.Helper()
	l, err := Open(s)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// outcome gives neighbours in a word different statuses.
func outcome(xid Xid) Status { return Status(xid * xid % 7 % 3) }

func TestCommitsSurviveFoldsAndPowerLoss(t *testing.T) {
	s := storetest.New(t)
	l, next := open(t, s), Xid(1)
	for _, round := range []struct {
		end, foldBelow Xid
		fold           store.Durability
		pages          int
	}{
		{100, 100, store.Forced, 0},
		{xidsPerPage + 50, xidsPerPage - 1, store.Forced, 0},
		{xidsPerPage + 60, xidsPerPage, store.Forced, 1},
		{3*xidsPerPage + 1, 3 * xidsPerPage, store.Unforced, 1}, // and so lost
		{3*xidsPerPage + 9, 3*xidsPerPage + 5, store.Forced, 3},
	} {
		storetest.Write(s, store.Forced, func(b store.Batch) {
			for ; next < round.end; next++ {
				if l.Publish(next, outcome(next)); outcome(next) == Committed {
					l.Record(b, next)
				}
				if got := l.Status(next); got != outcome(next) {
					t.Fatalf("xid %d is published as %d and reads as %d", next, outcome(next), got)
				}
			}
		})
		storetest.Write(s, round.fold, func(b store.Batch) { l.Fold(b, round.foldBelow) })
		s = storetest.AfterPowerLoss(t, s)
		l = open(t, s)

		tail := 0
		for xid := range next + 2*xidsPerPage {
			want := xid < next && outcome(xid) == Committed
			if got := l.Status(xid) == Committed; got != want {
				t.Fatalf("after %d xids, xid %d has committed=%t", next, xid, got)
			}
			if want && int(xid) >= round.pages*xidsPerPage {
				tail++
			}
		}
		if pages, keys := storetest.Count(s, store.CLOGPages), storetest.Count(s, store.CLOGTail); pages != round.pages || keys != tail {
			t.Errorf("after %d xids there are %d pages and %d keys, want %d and %d", next, pages, keys, round.pages, tail)
		}
	}
}

func TestShortPageIsRefused(t *testing.T) {
	s := storetest.New(t)
	storetest.Write(s, store.Unforced, func(b store.Batch) { b.Set(store.CLOGPages.Key(0), make([]byte, 8)) })
	if _, err := Open(s); err == nil || !strings.Contains(err.Error(), "corrupt") {
		t.Errorf("got %v, want corruption", err)
	}
}
