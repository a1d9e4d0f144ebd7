// Package powerloss tests what kill -9 cannot show: that each forced write is
// where it must be. Whole nodes run in one process, on file systems in memory
// that lose what was not synced, or fail, under the clients of regress/workload.
//
//	go test ./regress/powerloss -v [-seed N] [-faults N]
//
// The seed fixes the faults and the clients' choices. It does not fix the
// scheduler, so a failure may take a few runs to come again.
package powerloss
