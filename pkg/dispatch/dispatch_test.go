package dispatch

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"drupe/pkg/pgerror"
)

// bulk is more than the sockets can hold.
var bulk = func() []byte {
	b := make([]byte, 16<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b)
	return b
}()

const chunkBytes = 50_000

var errBadRow = pgerror.New(pgerror.InvalidParameterValue, "a bad row").WithDetail("Its detail.")

// byPlan runs the statements of these tests.
func byPlan(r *Request) error {
	switch plan := string(r.Plan.Bytes); plan {
	case "produce", "produce and fail":
		for chunk := range slices.Chunk(bulk, chunkBytes) {
			if err := write(r, chunk); err != nil {
				return err
			}
		}
		if plan == "produce" {
			return nil
		}
	case "consume":
		var all []byte
		for {
			chunk, err := r.Read()
			if err != nil || len(chunk) == 0 && bytes.Equal(all, bulk) {
				return err
			}
			if all = append(all, chunk...); len(chunk) == 0 {
				return errBadRow
			}
		}
	case "consume and fail":
		_, _ = r.Read()
	case "hang":
		<-r.Ctx.Done()
		return context.Cause(r.Ctx)
	default:
		input, err := r.Read()
		return errors.Join(err, write(r, r.Plan.Bytes), write(r, slices.Concat(r.Arguments, input)))
	}
	return errBadRow
}

func (p *pair) run(plan string) *Call {
	return p.start(p.t.Context(), Statement{Plan: []byte(plan), Streams: strings.HasPrefix(plan, "consume")})
}

func (p *pair) expectEcho(planID uint64, plan string) {
	p.t.Helper()
	s := Statement{PlanID: planID, Plan: []byte(plan), Arguments: []byte("+arguments"), Input: []byte("+input")}
	if got, err := readAll(p.start(p.t.Context(), s)); err != nil || string(got) != plan+"+arguments+input" {
		p.t.Fatalf("plan %q gives %q, %v", plan, got, err)
	}
}

func feed(call *Call) error {
	defer call.Close()
	for chunk := range slices.Chunk(bulk, chunkBytes) {
		if err := call.Write(chunk); err != nil {
			return err
		}
	}
	if err := call.Write(nil); err != nil {
		return err
	}
	return wait(call)
}

func TestStatementsAndMessagesKeepOneOrder(t *testing.T) {
	const n = 2000
	p := newPair(t, patience, func(*Request) error { return nil })
	for i := range n {
		text := []byte(strconv.Itoa(i))
		if p.server.Send(text); i%3 == 0 {
			p.client.Send(text)
		} else {
			p.start(t.Context(), Statement{Context: text})
		}
	}
	for i := range n {
		if down, up, want := <-p.atSegment, <-p.atQD, strconv.Itoa(i); down != want || up != want {
			t.Fatalf("in place %d the segment reads %s and the QD %s", i, down, up)
		}
	}
}

func TestPlansThatShareASlot(t *testing.T) {
	p := newPair(t, patience, byPlan)
	for _, id := range []uint64{planSlots, planSlots, 0, planSlots, 2 * planSlots, planSlots, 1, 1} {
		p.expectEcho(id, "plan "+strconv.FormatUint(id, 10))
	}
}

func TestLargeStreamsBothWays(t *testing.T) {
	p := newPair(t, patience, byPlan)
	for range 2 { // the second time on connections used before
		stalled := p.run("produce")
		first, err := stalled.Read()
		check(t, err)
		first = slices.Clone(first)
		// A reader that has stopped holds up neither the link nor other streams.
		p.expectEcho(0, "small")
		check(t, feed(p.run("consume")))
		if rest, err := readAll(stalled); err != nil || !bytes.Equal(append(first, rest...), bulk) {
			t.Fatalf("got %d bytes of %d, and %v", len(first)+len(rest), len(bulk), err)
		}
	}
}

