package exec

import (
	"drupe/pkg/spill"
	"drupe/pkg/sql/exec/hashed"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// memoryUser is an operator that can say what it has held, over all of its starts.
type memoryUser interface{ memoryUsage() spill.Usage }

// holder is the common part of the operators that hold rows.
type holder struct{ account spill.Account }

func (h *holder) memoryUsage() spill.Usage { return h.account.Usage() }

// An operator that spills divides its room among some files, each of which has a
// chunk in memory. Bigger chunks than the most gain nothing.
const (
	minFiles, maxFiles = 4, 32
	goodChunkBytes     = 16 << 10
	maxChunkBytes      = 128 << 10
)

// divide returns how many files an operator should have in use at once, and their
// chunks' size, given the bytes that it held when it had to spill.
func divide(a *spill.Account, heldBytes int) (files, chunkBytes int) {
	room := min(heldBytes, a.WorkBytes()) / 2 // a chunk is held encoded too
	files = min(maxFiles, max(minFiles, room/goodChunkBytes))
	return files, min(maxChunkBytes, room/files)
}

// newFile returns an open spool that keeps only its last chunk in memory.
func newFile(a *spill.Account, columns []types.Type, chunkBytes int) *spill.Spool {
	s := spill.NewSpool(columns)
	s.OpenOnDisk(a, chunkBytes)
	return s
}

// partitions deals rows out to files, so that those with equal keys stay together.
type partitions struct {
	parts       []*spill.Spool
	depth       int // how often the rows have been partitioned before
	partitioner hashed.Partitioner
}

func newPartitions(a *spill.Account, columns []types.Type, heldBytes, depth int) *partitions {
	files, chunkBytes := divide(a, heldBytes)
	p := &partitions{depth: depth}
	for range files {
		p.parts = append(p.parts, newFile(a, columns, chunkBytes))
	}
	return p
}

// add takes the selected rows of b, whose keys are given apart.
func (p *partitions) add(b, keys *vector.Batch, sel vector.Selection) error {
	for i, rows := range p.partitioner.Split(keys, sel, len(p.parts), p.depth) {
		if len(rows) == 0 {
			continue
		}
		if err := p.parts[i].Append(b, rows); err != nil {
			return err
		}
	}
	return nil
}

// flush ends the adding.
func (p *partitions) flush() error {
	for _, part := range p.parts {
		if err := part.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// replay gives the rows of a spool.
type replay struct {
	*run
	reader spill.Reader
}

func (r *run) replay(s *spill.Spool) *replay {
	p := &replay{run: r}
	p.reader.Open(s)
	return p
}

func (p *replay) Next() (*vector.Batch, error) { return p.pull(&p.reader) }

// pop removes the last of a list.
func pop[T any](list *[]T) T {
	var none T
	last := len(*list) - 1
	item := (*list)[last]
	(*list)[last], *list = none, (*list)[:last]
	return item
}
