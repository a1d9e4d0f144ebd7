package backup

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/go-hclog"

	"drupe/pkg/dispatch"
	"drupe/pkg/store"
	"drupe/pkg/twophase"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func onDisk(dir string) store.Config {
	return store.Config{FS: vfs.Default, Dir: dir, Log: hclog.NewNullLogger(), Halt: func(err error) { panic(err) }}
}

// lagging makes a connection's first writes come after a hold has run out, and the rest a little late.
type lagging struct {
	net.Conn
	slow int
}

func (l *lagging) Write(b []byte) (int, error) {
	if l.slow--; l.slow >= 0 {
		time.Sleep(2 * holdLimit)
	}
	time.Sleep(10 * time.Millisecond)
	return l.Conn.Write(b)
}

// A writer takes a number round the stores, so at any one point they differ by at most one step.
func TestOnePointDespiteASlowNode(t *testing.T) {
	nodes := []string{"qd", "seg0", "seg1"} // which are their addresses too
	authority, err := dispatch.NewAuthority("test")
	check(t, err)
	var stores []*store.Store
	configs, sources := map[string]*tls.Config{}, map[string]*Source{}
	for i, name := range nodes {
		content, dir := store.Coordinator+store.ContentID(i), t.TempDir()
		check(t, os.Mkdir(filepath.Join(dir, twophase.DirName), 0o700))
		s, err := store.Create(onDisk(dir), store.Identity{Content: content, Segments: len(nodes) - 1})
		check(t, err)
		defer s.Close()
		bundle, err := authority.Issue(content)
		check(t, err)
		configs[name], err = dispatch.TLSConfig(bundle)
		check(t, err)
		stores, sources[name] = append(stores, s), NewSource(s, hclog.NewNullLogger(), func() error { return nil }, nodes[1:])
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	running.Go(func() {
		for n := 1; ctx.Err() == nil; n++ {
			for _, s := range stores {
				s.Save("number", n, store.Unforced)
				time.Sleep(50 * time.Microsecond)
			}
		}
	})
	dial := func(_ context.Context, _, address string) (net.Conn, error) {
		near, far := net.Pipe()
		running.Go(func() {
			defer far.Close()
			if conn, _, err := dispatch.Accept(ctx, far, configs[address]); err == nil {
				sources[address].Serve(ctx, conn)
			}
		})
		if address == "seg1" {
			return &lagging{near, 6}, nil
		}
		return near, nil
	}

	var out strings.Builder
	dest := t.TempDir()
	m, err := Take(ctx, dispatch.Dialer{Address: "qd", TLS: configs["qd"], DialContext: dial, Timeout: time.Minute}, dest, nil, &out)
	check(t, err)
	if !strings.Contains(out.String(), "trying again") {
		t.Errorf("no hold ran out:\n%s", &out)
	}
	check(t, m.Verify(ctx, dest, io.Discard))
	var numbers [3]int
	for i, name := range nodes {
		s, err := store.Open(onDisk(filepath.Join(dest, name)))
		check(t, err)
		defer s.Close()
		_, err = s.Load("number", &numbers[i])
		check(t, err)
	}
	if numbers[2] == 0 || numbers[0] < numbers[1] || numbers[1] < numbers[2] || numbers[0] > numbers[2]+1 {
		t.Errorf("the stores never held %v at once", numbers)
	}
}
