package snapshot

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"drupe/pkg/clog"
	"drupe/pkg/distributedlog"
	"drupe/pkg/store/storetest"
)

// Each snapshot keeps showing what had finished when it was taken, and the
// horizon stays at the first gxid that a live one does not show.
func TestSnapshotsAndHorizon(t *testing.T) {
	type taken struct {
		Distributed
		reader   int
		finished map[Gxid]bool
	}
	rapid.Check(t, func(t *rapid.T) {
		present, readers, finished := Distributed{Xmax: 1}, Readers[int]{}, map[Gxid]bool{}
		var live []taken
		anyReader := rapid.IntRange(0, 2)
		t.Repeat(map[string]func(*rapid.T){
			"start": func(*rapid.T) { present.Start(present.Xmax) },
			"finish": func(t *rapid.T) {
				gxid := Gxid(rapid.Uint64Range(1, uint64(present.Xmax)).Draw(t, "gxid"))
				finished[gxid] = gxid < present.Xmax
				present.Finish(gxid)
			},
			"take": func(t *rapid.T) {
				reader := anyReader.Draw(t, "reader")
				readers.Hold(reader, &present)
				live = append(live, taken{present.Clone(), reader, maps.Clone(finished)})
			},
			"release": func(t *rapid.T) {
				reader := anyReader.Draw(t, "reader")
				delete(readers, reader)
				live = slices.DeleteFunc(live, func(s taken) bool { return s.reader == reader })
			},
			"": func(t *rapid.T) {
				horizon := present.Xmax
				for _, s := range append(live, taken{present, 0, finished}) {
					for gxid := Gxid(1); gxid <= present.Xmax; gxid++ {
						if s.Finished(gxid) != s.finished[gxid] {
							t.Fatalf("%+v is wrong about gxid %d", s, gxid)
						}
						if !s.finished[gxid] {
							horizon = min(horizon, gxid)
						}
					}
				}
				if got := readers.Horizon(&present); got != horizon {
					t.Fatalf("the horizon is %d, want %d", got, horizon)
				}
			},
		})
	})
}

func TestSees(t *testing.T) {
	s := storetest.New(t)
	commits, err := clog.Open(s)
	s.Must(err)
	branches, err := distributedlog.Open(s)
	s.Must(err)
	v := View{
		Own: []Xid{9}, Command: 2,
		Local:       Local{Xmax: 20, Running: []Xid{8, 9}},
		Distributed: Distributed{Xmax: 110, Running: []Gxid{105}},
		CLOG:        commits, DistributedLog: branches,
	}
	for _, c := range []struct {
		name   string
		write  Stamp
		status clog.Status
		gxid   Gxid
		sees   bool
	}{
		{"its own earlier command", Stamp{9, 1}, clog.Unknown, 0, true},
		{"its own command", Stamp{9, 2}, clog.Unknown, 0, false},
		{"a local commit", Stamp{1, 7}, clog.Committed, 0, true},
		{"an abort", Stamp{2, 1}, clog.Aborted, 0, false},
		{"a transaction lost in a crash", Stamp{3, 1}, clog.Unknown, 0, false},
		{"a distributed commit", Stamp{4, 1}, clog.Committed, 106, true},
		{"a commit that the QD had not ended", Stamp{5, 1}, clog.Committed, 105, false},
		{"a commit that the QD had not begun", Stamp{6, 1}, clog.Committed, 110, false},
		{"a commit after the statement started", Stamp{8, 1}, clog.Committed, 0, false},
		{"a transaction begun after it started", Stamp{20, 1}, clog.Committed, 0, false},
	} {
		commits.Publish(c.write.Xid, c.status)
		if c.gxid != 0 {
			branches.Publish(distributedlog.Entry{Xid: c.write.Xid, Gxid: c.gxid})
		}
		if v.Sees(c.write) != c.sees {
			t.Errorf("%s: Sees gives %t", c.name, !c.sees)
		}
	}
	if v.Distributed = Latest; !v.Sees(Stamp{5, 1}) || v.Sees(Stamp{2, 1}) {
		t.Error("Latest does not leave the verdict to CLOG")
	}
}
