package exec

// The QD has made all rows of a fragment's feeds before it dispatches it, and a
// segment has taken all of its share before it runs. So a feed never waits for a
// Motion, nor a Motion for a feed. A chunk of that input is any number of batches,
// each after the number of its feed.

import (
	"encoding/binary"
	"fmt"
	"slices"

	"drupe/pkg/spill"
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// feeder makes the rows of a fragment's feeds on the QD. It implements Shares.
type feeder struct {
	*run
	feeds   []*feed
	account spill.Account
	encoder vector.Encoder
	rows    []byte
	chunk   []byte
}

// feed has a share for each segment, or one for all of them.
type feed struct {
	source operator
	router router
	shares []share
	reader spill.Reader
}

type share struct {
	rows  *spill.Spool
	bytes int
}

// newFeeder returns nil if the fragment has no feed.
func newFeeder(r *run, fragment *plan.Fragment) *feeder {
	if len(fragment.Feeds()) == 0 {
		return nil
	}
	f := &feeder{run: r}
	for _, n := range fragment.Feeds() {
		shares := make([]share, n.Segments)
		if n.Spread == plan.ToAll {
			shares = shares[:1]
		}
		for i := range shares {
			shares[i].rows = spill.NewSpool(n.Columns)
		}
		f.feeds = append(f.feeds, &feed{source: r.compile(n.Source), router: newRouter(n.Routing), shares: shares})
	}
	return f
}

// job runs the sources, and keeps their rows for some segments until close.
func (f *feeder) job(fragment *plan.Fragment, segments []store.ContentID) (Job, error) {
	if f == nil {
		return Job{Fragment: fragment}, nil
	}
	f.account.Open(f.Memory)
	for _, feed := range f.feeds {
		if err := f.fill(feed, segments); err != nil {
			return Job{}, err
		}
	}
	return Job{Fragment: fragment, Shares: f}, nil
}

func (f *feeder) fill(feed *feed, segments []store.ContentID) error {
	for i := range feed.shares {
		feed.shares[i].rows.Open(&f.account)
		feed.shares[i].bytes = 0
	}
	keep := func(to store.ContentID, b *vector.Batch, sel vector.Selection) error {
		if len(feed.shares) > 1 && !slices.Contains(segments, to) {
			return nil
		}
		s := &feed.shares[to]
		s.bytes += b.CopySize(sel)
		return s.rows.Append(b, sel)
	}
	defer feed.source.close()
	if err := feed.source.start(); err != nil {
		return err
	}
	return drain(feed.source, func(b *vector.Batch) error { return feed.router.route(f.Env, b, keep) })
}

func (f *feed) shareOf(segment store.ContentID) *share { return &f.shares[int(segment)%len(f.shares)] }

func (f *feeder) Bytes(segment store.ContentID) (bytes int) {
	for _, feed := range f.feeds {
		bytes += feed.shareOf(segment).bytes
	}
	return bytes
}

func (f *feeder) Encode(segment store.ContentID, write func([]byte) error) error {
	for number, feed := range f.feeds {
		feed.reader.Open(feed.shareOf(segment).rows)
		err := drain(&feed.reader, func(b *vector.Batch) error {
			f.rows = f.encoder.AppendBatch(f.rows[:0], b)
			f.chunk = vector.AppendBytes(binary.AppendUvarint(f.chunk[:0], uint64(number)), f.rows)
			return write(f.chunk)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *feeder) close() {
	if f == nil {
		return
	}
	for _, feed := range f.feeds {
		for _, s := range feed.shares {
			s.rows.Close()
		}
	}
	f.account.Close()
}

// inbox holds a segment's share of a feed. Any slice may be the one to read it, so
// it has an account of its own.
type inbox struct {
	node    *plan.Feed
	account spill.Account
	rows    *spill.Spool
	decoded *vector.Batch
}

func newInbox(n *plan.Feed) *inbox {
	return &inbox{node: n, rows: spill.NewSpool(n.Columns), decoded: vector.NewBatch(n.Columns)}
}

func (in *inbox) close() {
	in.decoded.Reset()
	in.rows.Close()
	in.account.Close()
}

func (f *Fragment) readFeeds(env *Env) error {
	if len(f.feeds) == 0 {
		return nil
	}
	for _, in := range f.feeds {
		in.account.Open(env.Memory)
		in.rows.Open(&in.account)
	}
	for {
		chunk, err := f.caller.Read()
		if len(chunk) == 0 || err != nil {
			return err
		}
		for d := vector.NewDecoder(chunk); d.Len() > 0; {
			if err := f.keep(d.Uint(), d.Bytes()); err != nil {
				return err
			}
		}
	}
}

func (f *Fragment) keep(feed uint64, rows []byte) error {
	if feed >= uint64(len(f.feeds)) {
		return fmt.Errorf("rows came for feed %d of %d", feed, len(f.feeds))
	}
	in := f.feeds[feed]
	if err := in.decoded.Decode(rows); err != nil {
		return err
	}
	return in.rows.Append(in.decoded, nil)
}

// feedScan gives the rows of an inbox.
type feedScan struct {
	*run
	node   *plan.Feed
	reader spill.Reader
}

func (s *feedScan) start() error {
	feeds := s.fragment.feeds
	s.reader.Open(feeds[slices.IndexFunc(feeds, func(in *inbox) bool { return in.node == s.node })].rows)
	return nil
}

func (s *feedScan) Next() (*vector.Batch, error) { return s.pull(&s.reader) }
func (*feedScan) close()                         {}
