package plan

import (
	"fmt"

	"drupe/pkg/lists"
	"drupe/pkg/table"
)

// onQD stands for the number of segments of a slice that runs on none.
const onQD = 0

// motion returns a step that moves the rows of a slice, which it numbers.
func (e *explainer) motion(kind string, senders, receivers int, slice Node) *step {
	e.slices++
	number := e.slices
	s := e.describe(slice).above(kind + " Motion")
	s.suffix = fmt.Sprintf(" %d:%d  (slice%d; segments: %[1]d)", senders, receivers, number)
	if senders == onQD {
		s.suffix = fmt.Sprintf(" 1:%d  (slice%d)", receivers, number)
	}
	s.facts = []property{{"Senders", max(1, senders)}, {"Receivers", receivers}, {"Slice", number}}
	return s
}

func (e *explainer) describeMotion(node Node) *step {
	switch n := node.(type) {
	case *Motion:
		return e.describeRouting(n.Routing, n.Segments, n.Input)
	case *Feed:
		return e.describeRouting(n.Routing, onQD, n.Source)
	default:
		gather := node.(*Gather)
		return e.gather("Gather", &gather.Dispatch).ordered("Merge Key", gather.Merge)
	}
}

func (e *explainer) gather(kind string, n *Dispatch) *step {
	s := e.motion(kind, e.senders(n), 1, n.Fragment.Root)
	if n.Pin != nil && n.Pin.Entries != nil {
		s.inputs = append([]*step{e.aside("Segments from a global index", n.Pin.Entries)}, s.inputs...)
	}
	return s
}

// aside describes steps that the statement does not speak of, and whose relations
// leave the names of its own alone.
func (e *explainer) aside(heading string, n Node) *step {
	inner := *e
	inner.qualify, inner.aliases = false, map[string]int{}
	s := inner.describe(n)
	s.heading, e.slices = heading, inner.slices
	return s
}

// describeSequels adds them to the step of their write.
func (e *explainer) describeSequels(n *Sequels, write *step) *step {
	e.work[n.Work] = newStep("written", write.names)
	for _, sequel := range n.Steps {
		write.inputs = append(write.inputs, e.aside(sequel.Title, sequel.Node))
	}
	return write
}

func (e *explainer) describeRouting(r Routing, senders int, slice Node) *step {
	kind := [...]string{ByHash: "Redistribute", ToAll: "Broadcast", ToAny: "Redistribute", BySegmentID: "Explicit Redistribute"}[r.Spread]
	s := e.motion(kind, senders, r.Segments, slice)
	if r.Spread == ByHash {
		s.list("Hash Key", lists.Map(r.Keys, row(s.names).format))
	}
	return s
}

// describeWrite is stepFor for the nodes that change or lock rows.
func (e *explainer) describeWrite(node Node) *step {
	switch n := node.(type) {
	case *Insert:
		return n.step("Insert", e.describe(n.Input))
	case *Upsert:
		return describeUpsert(n, n.step("Insert", e.describe(n.Input)))
	case *Modify:
		if n.Change != nil {
			return n.step("Update", e.describe(n.Input))
		}
		return n.step("Delete", e.describe(n.Input))
	case *Lock:
		return newStep("LockRows", lists.Map(n.Returns, n.columnName), e.describe(n.Input))
	case *Write:
		if n.Together {
			return e.gather("Gather", &n.Dispatch)
		}
		return e.gather("Serial Gather", &n.Dispatch)
	case *Scatter:
		if n.Addressed {
			return n.step("Update", e.motion("Explicit Redistribute", onQD, n.Segments, n.Input).into(n.Fragment))
		}
		verb := "Insert"
		if _, deletes := n.Fragment.Root.(*Withdraw); deletes {
			verb = "Delete"
		}
		return n.step(verb, e.describeSpread("", &n.Writes, n.Segments).into(n.Fragment))
	case *Relay:
		s := n.step("Insert", e.describeSpread("Serial ", &n.Writes, n.Segments).into(n.Fragment))
		if upsert, ok := n.Fragment.Root.(*Upsert); ok {
			return describeUpsert(upsert, s)
		}
		return s
	case *Arbitrate:
		s := describeUpsert(n.Upsert, n.step("Insert", e.describeSpread("Serial ", &n.Writes, n.Segments)))
		s.list("Motions to Global Arbiters", lists.Map(n.Keys, func(k GlobalArbiter) string { return quoted(k.Entries.Name) }))
		return e.describeSequels(&n.Sequels, s)
	case *Owe:
		return e.describeOwe(n)
	case *Followed:
		s := e.describeSequels(&n.Sequels, e.describe(n.Input))
		s.output, s.names = s.output[:n.Width], s.names[:n.Width]
		return s
	default: // it passes its rows on
		return e.describe(n.Inputs()[0])
	}
}

// into makes a motion stand for the Receive node of a fragment.
func (s *step) into(f *Fragment) *step {
	Walk(f.Root, func(n Node) {
		if _, ok := n.(*Receive); ok {
			s.of(n)
		}
	})
	return s
}

func (n *Writes) columnName(position int) string {
	switch {
	case position >= n.FirstOld():
		return "old." + n.columnName(n.Olds[position-n.FirstOld()])
	case position >= n.FirstExtra():
		return fmt.Sprint("column", position-n.FirstExtra()+1)
	default:
		return quoted(columnAt(n.Table, position).Name)
	}
}

func (n *Writes) step(verb string, input *step) *step {
	return newStep(verb, lists.Map(n.Returns, n.columnName), input).on(n.Table.Name)
}

func (e *explainer) describeSpread(manner string, n *Writes, segments int) *step {
	kind := "Redistribute"
	if n.Table.Policy.Distribution == table.Replicated {
		kind = "Broadcast"
	} else if listedRows(n.Input) == 1 {
		segments = 1
	}
	return e.motion(manner+kind, onQD, segments, n.Input).list("Hash Key", lists.Map(n.Table.Policy.Key, n.columnName))
}

func describeUpsert(n *Upsert, s *step) *step {
	resolution := "NOTHING"
	if n.Change != nil {
		resolution = "UPDATE"
	}
	s.detail("Conflict Resolution", resolution)
	s.list("Conflict Arbiter Indexes", lists.Map(n.Arbiters, func(i int) string { return quoted(n.Table.Indexes[i].Name) }))
	if n.Where == nil {
		return s
	}
	var pair row
	for i := range len(n.Table.Columns) + 1 {
		pair = append(pair, quoted(n.Table.Name)+"."+n.columnName(i))
	}
	for i := range n.Table.Columns {
		pair = append(pair, "excluded."+n.columnName(i))
	}
	return s.detail("Conflict Filter", pair.format(n.Where))
}
