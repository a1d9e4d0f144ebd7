package plan

import (
	"fmt"
	"math"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/fxamacker/cbor/v2"

	"drupe/pkg/types"
)

// FragmentID is unique among the fragments that one process has planned.
type FragmentID uint64

// Fragment is the part of a plan that a segment runs.
type Fragment struct {
	ID   FragmentID
	Root Node

	once    sync.Once
	encoded []byte

	surveyed  sync.Once
	feeds     []*Feed
	hasMotion bool
}

var lastFragmentID atomic.Uint64

// NewFragment gives the steps under a root a name of their own.
func NewFragment(root Node) *Fragment {
	return &Fragment{ID: FragmentID(lastFragmentID.Add(1)), Root: root}
}

// Types returns the columns of the fragment's output.
func (f *Fragment) Types() []types.Type { return f.Root.Types() }

// InputTypes returns the columns of the fragment's Receive node, or nil if it
// has none.
func (f *Fragment) InputTypes() (columns []types.Type) {
	Walk(f.Root, func(n Node) {
		if r, ok := n.(*Receive); ok {
			columns = r.Columns
		}
	})
	return columns
}

// Feeds returns the fragment's feeds, in an order that encoding keeps.
func (f *Fragment) Feeds() []*Feed {
	f.surveyed.Do(f.survey)
	return f.feeds
}

// HasMotion reports whether the segments that run the fragment send each other rows.
func (f *Fragment) HasMotion() bool {
	f.surveyed.Do(f.survey)
	return f.hasMotion
}

func (f *Fragment) survey() {
	Walk(f.Root, func(n Node) {
		switch n := n.(type) {
		case *Feed:
			f.feeds = append(f.feeds, n)
		case *Motion:
			f.hasMotion = true
		}
	})
}

// TakesParams reports whether the fragment may refer to a parameter. One that
// only inserts rows is sent them ready made.
func (f *Fragment) TakesParams() bool {
	if insert, ok := f.Root.(*Insert); ok {
		_, sent := insert.Input.(*Receive)
		return !sent
	}
	return true
}

// Encode returns the fragment as bytes, which the caller must not change.
// It is safe for concurrent use.
func (f *Fragment) Encode() []byte {
	f.once.Do(func() { f.encoded = must(encoder.Marshal(f)) })
	return f.encoded
}

// Decode is the inverse of Encode. The result shares nothing with data.
func Decode(data []byte) (*Fragment, error) {
	f := new(Fragment)
	if err := decoder.Unmarshal(data, f); err != nil {
		return nil, fmt.Errorf("decoding a plan fragment: %w", err)
	}
	if f.Root == nil {
		return nil, fmt.Errorf("plan fragment %d is empty", f.ID)
	}
	return f, nil
}

var encoder, decoder = newCodec(
	&Scan{}, &ViewScan{}, &Values{}, &Receive{}, &Filter{}, &Project{},
	&ProjectSet{}, &Aggregate{}, &Window{}, &Sort{}, &Limit{}, &Append{}, &Join{}, &Loop{},
	&Motion{}, &Feed{}, &Check{}, &Insert{}, &Upsert{}, &Modify{}, &Lock{}, &Withdraw{}, &Probe{}, &Share{},
)

// newCodec gives each kind of node a CBOR tag, which names its Go type.
func newCodec(nodes ...Node) (cbor.EncMode, cbor.DecMode) {
	const firstTag = 1 << 16
	tags := cbor.NewTagSet()
	required := cbor.TagOptions{EncTag: cbor.EncTagRequired, DecTag: cbor.DecTagRequired}
	for i, n := range nodes {
		if err := tags.Add(required, reflect.TypeOf(n), firstTag+uint64(i)); err != nil {
			panic(err)
		}
	}
	// The parser has bounded the statement, so no limit here may be tighter.
	unlimited := cbor.DecOptions{
		MaxNestedLevels:  math.MaxUint16,
		MaxArrayElements: math.MaxInt32,
		UTF8:             cbor.UTF8DecodeInvalid,
	}
	return must(cbor.EncOptions{}.EncModeWithTags(tags)), must(unlimited.DecModeWithTags(tags))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
