//go:build monitoring

package regress

import (
	"os"
	"os/exec"
	"testing"
)

func TestMonitoringPage(t *testing.T) {
	t.Parallel()
	chromium, err := exec.LookPath("chromium")
	must(t, err)
	c := newCluster(t, "gp_segment_heartbeat_timeout=2min")
	cmd := exec.CommandContext(interrupted, "node", "browser/status_page.mjs", chromium, c.Dir)
	cmd.Env = append(os.Environ(), c.Env()...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
