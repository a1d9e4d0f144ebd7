package exec

import (
	"cmp"

	"drupe/pkg/sql/plan"
)

// Explain returns the lines of EXPLAIN for a run of the plan in env. It uses
// neither the storage nor the cluster.
func Explain(p *plan.Plan, env *Env, verbose bool) ([]string, error) {
	var failure error
	lines := plan.Explain(p, verbose, func(n *plan.Dispatch) int {
		segments, err := newTargets(n).pinned(env)
		failure = cmp.Or(failure, err)
		return max(1, len(segments))
	})
	return lines, failure
}
