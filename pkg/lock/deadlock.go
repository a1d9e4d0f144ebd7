package lock

import "slices"

// deadlocked reports whether o's new wait closes a cycle that only an abort can
// break. A cycle through someone who waits merely for their turn is not one:
// as in PostgreSQL, they jump the queue.
func (m *Manager) deadlocked(o *Owner) bool {
	for {
		cycle := m.path(o, o, map[*Owner]bool{})
		if cycle == nil {
			return false
		}
		i := slices.IndexFunc(cycle, func(r *request) bool {
			return len(m.queues[r.Object].blockers(r.owner, r.Mode, 0)) == 0
		})
		if i < 0 {
			return true
		}
		m.queues[cycle[i].Object].admit(cycle[i])
	}
}

// path returns a chain of waits that leads from one owner to another, or nil.
func (m *Manager) path(from, to *Owner, visited map[*Owner]bool) []*request {
	r := from.waiting
	if r == nil || visited[from] {
		return nil
	}
	visited[from] = true
	q := m.queues[r.Object]
	for _, blocker := range q.blockers(from, r.Mode, slices.Index(q.waiters, r)) {
		if blocker == to {
			return []*request{r}
		}
		if rest := m.path(blocker, to, visited); rest != nil {
			return append(rest, r)
		}
	}
	return nil
}
