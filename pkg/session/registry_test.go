package session

import (
	"slices"
	"testing"

	"drupe/pkg/pgerror"
	"drupe/pkg/store"
)

func TestIDsWrapWithinTheNodesRange(t *testing.T) {
	for content, base := range map[store.ContentID]int32{store.Coordinator: 0, 2: 3 << 24} {
		r := NewRegistry(content, 3)
		var offsets []int32
		open := func() error {
			_, err := r.Open(func(id int32) (*Session, error) {
				offsets = append(offsets, id-base)
				return &Session{id: id}, nil
			})
			return err
		}
		_ = open()
		r.last = SweeperID - 2
		_, _ = open(), open()
		if err := open(); !pgerror.Is(err, pgerror.TooManyConnections) || !slices.Equal(offsets, []int32{1, SweeperID - 1, 2}) {
			t.Errorf("%s: offsets %v, and then %v", content, offsets, err)
		}
	}
}
