package expr

import "drupe/pkg/types"

// HeuristicAction is what an operator does to a branch on a segment.
type HeuristicAction string

// The actions.
const (
	HeuristicCommit   HeuristicAction = "commit"
	HeuristicRollback HeuristicAction = "rollback"
	HeuristicForget   HeuristicAction = "forget"
)

func (r *registry) declareHeuristics() {
	for _, action := range []HeuristicAction{HeuristicCommit, HeuristicRollback, HeuristicForget} {
		r.function("gp_heuristic_"+string(action), signature{types.Text}, types.Void, func(c *call, a []types.Value) (types.Value, error) {
			return types.Value{}, c.env.Session.Heuristic(c.env.Context, action, string(a[0].Bytes))
		}).is(Volatile).inSession()
	}
}
