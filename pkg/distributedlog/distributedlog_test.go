package distributedlog

import (
	"math"
	"slices"
	"testing"

	"drupe/pkg/clog"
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

func TestTrim(t *testing.T) {
	// Odd xids are local. Neighbours get their gxids, and commit, in reverse order.
	all := make([]Entry, 4*keptEntries)
	for i := range all {
		all[i] = Entry{clog.Xid(2*i + 2), Gxid(i ^ 1 + 1)}
	}
	const some = keptEntries + 100
	for _, c := range []struct {
		name    string
		horizon Gxid
		settled clog.Xid
		dropped int
	}{
		{"all but the newest", math.MaxUint64, math.MaxUint64, len(all) - keptEntries},
		{"up to the first gxid at the horizon", all[some].Gxid, math.MaxUint64, some},
		{"up to the first xid that is not settled", math.MaxUint64, all[some].Xid, some},
		{"too few to be worth it", 100, math.MaxUint64, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := storetest.New(t)
			l := open(t, s)
			storetest.Write(s, store.Forced, func(b store.Batch) {
				for i := range all {
					l.Record(b, all[i^1])
					l.Publish(all[i^1])
				}
			})
			check := func(l *Log, dropped int) {
				t.Helper()
				if got := l.Entries(); !slices.Equal(got, all[dropped:]) {
					t.Fatalf("%d entries are left, want the last %d", len(got), len(all)-dropped)
				}
				for i, e := range all {
					if gxid, found := l.Lookup(e.Xid); found != (i >= dropped) || found && gxid != e.Gxid {
						t.Fatalf("Lookup of %+v gives %d, %t", e, gxid, found)
					}
					if _, found := l.Lookup(e.Xid + 1); found {
						t.Fatalf("local xid %d has a gxid", e.Xid+1)
					}
				}
			}
			check(open(t, storetest.AfterPowerLoss(t, s)), 0)
			storetest.Write(s, store.Forced, func(b store.Batch) { l.Trim(b, c.horizon, c.settled) })
			check(l, c.dropped)
			check(open(t, storetest.AfterPowerLoss(t, s)), c.dropped)
		})
	}
}
