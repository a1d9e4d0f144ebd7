package settings

import (
	"maps"
	"math"
	"strconv"
)

// tuning declares the settings that steer only PostgreSQL's planner or its use of
// memory. Applications set them as they connect, and no result depends on them.
func tuning() []setting {
	list := []setting{
		inert("jit", "off", booleans),
		inert("maintenance_work_mem", "64MB", integers[int64](kilobytes, 1024, math.MaxInt32)),
		inert("effective_cache_size", "4GB", integers[int64](blocks, 1, math.MaxInt32)),
		inert("temp_buffers", "8MB", integers[int64](blocks, 100, math.MaxInt32/2)),
		inert("default_statistics_target", "100", integers[int](count, 1, 10000)),
		inert("max_parallel_workers_per_gather", "2", integers[int](count, 0, 1024)),
		inert("max_parallel_maintenance_workers", "2", integers[int](count, 0, 1024)),
		inert("plan_cache_mode", "auto", choices("auto", "force_generic_plan", "force_custom_plan")),
		inert("random_page_cost", "4", costs),
		inert("seq_page_cost", "1", costs),
	}
	for _, method := range []string{"bitmapscan", "hashagg", "hashjoin", "indexscan", "mergejoin", "nestloop", "seqscan", "sort"} {
		list = append(list, inert("enable_"+method, "on", booleans))
	}
	return list
}

// inert is a setting whose value is checked and shown, and nothing more.
func inert[T any](name, initial string, s syntax[T]) setting {
	store := func(v *Values, value string) {
		tuned := map[string]string{}
		maps.Copy(tuned, v.idle.tuned)
		tuned[name], v.idle.tuned = value, tuned
	}
	return setting{name: name, initial: initial, description: "Has no effect: it tunes PostgreSQL.", field: field{
		set: func(v *Values, _, text string) error {
			value, err := s.parse(name, text)
			store(v, s.format(value))
			return err
		},
		show:   func(v *Values) string { return v.idle.tuned[name] },
		copy:   func(to, from *Values) { store(to, from.idle.tuned[name]) },
		domain: s.domain,
	}}
}

var costs = syntax[float64]{
	domain: domain{kind: "real"},
	parse: func(name, text string) (float64, error) {
		if cost, err := strconv.ParseFloat(text, 64); err == nil && cost >= 0 && cost <= math.MaxFloat64 {
			return cost, nil
		}
		return 0, invalidValue(name, text)
	},
	format: func(cost float64) string { return strconv.FormatFloat(cost, 'g', 6, 64) },
}
