package table

import (
	"math/bits"
	"math/rand/v2"

	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// SegmentOf returns the segment that holds the rows with a distribution key.
func SegmentOf(kinds []types.Kind, key []types.Value, segments int) store.ContentID {
	var h uint32
	for i, v := range key {
		h = mix(h, kinds[i], v)
	}
	return jump(h, segments)
}

// mix adds one key column to a row's hash, as Cloudberry does.
func mix(h uint32, kind types.Kind, v types.Value) uint32 {
	h = bits.RotateLeft32(h, 1)
	if v.Null {
		return h
	}
	return h ^ types.Hash(kind, v)
}

// jump is Lamping and Veach's jump consistent hash.
func jump(hash uint32, segments int) store.ContentID {
	key, bucket := uint64(hash), int64(0)
	for next := int64(0); next < int64(segments); key, next = leap(key, bucket) {
		bucket = next
	}
	return store.ContentID(bucket)
}

// leap is one step of jump.
func leap(key uint64, bucket int64) (nextKey uint64, nextBucket int64) {
	key = key*2862933555777941757 + 1
	return key, int64(float64(bucket+1) * (float64(1<<31) / float64(int64(key>>33+1))))
}

// Router splits batches of a table's rows by segment.
type Router struct {
	policy   Policy
	hashes   []uint32
	leaps    []leaping
	segments []int64 // of each row
	routes   []vector.Selection
	turn     int // the segment for the next row of a randomly distributed table
}

// NewRouter returns a router for a cluster of that many segments.
func NewRouter(d *Descriptor, segments int) *Router { return d.Policy.Router(segments) }

// Router returns a router that places rows by the policy.
func (p Policy) Router(segments int) *Router {
	r := &Router{policy: p, routes: make([]vector.Selection, segments), turn: rand.IntN(segments)}
	for i := range r.routes {
		r.routes[i] = vector.Selection{}
	}
	return r
}

// Route returns the rows for each segment, good until the next call.
func (r *Router) Route(rows *vector.Batch) []vector.Selection {
	r.clear()
	switch r.policy.Distribution {
	case Hashed:
		return r.RouteTo(r.jump(r.hash(rows)))
	case Random:
		for row := range rows.Rows {
			r.add(r.turn, row)
			r.turn = (r.turn + 1) % len(r.routes)
		}
	case Replicated:
		for segment := range r.routes {
			for row := range rows.Rows {
				r.add(segment, row)
			}
		}
	}
	return r.routes
}

// Segments returns a segment for each row of a table that is not replicated.
func (r *Router) Segments(rows *vector.Batch) []int64 {
	segments := make([]int64, rows.Rows)
	for segment, sel := range r.Route(rows) {
		for _, row := range sel {
			segments[row] = int64(segment)
		}
	}
	return segments
}

// RouteTo is Route for rows whose segments are known.
func (r *Router) RouteTo(segments []int64) []vector.Selection {
	r.clear()
	for row, segment := range segments {
		r.add(int(segment), row)
	}
	return r.routes
}

func (r *Router) clear() {
	for i := range r.routes {
		r.routes[i] = r.routes[i][:0]
	}
}

func (r *Router) add(segment, row int) { r.routes[segment] = append(r.routes[segment], int32(row)) }

func (r *Router) hash(rows *vector.Batch) []uint32 {
	r.hashes = vector.Sized(r.hashes, rows.Rows)
	clear(r.hashes)
	for _, column := range r.policy.Key {
		mixColumn(r.hashes, rows.Columns[column])
	}
	return r.hashes
}

// mixColumn is mix for each value, with loops of their own for the usual keys.
func mixColumn(hashes []uint32, v *vector.Vector) {
	switch plain := len(v.Nulls) == 0; {
	case plain && (v.Kind == types.Int2 || v.Kind == types.Int4 || v.Kind == types.Int8):
		for row, n := range v.Ints[:len(hashes)] {
			hashes[row] = bits.RotateLeft32(hashes[row], 1) ^ types.HashInt(n)
		}
	case plain && (v.Kind == types.Text || v.Kind == types.Varchar):
		for row, h := range hashes {
			hashes[row] = bits.RotateLeft32(h, 1) ^ types.HashText(v.Bytes(row))
		}
	default:
		for row, h := range hashes {
			hashes[row] = mix(h, v.Kind, v.Value(row))
		}
	}
}

// leaping is a row whose jump is not over.
type leaping struct {
	key uint64
	row int
}

// jump takes all rows one leap at a time. Whether a row leaps again cannot be
// predicted, and this way no branch depends on it.
func (r *Router) jump(hashes []uint32) []int64 {
	r.leaps, r.segments = vector.Sized(r.leaps, len(hashes)), vector.Sized(r.segments, len(hashes))
	leaps, segments, last := r.leaps, r.segments, int64(len(r.routes)-1)
	for row, h := range hashes {
		leaps[row], segments[row] = leaping{uint64(h), row}, 0
	}
	for len(leaps) > 0 {
		left := 0
		for _, l := range leaps {
			bucket := segments[l.row]
			key, next := leap(l.key, bucket)
			beyond := (last - next) >> 63 // all ones or none
			segments[l.row] = bucket&beyond | next&^beyond
			leaps[left] = leaping{key, l.row}
			left += int(uint64(next-last) >> 63)
		}
		leaps = leaps[:left]
	}
	return segments
}
