package plan

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"drupe/pkg/store"
)

// Report is what EXPLAIN says of a plan.
type Report struct {
	Plan                            *Plan
	Verbose, Costs, Timing, Summary bool
	// Senders returns how many segments a fragment runs on, which the parameters
	// may decide.
	Senders func(*Dispatch) int
	// Actuals is nil unless the plan has run. It has a node's in the order of their places.
	Actuals             map[Node][]Actual
	Planning, Execution time.Duration
}

// Actual is what a node did in one place, over all the times that it was started.
type Actual struct {
	Place       store.ContentID
	Loops, Rows int64
	// These include the time of its inputs. Startup lasts until the first row.
	Startup, Total          time.Duration
	PeakBytes, SpilledBytes int64
}

// Add counts b as more of the same.
func (a *Actual) Add(b Actual) {
	a.Loops, a.Rows, a.Startup, a.Total = a.Loops+b.Loops, a.Rows+b.Rows, a.Startup+b.Startup, a.Total+b.Total
	a.PeakBytes, a.SpilledBytes = max(a.PeakBytes, b.PeakBytes), a.SpilledBytes+b.SpilledBytes
}

// estimate returns the rows that the planner expects of a step, if it has said.
func (r *Report) estimate(s *step) (rows int64, ok bool) {
	for _, n := range slices.Backward(s.nodes) {
		if rows, ok := r.Plan.Rows[n]; ok && r.Costs {
			return int64(min(math.Ceil(rows), 1<<62)), true
		}
	}
	return 0, false
}

// actuals returns what the top node of a step did, with the memory of all its nodes.
func (r *Report) actuals(s *step) []Actual {
	if len(s.nodes) == 0 {
		return nil
	}
	places := slices.Clone(r.Actuals[s.nodes[len(s.nodes)-1]])
	for _, n := range s.nodes[:len(s.nodes)-1] {
		for _, a := range r.Actuals[n] {
			if i := slices.IndexFunc(places, func(p Actual) bool { return p.Place == a.Place }); i >= 0 {
				places[i].PeakBytes += a.PeakBytes
				places[i].SpilledBytes += a.SpilledBytes
			}
		}
	}
	return places
}

// overall has the rows of all places, and the loops and times of the one with the most.
func overall(places []Actual) (all Actual) {
	for _, a := range places {
		all.Rows, all.Loops = all.Rows+a.Rows, max(all.Loops, a.Loops)
		all.Startup, all.Total = max(all.Startup, a.Startup), max(all.Total, a.Total)
	}
	return all
}

func (r *Report) details(s *step) []property {
	if r.Verbose && len(s.output) > 0 {
		return append([]property{{"Output", s.output}}, s.details...)
	}
	return s.details
}

func (r *Report) summary() (times []property) {
	if r.Summary {
		times = append(times, property{"Planning Time", milliseconds(r.Planning)})
	}
	if r.Summary && r.Actuals != nil {
		times = append(times, property{"Execution Time", milliseconds(r.Execution)})
	}
	return times
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func kilobytes(bytes int64) int64 { return (bytes + 1023) >> 10 }

// Text returns the lines of the report.
func (r *Report) Text() []string {
	lines := r.appendText(nil, describePlan(r.Plan.Root, r.Senders, false), "")
	for _, p := range r.summary() {
		lines = append(lines, fmt.Sprintf("%s: %.3f ms", p.label, p.value))
	}
	return lines
}

func (r *Report) appendText(lines []string, s *step, indent string) []string {
	if s.heading != "" {
		lines, indent = append(lines, indent+s.heading), indent+"  "
	}
	if title := r.title(s); indent == "" {
		lines, indent = append(lines, title), "  "
	} else {
		lines, indent = append(lines, indent+"->  "+title), indent+"      "
	}
	for _, p := range slices.Concat(r.details(s), r.byPlace(r.actuals(s))) {
		if items, ok := p.value.([]string); ok {
			p.value = strings.Join(items, ", ")
		}
		lines = append(lines, fmt.Sprint(indent, p.label, ": ", p.value))
	}
	for _, input := range s.inputs {
		lines = r.appendText(lines, input, indent)
	}
	return lines
}

func (r *Report) title(s *step) string {
	var figures string
	if rows, ok := r.estimate(s); ok {
		figures = fmt.Sprintf(" (rows=%d)", rows)
	}
	switch all := overall(r.actuals(s)); {
	case r.Actuals == nil || len(s.nodes) == 0:
	case all.Loops == 0:
		figures += " (never executed)"
	case r.Timing:
		figures += fmt.Sprintf(" (actual time=%.3f..%.3f rows=%d loops=%d)", milliseconds(all.Startup), milliseconds(all.Total), all.Rows, all.Loops)
	default:
		figures += fmt.Sprintf(" (actual rows=%d loops=%d)", all.Rows, all.Loops)
	}
	if figures != "" {
		figures = " " + figures
	}
	return s.kind + s.suffix + figures
}

// byPlace gives a line for each segment, or for what the title does not say of the QD.
func (r *Report) byPlace(places []Actual) (lines []property) {
	if overall(places).Loops == 0 {
		return nil
	}
	for _, a := range places {
		var figures []string
		if a.Place != store.Coordinator {
			figures = append(figures, fmt.Sprintf("rows=%d loops=%d", a.Rows, a.Loops))
		}
		if a.Place != store.Coordinator && r.Timing {
			figures = append(figures, fmt.Sprintf("time=%.3f", milliseconds(a.Total)))
		}
		if a.PeakBytes > 0 {
			figures = append(figures, fmt.Sprintf("memory=%dkB", kilobytes(a.PeakBytes)))
		}
		if a.SpilledBytes > 0 {
			figures = append(figures, fmt.Sprintf("spilled=%dkB", kilobytes(a.SpilledBytes)))
		}
		if figures != nil {
			lines = append(lines, property{a.Place.String(), strings.Join(figures, " ")})
		}
	}
	return lines
}
