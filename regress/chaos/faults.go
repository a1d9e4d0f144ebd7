package main

import (
	"math/rand/v2"
	"sync"
	"syscall"
	"time"
)

// A fault strikes its victims, and has healed when it returns.
type fault struct {
	victims func(r *rand.Rand, servers []*server) []*server
	strike  func(r *rand.Rand, victims []*server)
}

var faults = map[string]fault{
	"kill -9 of the QD":           {theQD, crash},
	"kill -9 of a segment":        {aSegment, crash},
	"kill -9 of several nodes":    {several, crash},
	"kill -9 during recovery":     {aNode, crashTwice},
	"SIGSTOP of a node":           {aNode, freeze},
	"reset of a segment":          {aSegment, resetSegment},
	"reset of a connection":       {aSegment, resetConnection},
	"black hole for a segment":    {aSegment, silenceSegment},
	"black hole for a connection": {aSegment, silenceConnection},
}

func theQD(_ *rand.Rand, servers []*server) []*server    { return servers[:1] }
func aNode(r *rand.Rand, servers []*server) []*server    { return servers[r.IntN(len(servers)):][:1] }
func aSegment(r *rand.Rand, servers []*server) []*server { return aNode(r, servers[1:]) }

// several keeps the servers in order, which is the order of their locks.
func several(r *rand.Rand, servers []*server) []*server {
	first := r.IntN(len(servers) - 1)
	return servers[first : first+2+r.IntN(len(servers)-first-1)]
}

func pause(r *rand.Rand, limit time.Duration) { time.Sleep(time.Duration(r.Int64N(int64(limit)))) }

// outage is sometimes too short for the heartbeat to notice.
func outage(r *rand.Rand) { pause(r, 2*heartbeatTimeout) }

func crash(r *rand.Rand, victims []*server) {
	kill(victims...)
	pause(r, heartbeatTimeout)
	start(victims...)
}

func crashTwice(r *rand.Rand, victims []*server) {
	crash(r, victims)
	pause(r, 100*time.Millisecond)
	kill(victims...)
	start(victims...)
}

func freeze(r *rand.Rand, victims []*server) {
	victims[0].signal(syscall.SIGSTOP)
	outage(r)
	victims[0].signal(syscall.SIGCONT)
}

func resetSegment(_ *rand.Rand, victims []*server) { victims[0].proxy.reset() }

func resetConnection(r *rand.Rand, victims []*server) {
	if c := pick(r, victims[0].proxy); c != nil {
		c.reset()
	}
}

func silenceSegment(r *rand.Rand, victims []*server) {
	p := victims[0].proxy
	silence(r, p.reset, &p.silence)
}

func silenceConnection(r *rand.Rand, victims []*server) {
	if c := pick(r, victims[0].proxy); c != nil {
		gates := [][]*sync.RWMutex{{&c.toQD}, {&c.toSegment}, {&c.toQD, &c.toSegment}}
		silence(r, c.reset, gates[r.IntN(len(gates))]...)
	}
}

// silence ends half of the time with a reset, and otherwise with a late delivery.
func silence(r *rand.Rand, reset func(), gates ...*sync.RWMutex) {
	for _, gate := range gates {
		gate.Lock()
		defer gate.Unlock()
	}
	outage(r)
	if r.IntN(2) == 0 {
		reset()
	}
}

// pick returns nil if the segment stays without a connection, as it does while the QD is down.
func pick(r *rand.Rand, p *proxy) *pipe {
	for start := time.Now(); time.Since(start) < 2*heartbeatTimeout; time.Sleep(time.Millisecond) {
		if open := p.open(); len(open) > 0 {
			return open[r.IntN(len(open))]
		}
	}
	return nil
}
