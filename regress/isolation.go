package regress

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"drupe/regress/cluster"
)

const (
	blockTime    = 300 * time.Millisecond // a statement that runs this long counts as blocked
	stepLimit    = 30 * time.Second       // bounds every wait
	pollInterval = 5 * time.Millisecond
)

// isolation is the run of one isolation file.
type isolation struct {
	cluster *cluster.Cluster
	conns   map[string]*connection
	frozen  map[cluster.Node]bool
	out     strings.Builder
}

// runIsolation runs a file up to the first step that fails, and returns the echoed steps with
// their results in between. An error from the server is a result, and no failure.
func runIsolation(ctx context.Context, c *cluster.Cluster, file string) (string, error) {
	steps, err := parseIsolation(file)
	if err != nil {
		return "", err
	}
	r := &isolation{cluster: c, conns: map[string]*connection{}, frozen: map[cluster.Node]bool{}}
	defer r.close()
	for _, s := range steps {
		if err := errors.Join(r.step(ctx, s), ctx.Err()); err != nil {
			return r.out.String(), fmt.Errorf("line %d: %s: %w", s.line, s.source, err)
		}
	}
	return r.out.String(), nil
}

func (r *isolation) close() {
	for n := range r.frozen {
		_ = r.signal(n, syscall.SIGCONT) // It may have been thawed or killed since.
	}
	for _, c := range r.conns {
		c.quit()
	}
}

func (r *isolation) step(ctx context.Context, s step) error {
	r.out.WriteString(s.source + "\n")
	if s.action == actEcho {
		return nil
	}
	if _, ok := directiveArgs[s.action]; ok {
		return r.directive(ctx, s)
	}
	c, err := r.connection(s.conn)
	if err != nil {
		return err
	}
	switch s.action {
	case actRun:
		c.start(ctx, s.text)
		return r.join(c)
	case actBackground:
		c.start(ctx, s.text)
	case actBlock:
		c.start(ctx, s.text)
		if finishes(c, blockTime) {
			return fmt.Errorf("did not block, and printed:\n%s", &c.out)
		}
		r.out.WriteString("<waiting ...>\n")
	case actJoin:
		r.out.WriteString("<... completed>\n")
		return r.join(c)
	case actRetry:
		return r.retry(ctx, c, s.text)
	case actQuit:
		c.quit()
	}
	return nil
}

func (r *isolation) join(c *connection) error {
	if !finishes(c, stepLimit) {
		return fmt.Errorf("still running after %s", stepLimit)
	}
	r.out.WriteString(c.out.String())
	return nil
}

// retry prints the last attempt alone, as the number of attempts varies.
func (r *isolation) retry(ctx context.Context, c *connection, sql string) error {
	ctx, cancel := context.WithTimeout(ctx, 2*stepLimit) // for an attempt that hangs
	defer cancel()
	err := poll(ctx, func() bool {
		c.start(ctx, sql)
		<-c.done
		return c.isTrue
	})
	r.out.WriteString(strings.TrimPrefix(c.out.String(), reconnecting))
	return err
}

func (r *isolation) connection(name string) (*connection, error) {
	if c, ok := r.conns[name]; ok {
		return c, nil
	}
	c := &connection{cluster: r.cluster, node: cluster.QD}
	if segment, ok := strings.CutSuffix(name, "U"); ok {
		var err error
		if c.node, err = r.node("seg" + segment); err != nil {
			return nil, err
		}
	}
	r.conns[name] = c
	return c, nil
}

func (r *isolation) node(name string) (cluster.Node, error) {
	for _, n := range r.cluster.Nodes() {
		if n.String() == name {
			return n, nil
		}
	}
	return 0, fmt.Errorf("no node %q", name)
}

func (r *isolation) directive(ctx context.Context, s step) error {
	switch s.action {
	case actStart:
		return r.cluster.Start(ctx)
	case actStop:
		return r.cluster.Stop(ctx)
	case actSettle:
		return settle(ctx, r.cluster)
	}
	name, _, _ := strings.Cut(s.text, "/")
	n, err := r.node(name)
	if err != nil {
		return err
	}
	switch s.action {
	case actKill:
		return r.cluster.Kill(ctx, n)
	case actLaunch:
		return r.cluster.Launch(ctx, n)
	case actDown:
		return poll(ctx, func() bool { _, up := r.cluster.PID(n); return !up })
	case actFreeze:
		r.frozen[n] = true
		if err := r.signal(n, syscall.SIGSTOP); err != nil {
			return err
		}
		return poll(ctx, func() bool { return r.isSuspended(n) })
	case actThaw:
		return r.signal(n, syscall.SIGCONT)
	default:
		files, err := os.ReadDir(filepath.Join(r.cluster.Dir, s.text))
		fmt.Fprintf(&r.out, "files: %d\n", len(files))
		return err
	}
}

func (r *isolation) signal(n cluster.Node, sig syscall.Signal) error {
	pid, up := r.cluster.PID(n)
	if !up {
		return fmt.Errorf("%s is down", n)
	}
	return syscall.Kill(pid, sig)
}

// isSuspended reports whether a SIGSTOP, which is delivered asynchronously, has taken effect.
func (r *isolation) isSuspended(n cluster.Node) bool {
	pid, _ := r.cluster.PID(n)
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return strings.Contains(string(status), "State:\tT")
}

func finishes(c *connection, limit time.Duration) bool {
	select {
	case <-c.done:
		return true
	case <-time.After(limit):
		return false
	}
}

// settle waits until no transaction is open or in doubt on any node.
func settle(ctx context.Context, c *cluster.Cluster) (unsettled error) {
	err := poll(ctx, func() bool { unsettled = c.Unsettled(ctx); return unsettled == nil })
	return errors.Join(err, unsettled)
}

// poll waits until done reports true.
func poll(ctx context.Context, done func() bool) error {
	for deadline := time.Now().Add(stepLimit); !done() && ctx.Err() == nil; time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			return fmt.Errorf("did not happen within %s", stepLimit)
		}
	}
	return ctx.Err()
}
