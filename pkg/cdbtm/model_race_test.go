//go:build race

package cdbtm

// The race detector slows the search tenfold, and has nothing to find in it.
const defaultModelFailures = 0
