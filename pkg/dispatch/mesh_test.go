package dispatch

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/store"
)

const meshSegments = 3

// testMesh is the segments of a cluster with no QD.
type testMesh struct {
	t       *testing.T
	meshes  [meshSegments]*Mesh
	configs [meshSegments]*tls.Config
	dials   atomic.Int32
	refuse  atomic.Bool
	mute    atomic.Bool // swallows what the dialling ends write
}

type mutableConn struct {
	net.Conn
	mute *atomic.Bool
}

func (c mutableConn) Write(b []byte) (int, error) {
	if c.mute.Load() {
		return len(b), nil
	}
	return c.Conn.Write(b)
}

func newTestMesh(t *testing.T, timeout time.Duration) *testMesh {
	c := &testMesh{t: t}
	authority, err := NewAuthority("test")
	check(t, err)
	addresses := make([]string, meshSegments)
	for i := range c.meshes {
		bundle, err := authority.Issue(store.ContentID(i))
		check(t, err)
		c.configs[i], err = TLSConfig(bundle)
		check(t, err)
		m := NewMesh(t.Context(), store.ContentID(i), meshSegments, Dialer{TLS: c.configs[i], DialContext: c.dial, Timeout: timeout})
		t.Cleanup(m.Wait)
		c.meshes[i] = m
		addresses[i] = listen(t, nil, c.configs[i], func(conn *Conn, hello Hello) { m.Serve(conn, hello.From) }).Address
		m.SetAddresses(addresses)
	}
	return c
}

func (c *testMesh) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if c.dials.Add(1); c.refuse.Load() {
		return nil, errors.New("refused")
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	return mutableConn{conn, &c.mute}, err
}

// part is what each segment does in a statement.
type part struct {
	motions int
	send    func(ctx context.Context, x *Exchange, motion int) error
	root    func(ctx context.Context, x *Exchange) error
	// before, if not nil, may hold up a segment's statement.
	before func(store.ContentID)
}

// run cancels all segments when one fails, as the QD does, and returns that error.
func (c *testMesh) run(id ExchangeID, p part) error {
	all, fail := context.WithCancelCause(c.t.Context())
	defer fail(nil)
	var wg sync.WaitGroup
	for _, m := range c.meshes {
		wg.Go(func() {
			if p.before != nil {
				p.before(m.self)
			}
			ctx, cancel := context.WithCancelCause(all)
			defer cancel(nil)
			x := m.open(ctx, id, cancel)
			defer m.forget(id)
			send := func(ctx context.Context, motion int) error { return p.send(ctx, x, motion) }
			if err := x.Run(p.motions, send, func() error { return p.root(ctx, x) }); err != nil {
				fail(err)
			}
		})
	}
	wg.Wait()
	return context.Cause(all)
}

func (c *testMesh) kept(segment int) int {
	m := c.meshes[segment]
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.exchanges)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Errorf("never happened: %s", what)
			return
		}
	}
}

const (
	testChunkBytes = 10_000
	endless        = -1
)

// broadcast sends each segment some chunks.
func broadcast(chunks int) func(context.Context, *Exchange, int) error {
	return func(ctx context.Context, x *Exchange, motion int) error {
		chunk := make([]byte, testChunkBytes)
		for i := 0; i != chunks && ctx.Err() == nil; i++ {
			chunk[0], chunk[1], chunk[2] = byte(x.mesh.self), byte(motion), byte(i)
			for to := range store.ContentID(meshSegments) {
				if err := x.Send(ctx, motion, to, chunk); err != nil {
					return err
				}
			}
		}
		return context.Cause(ctx)
	}
}

// expect reads all of a motion, to which broadcast sends.
func expect(ctx context.Context, x *Exchange, motion, chunks int) error {
	var got [meshSegments]int
	for {
		chunk, err := x.Receive(ctx, motion)
		switch {
		case err != nil:
			return err
		case chunk == nil && got == [...]int{chunks, chunks, chunks}:
			return nil
		case len(chunk) != testChunkBytes || chunk[1] != byte(motion) || chunk[2] != byte(got[chunk[0]]):
			return errors.New("a chunk is missing, or out of place")
		}
		got[chunk[0]]++
	}
}

func allToAll(motions, chunks int) part {
	return part{motions: motions, send: broadcast(chunks), root: func(ctx context.Context, x *Exchange) (err error) {
		for motion := 0; motion < motions && err == nil; motion++ {
			err = expect(ctx, x, motion, chunks)
		}
		return err
	}}
}

func TestMotionsShareKeptConnections(t *testing.T) {
	c := newTestMesh(t, patience)
	check(t, c.run(1, allToAll(3, 200)))
	check(t, c.run(2, allToAll(64, 1)))
	check(t, c.run(3, allToAll(1, 0)))
	if dials := c.dials.Load(); dials != 3 {
		t.Errorf("three pairs took %d connections", dials)
	}
}

func TestRowsThatComeBeforeTheirStatement(t *testing.T) {
	c := newTestMesh(t, patience)
	p := allToAll(1, 100)
	p.before = func(segment store.ContentID) {
		if segment == 2 {
			eventually(t, "early rows", func() bool { return c.kept(2) == 1 })
		}
	}
	check(t, c.run(1, p))
}

func TestLateAndOrphanedRowsAreDropped(t *testing.T) {
	c := newTestMesh(t, patience)
	check(t, c.run(5, allToAll(1, 1)))
	p, err := c.meshes[0].connect(t.Context(), 1)
	check(t, err)
	for _, id := range []callID{4, 5, 6} {
		p.send(kindRows, id, []byte{0, 1, 2, 3})
	}
	eventually(t, "early rows", func() bool { return c.meshes[1].addressee(5) == nil && c.kept(1) == 1 })
	check(t, c.run(7, allToAll(1, 1)))
	if kept := c.kept(1); kept != 0 {
		t.Errorf("%d exchanges are left", kept)
	}
}

