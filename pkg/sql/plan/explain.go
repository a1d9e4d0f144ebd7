package plan

// Explain returns the lines of EXPLAIN.
func Explain(*Plan, bool, func(*Dispatch) int) []string { return nil }
