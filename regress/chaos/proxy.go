package main

import (
	"context"
	"io"
	"net"
	"slices"
	"sync"
)

// proxy carries the QD's connections to one segment.
type proxy struct {
	listener net.Listener
	target   string

	mu    sync.Mutex
	pipes []*pipe // oldest first
	// silence is held for writing while every connection, even a new one, is a black hole.
	silence sync.RWMutex
}

// pipe is one connection. A black hole passes nothing on, not even the end of
// the connection. What it held back arrives late if it heals without a reset.
type pipe struct {
	qd, segment net.Conn
	// These are held for writing while one direction is a black hole.
	toQD, toSegment sync.RWMutex
}

// run serves until ctx ends.
func (p *proxy) run(ctx context.Context) {
	context.AfterFunc(ctx, func() { p.listener.Close() })
	var wg sync.WaitGroup
	defer wg.Wait()
	for {
		qd, err := p.listener.Accept()
		if err != nil {
			return
		}
		wg.Go(func() { p.carry(ctx, qd) })
	}
}

func (p *proxy) carry(ctx context.Context, qd net.Conn) {
	segment, err := net.Dial("tcp", p.target)
	if err != nil {
		reset(qd)
		return
	}
	c := &pipe{qd: qd, segment: segment}
	defer context.AfterFunc(ctx, c.reset)()
	p.mu.Lock()
	p.pipes = append(p.pipes, c)
	p.mu.Unlock()

	var wg sync.WaitGroup
	wg.Go(func() { p.forward(segment, qd, &c.toSegment) })
	p.forward(qd, segment, &c.toQD)
	wg.Wait()

	p.mu.Lock()
	defer p.mu.Unlock()
	p.pipes = slices.DeleteFunc(p.pipes, func(other *pipe) bool { return other == c })
}

func (p *proxy) forward(to, from net.Conn, hole *sync.RWMutex) {
	_, _ = io.Copy(to, gated{from, [...]*sync.RWMutex{&p.silence, hole}}) // any error is the end
	to.Close()
}

// gated holds back the result of a read until no gate is shut.
type gated struct {
	from  io.Reader
	gates [2]*sync.RWMutex
}

func (g gated) Read(b []byte) (int, error) {
	n, err := g.from.Read(b)
	for _, gate := range g.gates {
		gate.RLock()
		defer gate.RUnlock()
	}
	return n, err
}

// open returns the connections, oldest first. That one is nearly always the control link.
func (p *proxy) open() []*pipe {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.pipes)
}

func (p *proxy) reset() {
	for _, c := range p.open() {
		c.reset()
	}
}

func (c *pipe) reset() {
	reset(c.qd)
	reset(c.segment)
}

// reset drops what is on its way, and sends RST.
func reset(conn net.Conn) {
	_ = conn.(*net.TCPConn).SetLinger(0) // fails only if it is closed already
	conn.Close()
}
