package stats

// Rows of one page resemble each other, so a value that repeats within a page says
// little of the pages that were not read. What counts is in how many different
// pages each value was seen. That is kept exactly for a random subset of the values:
// those whose hashes are below a limit.

import (
	"maps"
	"math"

	"github.com/cespare/xxhash/v2"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// maxSketchValues bounds the values that one node follows in a column.
const maxSketchValues = 2048

// sketch is what some pages show of one column.
type sketch struct {
	nulls, bytes int
	// least and greatest bound the values, if those are integers of one scale.
	least, greatest int64
	scale           int16
	unbounded       bool

	halvings int // of the share of all hashes that seen takes
	seen     map[uint32]sighting
}

type sighting struct{ pages, lastPage int32 }

func newSketch() sketch {
	return sketch{least: math.MaxInt64, greatest: math.MinInt64, seen: map[uint32]sighting{}}
}

// add takes in values of a page. Pages are numbered from one, and come in turn.
func (s *sketch) add(v *vector.Vector, page int32) {
	least, greatest, previous := int64(math.MaxInt64), int64(math.MinInt64), uint64(0)
	s.bytes += 8 * v.Len()
	for i := range v.Len() {
		var hash uint64
		switch {
		case v.IsNull(i):
			s.nulls++
			continue
		case v.Form == types.Ints:
			hash, least, greatest = mix(uint64(v.Ints[i])), min(least, v.Ints[i]), max(greatest, v.Ints[i])
		case v.Form == types.Floats:
			hash = mix(math.Float64bits(v.Floats[i]))
		default:
			s.bytes += len(v.Bytes(i))
			if x := v.Value(i); len(x.Bytes) > 0 {
				hash = xxhash.Sum64(x.Bytes)
			} else {
				hash = mix(uint64(x.Int))
			}
		}
		if hash != previous && s.takes(uint32(hash)) {
			s.see(uint32(hash), page)
		}
		previous = hash
	}
	s.unbounded = s.unbounded || v.Form != types.Ints
	s.widen(least, greatest, v.Scale)
}

// mix is the finaliser of SplitMix64. It has no seed, so plans are repeatable.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (s *sketch) widen(least, greatest int64, scale int16) {
	if least <= greatest {
		s.unbounded = s.unbounded || s.least <= s.greatest && s.scale != scale
		s.least, s.greatest, s.scale = min(s.least, least), max(s.greatest, greatest), scale
	}
}

func (s *sketch) takes(hash uint32) bool { return hash <= math.MaxUint32>>s.halvings }

func (s *sketch) see(hash uint32, page int32) {
	if was := s.seen[hash]; was.lastPage != page {
		s.seen[hash] = sighting{was.pages + 1, page}
	}
	if len(s.seen) > maxSketchValues {
		s.narrow(s.halvings + 1)
	}
}

func (s *sketch) narrow(halvings int) {
	s.halvings = halvings
	maps.DeleteFunc(s.seen, func(hash uint32, _ sighting) bool { return !s.takes(hash) })
}

// merge takes in the sketch of other pages.
func (s *sketch) merge(o *sketch) {
	s.nulls, s.bytes, s.unbounded = s.nulls+o.nulls, s.bytes+o.bytes, s.unbounded || o.unbounded
	s.widen(o.least, o.greatest, o.scale)
	for hash, there := range o.seen {
		s.seen[hash] = sighting{pages: s.seen[hash].pages + there.pages}
	}
	s.narrow(max(s.halvings, o.halvings))
}

// distinct estimates the values in the whole table, of which a share was read. It
// is Chao's estimator, for drawing without replacement: the more values were seen
// in only one page, and the fewer in two, the more there are unseen.
func (s *sketch) distinct(share float64) float64 {
	var once, twice float64
	for _, at := range s.seen {
		switch at.pages {
		case 1:
			once++
		case 2:
			twice++
		}
	}
	n := float64(len(s.seen))
	if once > 0 && share < 1 {
		n += once * once / (2*twice + once*share/(1-share))
	}
	if n = math.Ldexp(n, s.halvings); !s.unbounded {
		n = min(n, float64(uint64(s.greatest-s.least))+1)
	}
	return n
}