func TestSenderKeepsToItsWindow(t *testing.T) {
	c := newTestMesh(t, patience)
	var sent atomic.Int64
	check(t, c.run(1, part{
		motions: 1,
		send: func(ctx context.Context, x *Exchange, _ int) error {
			for x.mesh.self == 0 && x.Wants(0, 1) {
				if err := x.Send(ctx, 0, 1, make([]byte, testChunkBytes)); err != nil {
					return err
				}
				sent.Add(testChunkBytes)
			}
			return nil
		},
		root: func(ctx context.Context, x *Exchange) error {
			if x.mesh.self != 1 {
				_, err := x.Receive(ctx, 0)
				return err
			}
			defer x.Stop(0)
			eventually(t, "a full window", func() bool { return sent.Load() >= windowBytes })
			check(t, c.run(2, allToAll(1, 100)))
			if n := sent.Load(); n >= windowBytes+testChunkBytes {
				t.Errorf("%d bytes were sent to a receiver that took none", n)
			}
			return nil
		},
	}))
}

func TestSendersServeThoseWhoAreLeft(t *testing.T) {
	c := newTestMesh(t, patience)
	check(t, c.run(1, part{motions: 1, send: broadcast(200), root: func(ctx context.Context, x *Exchange) error {
		if x.mesh.self == 1 {
			return expect(ctx, x, 0, 200)
		}
		x.Stop(0)
		return nil
	}}))
}

func TestSendersWithoutReceiversStop(t *testing.T) {
	c := newTestMesh(t, patience)
	check(t, c.run(1, part{
		motions: 2,
		send: func(ctx context.Context, x *Exchange, motion int) error {
			if motion == 1 && ctx.Err() == nil {
				t.Error("a sender that nobody asked for was started")
			}
			return broadcast(endless)(ctx, x, motion)
		},
		root: func(ctx context.Context, x *Exchange) error {
			defer x.Stop(1)
			defer x.Stop(0)
			_, err := x.Receive(ctx, 0)
			return err
		},
	}))
}

// forever is a statement that calls meanwhile on segment 0, once rows have come.
func forever(meanwhile func()) part {
	return part{motions: 1, send: broadcast(endless), root: func(ctx context.Context, x *Exchange) error {
		for taken := 0; ; taken++ {
			if chunk, err := x.Receive(ctx, 0); chunk == nil {
				return err
			}
			if taken == 10 && x.mesh.self == 0 {
				meanwhile()
			}
		}
	}}
}

func TestFailedSenderDoesNotLookFinished(t *testing.T) {
	c := newTestMesh(t, patience)
	failure := errors.New("division by zero")
	err := c.run(1, part{
		motions: 1,
		send: func(_ context.Context, x *Exchange, _ int) error {
			if x.mesh.self == 2 {
				return failure
			}
			return nil
		},
		root: func(ctx context.Context, x *Exchange) error {
			_, err := x.Receive(ctx, 0)
			if err == nil {
				t.Error("the motion came to an end")
			}
			return err
		},
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

func TestLostConnections(t *testing.T) {
	lost := func(t *testing.T, err error) {
		t.Helper()
		if !pgerror.Is(err, pgerror.SegmentUnavailable) {
			t.Errorf("got %v", err)
		}
	}
	// One end may notice a break later than the other, and lose a statement to it.
	heals := func(c *testMesh) {
		id := ExchangeID(1)
		eventually(c.t, "a statement after the break", func() bool { id++; return c.run(id, allToAll(1, 50)) == nil })
	}
	t.Run("broken", func(t *testing.T) {
		c := newTestMesh(t, patience)
		lost(t, c.run(1, forever(func() {
			p, _ := c.meshes[0].connect(t.Context(), 2)
			p.Break()
		})))
		heals(c)
	})
	t.Run("silent", func(t *testing.T) {
		c := newTestMesh(t, time.Second)
		lost(t, c.run(1, forever(func() { c.mute.Store(true) })))
		c.mute.Store(false)
		heals(c)
	})
	t.Run("refused", func(t *testing.T) {
		c := newTestMesh(t, patience)
		c.refuse.Store(true)
		lost(t, c.run(1, allToAll(1, 1)))
		c.refuse.Store(false)
		heals(c)
	})
}

func TestSegmentsDialOnlyForMotionsAndAsThemselves(t *testing.T) {
	c := newTestMesh(t, patience)
	dialer := c.meshes[0].dialer
	dialer.Address = c.meshes[0].addresses[2]
	for _, hello := range []Hello{{Purpose: ForLink}, {Purpose: ForStream}, {Purpose: ForFault}, {Purpose: ForMotions, From: 1}} {
		if conn, err := dialer.dial(t.Context(), hello); err == nil {
			conn.Close()
			t.Errorf("%+v was accepted", hello)
		}
	}
}

func TestFunnelTakesFromWhicheverHasRows(t *testing.T) {
	p := newPair(t, patience, func(r *Request) error {
		for string(r.Arguments) == "busy" {
			if err := write(r, make([]byte, testChunkBytes)); err != nil {
				return err
			}
		}
		<-r.Ctx.Done()
		return context.Cause(r.Ctx)
	})
	f := NewFunnel([]*Call{
		p.start(t.Context(), Statement{Plan: []byte("p")}),
		p.start(t.Context(), Statement{Plan: []byte("p"), Arguments: []byte("busy")}),
	})
	defer f.Close()
	for range 1000 {
		if chunk, err := f.Read(); len(chunk) != testChunkBytes {
			t.Fatalf("got %d bytes and %v", len(chunk), err)
		}
	}
}
