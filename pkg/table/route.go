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
	for next := int64(0); next < int64(segments); {
		bucket = next
		key = key*2862933555777941757 + 1
		next = int64(float64(bucket+1) * (float64(1<<31) / float64(key>>33+1)))
	}
	return store.ContentID(bucket)
}

// Router splits batches of a table's rows by segment.
type Router struct {
	policy Policy
	hashes []uint32
	routes []vector.Selection
	turn   int // the segment for the next row of a randomly distributed table
}

// NewRouter returns a router for a cluster of that many segments.
func NewRouter(d *Descriptor, segments int) *Router {
	r := &Router{policy: d.Policy, routes: make([]vector.Selection, segments), turn: rand.IntN(segments)}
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
		for row, h := range r.hash(rows) {
			r.add(int(jump(h, len(r.routes))), row)
		}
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
		v := rows.Columns[column]
		for row, h := range r.hashes {
			r.hashes[row] = mix(h, v.Kind, v.Value(row))
		}
	}
	return r.hashes
}
