package hashed

import (
	"math"
	"math/bits"

	"drupe/pkg/vector"
)

// A sieve has a bit for each value in its range if that takes no more bits than
// this for each key. Otherwise the keys are hashed onto fewer.
const (
	exactBitsPerKey  = 128
	hashedBitsPerKey = 16
	// A few keys may have a wider range than that, up to a size that stays in the cache.
	cachedBits       = 1 << 23
	cachedBitsPerKey = 1 << 13
)

// Sieve is a set of integers that may also seem to hold some others.
type Sieve struct {
	// Min is above Max if the set is empty.
	Min, Max int64

	exact bool // bit i stands for Min+i
	shift int  // of a hash, to make it the number of a bit
	words []uint64
}

// fill sets s to the values of v that are not NULL.
func (s *Sieve) fill(v *vector.Vector) {
	s.Min, s.Max = math.MaxInt64, math.MinInt64
	for i, key := range v.Ints {
		if !v.IsNull(i) {
			s.Min, s.Max = min(s.Min, key), max(s.Max, key)
		}
	}
	keys, last := len(v.Ints), uint64(s.Max-s.Min)
	if s.exact = last < uint64(max(exactBitsPerKey*keys, min(cachedBits, cachedBitsPerKey*keys))); !s.exact {
		s.shift = bits.LeadingZeros64(uint64(hashedBitsPerKey*keys + 63))
		last = math.MaxUint64 >> s.shift
	}
	s.words = zeroed(s.words, int(last/64+2)) // a word of zeros follows the last
	for i, key := range v.Ints {
		if !v.IsNull(i) {
			at := s.place(key)
			s.words[at/64] |= 1 << (at % 64)
		}
	}
}

func (s *Sieve) place(key int64) uint64 {
	if s.exact {
		return uint64(key - s.Min)
	}
	return uint64(key) * 0x9e3779b97f4a7c15 >> (s.shift & 63)
}

// Select returns the rows of v that s may hold, in the array of into if it has room.
func (s *Sieve) Select(v *vector.Vector, into vector.Selection) vector.Selection {
	into = vector.Sized(into, len(v.Ints))
	words, n := s.words, 0
	for i, key := range v.Ints {
		at := s.place(key)
		into[n] = int32(i)
		n += int(words[min(at/64, uint64(len(words)-1))] >> (at % 64) & 1)
	}
	return into[:n]
}
