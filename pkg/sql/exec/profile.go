package exec

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"
	"time"

	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// Profile collects what each node of a plan does, for EXPLAIN ANALYZE. A program
// that has one is compiled anew with a meter on each operator, so that no other
// run pays for it. It is safe for concurrent use.
type Profile struct {
	mu      sync.Mutex
	meters  []*meter
	actuals map[plan.Node][]plan.Actual
}

// NewProfile returns an empty profile.
func NewProfile() *Profile { return &Profile{actuals: map[plan.Node][]plan.Actual{}} }

// Actuals returns the figures, once the program is closed.
func (p *Profile) Actuals() map[plan.Node][]plan.Actual {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, m := range p.meters {
		if h, ok := as[memoryUser](m); ok {
			usage := h.memoryUsage()
			m.PeakBytes, m.SpilledBytes = usage.PeakBytes, usage.SpilledBytes
		}
		p.add(m.node, m.Actual)
	}
	p.meters = nil
	return p.actuals
}

// add needs the mutex.
func (p *Profile) add(n plan.Node, a plan.Actual) {
	places := p.actuals[n]
	i, found := slices.BinarySearchFunc(places, a, func(a, b plan.Actual) int { return cmp.Compare(a.Place, b.Place) })
	if found {
		places[i].Add(a)
	} else {
		p.actuals[n] = slices.Insert(places, i, a)
	}
}

func figuresOf(a *plan.Actual) [6]*int64 {
	return [...]*int64{&a.Loops, &a.Rows, (*int64)(&a.Startup), (*int64)(&a.Total), &a.PeakBytes, &a.SpilledBytes}
}

// Report encodes what a fragment that has ended did on a segment.
func (p *Profile) Report(f *Fragment) (report []byte) {
	actuals := p.Actuals()
	plan.Walk(f.root.plan, func(n plan.Node) {
		var a plan.Actual
		if places := actuals[n]; len(places) > 0 {
			a = places[0]
		}
		for _, figure := range figuresOf(&a) {
			report = binary.AppendVarint(report, *figure)
		}
	})
	return report
}

// Include takes in a segment's Report on the QD.
func (p *Profile) Include(f *plan.Fragment, segment store.ContentID, report []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	d := vector.NewDecoder(report)
	plan.Walk(f.Root, func(n plan.Node) {
		a := plan.Actual{Place: segment}
		for _, figure := range figuresOf(&a) {
			*figure = d.Int()
		}
		p.add(n, a)
	})
}

// meter measures an operator.
type meter struct {
	operator
	node plan.Node
	plan.Actual
	starting bool // it has not given a row since it was started
}

// metered returns an operator itself, unless the run has a profile.
func (r *run) metered(n plan.Node, o operator) operator {
	if r.Env == nil || r.Profile == nil {
		return o
	}
	m := &meter{operator: o, node: n, Actual: plan.Actual{Place: r.Content}}
	r.Profile.mu.Lock()
	defer r.Profile.mu.Unlock()
	r.Profile.meters = append(r.Profile.meters, m)
	return m
}

func (m *meter) unwrap() operator { return m.operator }

func (m *meter) start() error {
	m.Loops++
	m.starting = true
	defer m.spend(time.Now())
	return m.operator.start()
}

func (m *meter) Next() (*vector.Batch, error) {
	began := time.Now()
	b, err := m.operator.Next()
	m.spend(began)
	if m.starting = false; b != nil {
		m.Rows += int64(b.Rows)
	}
	return b, err
}

func (m *meter) spend(since time.Time) {
	spent := time.Since(since)
	if m.Total += spent; m.starting {
		m.Startup += spent
	}
}
