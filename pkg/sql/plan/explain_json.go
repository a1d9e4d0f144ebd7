package plan

import (
	"bytes"
	"encoding/json"
	"slices"

	"drupe/pkg/lists"
)

// JSON returns the report as one document, with PostgreSQL's names where it has them.
func (r *Report) JSON() string {
	top := object{{"Plan", r.object(describePlan(r.Plan.Root, r.Senders, false))}}
	var out bytes.Buffer
	writeJSON(&out, []object{append(top, r.summary()...)}, "\n")
	return out.String()
}

// object keeps its members in order, as a map would not.
type object []property

func (r *Report) object(s *step) object {
	o := append(object{{"Node Type", s.kind}}, s.facts...)
	if s.heading != "" {
		o = append(o, property{"Subplan Name", s.heading})
	}
	if rows, ok := r.estimate(s); ok {
		o = append(o, property{"Plan Rows", rows})
	}
	if places := r.actuals(s); r.Actuals != nil && len(s.nodes) > 0 {
		o = append(slices.Concat(o, r.figures(overall(places))), property{"Segments", lists.Map(places, r.place)})
	}
	if o = append(o, r.details(s)...); len(s.inputs) > 0 {
		o = append(o, property{"Plans", lists.Map(s.inputs, r.object)})
	}
	return o
}

func (r *Report) figures(a Actual) (o object) {
	if r.Timing {
		o = object{{"Actual Startup Time", milliseconds(a.Startup)}, {"Actual Total Time", milliseconds(a.Total)}}
	}
	return append(o, property{"Actual Rows", a.Rows}, property{"Actual Loops", a.Loops})
}

func (r *Report) place(a Actual) object {
	memory := object{{"Peak Memory Usage", kilobytes(a.PeakBytes)}, {"Disk Usage", kilobytes(a.SpilledBytes)}}
	return slices.Concat(object{{"Segment", int(a.Place)}}, r.figures(a), memory)
}

// writeJSON starts each line after the first with newline.
func writeJSON(out *bytes.Buffer, value any, newline string) {
	each := func(brackets string, n int, write func(i int)) {
		out.WriteByte(brackets[0])
		for i := range n {
			if i > 0 {
				out.WriteByte(',')
			}
			out.WriteString(newline + "  ")
			write(i)
		}
		out.WriteString(newline + brackets[1:])
	}
	switch v := value.(type) {
	case []object:
		each("[]", len(v), func(i int) { writeJSON(out, v[i], newline+"  ") })
	case object:
		each("{}", len(v), func(i int) {
			out.WriteString(`"` + v[i].label + `": `)
			writeJSON(out, v[i].value, newline+"  ")
		})
	default:
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(v) // only strings and finite numbers
		out.Truncate(out.Len() - len("\n"))
	}
}