func TestErrorInMidStreamKeepsItsCause(t *testing.T) {
	p := newPair(t, patience, byPlan)
	_, reading := readAll(p.run("produce and fail"))
	for _, err := range []error{reading, feed(p.run("consume and fail"))} {
		if !pgerror.Is(err, errBadRow.Code) || pgerror.From(err).Detail != errBadRow.Detail {
			t.Errorf("got %#v, want %#v", err, errBadRow)
		}
	}
	p.expectEcho(0, "after")
}

func TestCancel(t *testing.T) {
	ended := make(chan error, 1)
	p := newPair(t, patience, func(r *Request) error {
		err := byPlan(r)
		ended <- err
		return err
	})
	for _, plan := range []string{"hang", "produce", "consume"} {
		ctx, cancel := context.WithCancel(t.Context())
		call := p.start(ctx, Statement{Plan: []byte(plan), Streams: plan == "consume"})
		if plan != "hang" {
			check(t, call.await(plan == "consume"))
		}
		cancel()
		if _, err := readAll(call); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: the caller gets %v", plan, err)
		}
		if len(ended) == 0 || <-ended == nil {
			t.Fatalf("%s: Close returns before the statement has failed", plan)
		}
	}
	p.expectEcho(0, "after")
}

func TestBrokenLinkFailsItsCalls(t *testing.T) {
	p := newPair(t, patience, byPlan)
	waiting, streaming := p.run("hang"), p.run("produce")
	_, err := streaming.Read()
	check(t, err)
	p.server.Break()
	if <-p.clientEnded == nil {
		t.Error("the link ends without a cause")
	}
	_, partial := readAll(streaming)
	_, later := p.client.Start(t.Context(), &Statement{}, nil)
	for _, err := range []error{wait(waiting), partial, later} {
		if !pgerror.Is(err, pgerror.SegmentUnavailable) || !strings.Contains(err.Error(), "seg0") {
			t.Errorf("got %v, want seg0 to be unavailable", err)
		}
	}
}

func TestSilentPeer(t *testing.T) {
	const timeout = 250 * time.Millisecond
	p := newPair(t, timeout, byPlan)
	call := p.run("hang")
	select {
	case err := <-p.clientEnded:
		t.Fatalf("an idle link with heartbeats ends: %v", err)
	case <-time.After(2 * timeout):
	}
	p.mute.Store(true)
	if err := wait(call); !pgerror.Is(err, pgerror.SegmentUnavailable) || !strings.Contains(pgerror.From(err).Detail, "no heartbeat") {
		t.Errorf("got %#v, want a missed heartbeat", err)
	}
}

func TestOnlyTheClustersCoordinatorGetsIn(t *testing.T) {
	qd, segment := newCluster(t)
	foreign, _ := newCluster(t)
	trusting := foreign.Clone()
	trusting.RootCAs = qd.RootCAs
	trusting.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &foreign.Certificates[0], nil }
	for name, c := range map[string]struct {
		config *tls.Config
		want   string
	}{
		"another cluster's QD":         {foreign, "different clusters"},
		"one that trusts this cluster": {trusting, ""}, // TLS's alert races with the close
		"a segment":                    {segment, "not " + coordinatorName},
	} {
		dialer := listen(t, c.config, segment, func(*Conn, Hello) { t.Errorf("%s is let in", name) })
		if _, err := dialer.Dial(t.Context(), ForLink, 0); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gets %v, want an error with %q", name, err, c.want)
		}
	}
}

// wait returns the outcome of a statement that has no output.
func wait(c *Call) error {
	_, err := c.Read()
	return err
}

func TestNothingLeavesAfterTheLinkHasEnded(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for range 100 { // the writer picks at random between its wake-up and the end
		l := newLink(nil) // which panics if it is written to
		l.Send([]byte("late"))
		if err := l.write(ended); err != nil {
			t.Fatal(err)
		}
	}
}
