package cluster

import (
	"errors"
	"math/rand/v2"
	"net"
	"strconv"
)

// Ranges lie below Linux's ephemeral ports, so no outgoing connection takes the port of a dead node.
const (
	firstPort  = 20000
	rangeSize  = 100
	rangeCount = 120
)

// Ports is a range of 100 loopback ports that no other caller of ReservePorts, in any process, holds.
type Ports struct {
	First int
	claim net.Listener // on the last port, which no node uses
}

// ReservePorts finds a free range and holds it until Release.
func ReservePorts() (*Ports, error) {
	for _, i := range rand.Perm(rangeCount) {
		first := firstPort + i*rangeSize
		claim, err := listen(first + rangeSize - 1)
		if err != nil {
			continue
		}
		p := &Ports{First: first, claim: claim}
		if p.free() {
			return p, nil
		}
		p.Release()
	}
	return nil, errors.New("no range of loopback ports is free")
}

// Release gives the range back.
func (p *Ports) Release() { _ = p.claim.Close() }

func (p *Ports) free() bool {
	for port := p.First; port < p.First+rangeSize-1; port++ {
		l, err := listen(port)
		if err != nil {
			return false
		}
		_ = l.Close()
	}
	return true
}

func listen(port int) (net.Listener, error) {
	return net.Listen("tcp", net.JoinHostPort(Host, strconv.Itoa(port)))
}
