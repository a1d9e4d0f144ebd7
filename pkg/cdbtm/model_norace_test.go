//go:build !race

package cdbtm

const defaultModelFailures = 2
