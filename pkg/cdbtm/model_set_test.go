package cdbtm

import "hash/maphash"

// worldSet remembers a world in eight bytes: 61 bits of hash, and how many
// failures it has left. Among five million worlds, the odds that two collide
// are five in a million. A map would take twice the memory and twice the time.
type worldSet struct {
	seed  maphash.Seed
	slots []uint64 // open addressing; zero is free
	used  int
}

const failuresMask = 7

func newWorldSet() *worldSet {
	return &worldSet{seed: maphash.MakeSeed(), slots: make([]uint64, 1<<10)}
}

// add reports whether w is new. It is not if it has been reached with as many
// failures left, since all that can follow it is then known.
func (s *worldSet) add(w world) bool {
	left := uint64(w.failures)
	w.failures = 0
	entry := maphash.Comparable(s.seed, w)&^failuresMask | left
	slot := s.find(entry)
	if *slot >= entry {
		return false
	}
	if *slot == 0 {
		s.used++
	}
	if *slot = entry; s.used > len(s.slots)/4*3 {
		old := s.slots
		s.slots = make([]uint64, 2*len(old))
		for _, e := range old {
			if e != 0 {
				*s.find(e) = e
			}
		}
	}
	return true
}

func (s *worldSet) find(entry uint64) *uint64 {
	for i := entry / (failuresMask + 1); ; i++ {
		if slot := &s.slots[i&uint64(len(s.slots)-1)]; *slot == 0 || *slot^entry <= failuresMask {
			return slot
		}
	}
}
