package cdbtm

import (
	"context"
	"sync"
	"sync/atomic"
)

const maxIdleWorkers = 16

// workers runs each job at once, on a goroutine that is left from an earlier job
// if it can: a new one spends much of a small statement on growing its stack.
type workers struct {
	running context.Context // when it ends, so do the idle workers
	jobs    chan func()
	idle    atomic.Int32
	group   sync.WaitGroup
}

func (w *workers) Go(job func()) {
	select {
	case w.jobs <- job:
	default:
		w.group.Go(func() { w.work(job) })
	}
}

func (w *workers) work(job func()) {
	for job != nil {
		job()
		if job = nil; w.idle.Add(1) <= maxIdleWorkers {
			select {
			case job = <-w.jobs:
			case <-w.running.Done():
			}
		}
		w.idle.Add(-1)
	}
}
