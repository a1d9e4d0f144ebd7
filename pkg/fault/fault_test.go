package fault

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"drupe/pkg/pgerror"
)

func do(t *testing.T, in *Injector, kind Type, hits int) string {
	t.Helper()
	text, err := in.Do(t.Context(), Request{BeforePrepare, kind, hits})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestFiresAsOftenAsAsked(t *testing.T) {
	for hits, want := range map[int]int{1: 1, 3: 3, -1: 5} {
		in, skips := NewInjector(SegmentPoints, nil), 0
		do(t, in, Skip, hits)
		for range 5 {
			for _, p := range SegmentPoints {
				if skip, _ := in.Hit(t.Context(), p); skip {
					skips++
				}
			}
		}
		if status := do(t, in, Status, 0); skips != want || !strings.HasSuffix(status, fmt.Sprintf("hit:'%d'", want)) {
			t.Errorf("armed for %d hits, it fires %d times and says %q", hits, skips, status)
		}
		if _, err := in.Do(t.Context(), Request{Point: "all", Type: Reset}); err != nil {
			t.Fatal(err)
		}
		if skip, _ := in.Hit(t.Context(), BeforePrepare); skip || in.armed.Load() {
			t.Error("it is still armed after a reset")
		}
	}
}

func TestFailures(t *testing.T) {
	var died Point
	in := NewInjector(SegmentPoints, func(p Point) { died = p })
	for _, kind := range []Type{Error, Fatal} {
		do(t, in, kind, 1)
		_, err := in.Hit(t.Context(), BeforePrepare)
		if !pgerror.Is(err, pgerror.FaultInjected) || (pgerror.From(err).Severity == pgerror.Fatal) != (kind == Fatal) {
			t.Errorf("%s gives %#v", kind, err)
		}
		do(t, in, Reset, 0)
	}
	// A real die does not return, so the context has to end this hit.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	do(t, in, Panic, 1)
	if _, _ = in.Hit(ctx, BeforePrepare); died != BeforePrepare {
		t.Error("panic leaves the node alive")
	}
}

func TestSuspension(t *testing.T) {
	for _, release := range []Type{Resume, Reset, "cancel"} {
		synctest.Test(t, func(t *testing.T) {
			in, ended := NewInjector(SegmentPoints, nil), make(chan error, 1)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			do(t, in, Suspend, 1)
			go func() {
				time.Sleep(time.Second)
				_, err := in.Hit(ctx, BeforePrepare)
				ended <- err
			}()
			start := time.Now()
			if do(t, in, Wait, 1); time.Since(start) != time.Second {
				t.Errorf("the wait ends after %s, and not at the hit", time.Since(start))
			}
			if time.Sleep(time.Hour); len(ended) > 0 {
				t.Fatal("the suspension ends by itself")
			}
			if release == "cancel" {
				cancel()
			} else {
				do(t, in, release, 0)
			}
			if err := <-ended; !errors.Is(err, ctx.Err()) {
				t.Errorf("after %s the hit gives %v", release, err)
			}
		})
	}
}

func TestSleep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		if err := NewInjector(nil, nil).Fire(t.Context(), BeforePrepare, Sleep); err != nil || time.Since(start) != sleepTime {
			t.Errorf("it sleeps for %s, and gives %v", time.Since(start), err)
		}
	})
}

func TestBadRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := NewInjector(SegmentPoints, nil)
		do(t, in, Skip, 1)
		for r, code := range map[Request]pgerror.Code{
			{BeforeForget, Skip, 1}:       pgerror.InvalidParameterValue, // the QD's point
			{BeforePrepare, "explode", 1}: pgerror.InvalidParameterValue,
			{BeforePrepare, Error, 1}:     pgerror.ObjectNotInPrerequisiteState,
			{AfterPrepare, Resume, 0}:     pgerror.ObjectNotInPrerequisiteState,
			{AfterPrepare, Wait, 1}:       pgerror.ObjectNotInPrerequisiteState,
			{BeforePrepare, Wait, 1}:      pgerror.QueryCanceled, // never hit
		} {
			if _, err := in.Do(t.Context(), r); !pgerror.Is(err, code) {
				t.Errorf("%+v gives %v, want %s", r, err, code)
			}
		}
	})
}
