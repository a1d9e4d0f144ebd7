// Command chaos runs real nodes under kill -9, SIGSTOP and cut links, and then
// checks what their clients were told. It exits with status 1 on a violation,
// and keeps the cluster's directory and logs.
//
//	make chaos [FAULTS=1000] [SEED=7]
//
// The seed fixes the faults and the clients' choices, but not their timing.
package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"drupe/regress/cluster"
	"drupe/regress/workload"
)

var (
	bin        = pflag.String("bin", "bin", "the directory that holds qd and qe")
	duration   = pflag.Duration("time", 20*time.Second, "how long to inject faults")
	faultCount = pflag.Int("faults", 0, "inject this many faults, however long it takes")
	seed       = pflag.Uint64("seed", 1, "the seed of the faults and the clients")
)

const (
	// Faults come in bursts, within which they overlap. After each, the cluster must make progress.
	maxBurst = 3
	maxGap   = 150 * time.Millisecond
)

func main() {
	pflag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	dir, err := os.MkdirTemp("", "drupe-chaos-")
	if err == nil {
		fmt.Printf("seed %d, cluster in %s\n", *seed, dir)
		err = run(ctx, dir)
	}
	stop()
	if err != nil {
		fmt.Fprintf(os.Stderr, "FAIL with seed %d; the data and the logs are in %s\n%v\n", *seed, dir, err)
		os.Exit(1)
	}
	_ = os.RemoveAll(dir)
	fmt.Println("no violation")
}

func run(ctx context.Context, dir string) error {
	ctx, fail := context.WithCancelCause(ctx)
	var proxies sync.WaitGroup
	defer proxies.Wait()
	defer fail(nil)
	ports, err := cluster.ReservePorts()
	if err != nil {
		return err
	}
	defer ports.Release()
	servers, reach, err := newCluster(*bin, dir, ports, fail)
	if err != nil {
		return err
	}
	for _, s := range servers[1:] {
		proxies.Go(func() { s.proxy.run(ctx) })
	}
	start(servers...)
	defer kill(servers...)

	clients, err := workload.Start(ctx, fail, reach, *seed)
	if err != nil {
		return err
	}
	began, deck := time.Now(), workload.NewDeck(faults, *seed)
	if err := inject(deck, servers, clients); err != nil {
		fail(err)
	}
	err = clients.Finish(func() {
		kill(servers...)
		start(servers...)
	})
	fmt.Printf("%s\n%s\ntime: %s\n", deck, clients, time.Since(began).Round(100*time.Millisecond))
	if cause := context.Cause(ctx); !errors.Is(err, cause) {
		err = errors.Join(err, cause)
	}
	return err
}

func inject(deck *workload.Deck[fault], servers []*server, clients *workload.Run) error {
	r, deadline, injected := rand.New(rand.NewPCG(*seed, 0)), time.Now().Add(*duration), 0
	more := func() bool { return injected < *faultCount || *faultCount == 0 && time.Now().Before(deadline) }
	for more() {
		var burst sync.WaitGroup
		for left := 1 + r.IntN(maxBurst); left > 0 && more(); left-- {
			pause(r, maxGap)
			_, f := deck.Deal()
			victims, own := f.victims(r, servers), rand.New(rand.NewPCG(r.Uint64(), 0))
			burst.Go(func() {
				for _, v := range victims {
					v.busy.Lock()
					defer v.busy.Unlock()
				}
				f.strike(own, victims)
			})
			injected++
		}
		burst.Wait()
		if err := clients.AwaitProgress(); err != nil {
			return err
		}
	}
	return nil
}
