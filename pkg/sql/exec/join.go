package exec

// A join works in passes. Each holds some build rows and runs some probe rows past
// them. There is only one if the build side fits in memory.
//
// If it does not, both sides are partitioned by their keys, and each pair of parts
// is joined in the same way. Partitioning cannot help if there are no keys, or
// most rows have the same one. Then the build rows are taken a block at a time, and
// all probe rows are run past each block.

import (
	"drupe/pkg/spill"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// join pairs the rows of two inputs.
type join struct {
	*run
	holder
	node         *plan.Join
	probe, build keyedInput
	matcher      matcher
	hints        joinHints

	task    joinTask
	waiting []joinTask
	inPass  bool
}

// joinTask is rows of both sides that have to be joined.
type joinTask struct {
	probe, build *spill.Spool // nil for those of the input
	depth        int          // how often they have been partitioned
	indivisible  bool

	unheld vector.Source // the build rows of later blocks; nil if there are none
}

func newJoin(r *run, n *plan.Join) operator {
	j := &join{run: r, node: n, probe: r.keyed(n.Probe), build: r.keyed(n.Build)}
	probe, guard := j.probe.input, noGuard
	if n.Guard != nil {
		guard = j.probe.compute(r, []*expr.Expr{n.Guard}, noGuard)[0]
	}
	j.probe.keys = j.probe.compute(r, n.ProbeKeys, guard)
	j.build.keys = j.build.compute(r, n.BuildKeys, noGuard)
	j.matcher = newMatcher(j, guard)
	j.hints.connect(n, probe, j.matcher.index)
	return j
}

func (j *join) start() error {
	j.account.Open(j.Memory)
	j.task = joinTask{indivisible: len(j.build.keys) == 0, unheld: j.build.input}
	j.matcher.beginTask()
	return j.build.input.start()
}

func (j *join) Next() (*vector.Batch, error) {
	for {
		if j.inPass {
			if b, err := j.matcher.next(); b != nil || err != nil {
				return b, err
			}
			j.inPass = false
		}
		if j.task.unheld == nil && !j.nextTask() {
			j.close() // the steps above may want the memory
			return nil, nil
		}
		if err := j.beginPass(); err != nil {
			return nil, err
		}
	}
}

func (j *join) nextTask() bool {
	if len(j.waiting) == 0 {
		return false
	}
	if j.task.build != nil {
		j.task.build.Close()
		j.task.probe.Close()
	}
	j.task = pop(&j.waiting)
	j.task.unheld = j.replay(j.task.build)
	j.matcher.beginTask()
	return true
}

// beginPass holds as many build rows as fit. It leaves inPass unset if it has
// partitioned the task, or knows that the pass would give nothing.
func (j *join) beginPass() error {
	m, t := &j.matcher, &j.task
	if err := j.hold(); err != nil {
		return err
	}
	if t.unheld != nil && !t.indivisible {
		return j.partition()
	}
	if err := j.account.Need(m.size()); err != nil {
		return err
	}
	m.index.Build(j.build.keysOf(m.held))
	probe, err := j.probeRows()
	if err == nil {
		m.beginPass(probe, t.unheld == nil)
		j.inPass = true
	}
	return err
}

func (j *join) hold() error {
	m, t := &j.matcher, &j.task
	m.release()
	for {
		b, err := t.unheld.Next()
		if b == nil {
			t.unheld = nil
			j.build.input.close()
			return err
		}
		if m.held.Accumulate(b, nil); !j.account.Fits(m.size()) {
			return nil
		}
	}
}

// probeRows returns those of the pass, or nil if none could matter.
func (j *join) probeRows() (vector.Source, error) {
	m, t := &j.matcher, &j.task
	switch {
	case m.index.Groups() == 0 && !m.keepsUnmatchedProbe && (t.unheld != nil || !m.remembers):
		if t.unheld == nil {
			j.probe.input.close() // nobody must wait for it
		}
		return nil, nil
	case t.probe != nil:
		return j.replay(t.probe), nil
	case t.unheld == nil:
		j.hints.give(j.build.keysOf(m.held))
		return j.probe.input, j.probe.input.start()
	}
	// The build side is read to its end first, since a Motion may be waiting on it.
	_, chunkBytes := divide(&j.account, m.size())
	build, probe := newFile(&j.account, j.build.columns, chunkBytes), newFile(&j.account, j.probe.columns, chunkBytes)
	err := drain(t.unheld, func(b *vector.Batch) error { return build.Append(b, nil) })
	if err == nil {
		err = j.drainProbe(func(b *vector.Batch) error { return probe.Append(b, nil) })
	}
	t.build, t.probe, t.unheld = build, probe, j.replay(build)
	return j.replay(probe), err
}

// drainProbe consumes the task's probe rows, once all of its build rows are read.
func (j *join) drainProbe(consume func(*vector.Batch) error) error {
	if j.task.probe != nil {
		return drain(j.replay(j.task.probe), consume)
	}
	j.build.input.close()
	defer j.probe.input.close()
	if err := j.probe.input.start(); err != nil {
		return err
	}
	return drain(j.probe.input, consume)
}

// partition replaces the task with smaller ones.
func (j *join) partition() error {
	m, t := &j.matcher, &j.task
	room := m.size()
	j.account.Release()
	builds := newPartitions(&j.account, j.build.columns, room, t.depth)
	var sel vector.Selection
	for from := 0; from < m.held.Rows; from += vector.BatchRows {
		sel = sel.Range(from, min(m.held.Rows, from+vector.BatchRows))
		if err := builds.add(m.held, j.build.keysOf(m.held), sel); err != nil {
			return err
		}
	}
	m.release()
	err := drain(t.unheld, func(b *vector.Batch) error { return builds.add(b, j.build.keysOf(b), nil) })
	if t.unheld = nil; err == nil {
		err = builds.flush()
	}
	if err != nil {
		return err
	}
	probes := newPartitions(&j.account, j.probe.columns, room, t.depth)
	if err := j.drainProbe(func(b *vector.Batch) error { return probes.add(b, j.probe.keysOf(b), nil) }); err != nil {
		return err
	}
	j.await(probes.parts, builds.parts)
	return probes.flush()
}

// await makes a task of each pair of parts.
func (j *join) await(probes, builds []*spill.Spool) {
	rows := 0
	for _, build := range builds {
		rows += build.Rows()
	}
	for i, build := range builds {
		task := joinTask{probe: probes[i], build: build, depth: j.task.depth + 1}
		task.indivisible = build.Rows() >= rows-rows/8 || task.probe.Rows() == 0
		j.waiting = append(j.waiting, task)
	}
}

func (j *join) close() {
	j.task, j.waiting, j.inPass = joinTask{}, nil, false
	j.probe.close()
	j.build.close()
	j.hints.withdraw()
	j.handledBytes += j.matcher.size()
	j.matcher.release()
	j.matcher.beginTask()
	j.account.Close()
}
