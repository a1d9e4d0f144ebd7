//go:build monitoring

package regress

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"drupe/regress/cluster"
)

func promtool(t *testing.T, input string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(interrupted, "promtool", args...)
	cmd.Dir, cmd.Stdin = "../monitoring", strings.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("promtool %s: %v\n%s", args, err, out)
	}
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

// wantEach checks that what the pattern's group matches in one text is in another.
func wantEach(t *testing.T, pattern, from, in, complaint string) {
	t.Helper()
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(from, -1)
	if len(matches) == 0 {
		t.Errorf("nothing matches %s", pattern)
	}
	for _, match := range matches {
		if !regexp.MustCompile(match[1] + `\b`).MatchString(in) {
			t.Errorf("%s %s", match[1], complaint)
		}
	}
}

func TestMonitoringRules(t *testing.T) {
	t.Parallel()
	promtool(t, "", "check", "config", "prometheus.yml")
	promtool(t, "", "test", "rules", "alerts_test.yml")
	rules := textOf(t, "../monitoring/alerts.yml")
	wantEach(t, `alert: (\w+)`, rules, textOf(t, "../monitoring/alerts_test.yml"), "has no test")
	wantEach(t, `alert: (\w+)`, rules, textOf(t, "../docs/operations.md"), "is not documented")
}

func TestMonitoringMetrics(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	var all string
	for _, n := range []cluster.Node{cluster.QD, 0} {
		_, page := get(t, c.URL(n)+"/metrics")
		promtool(t, page, "check", "metrics")
		all += page
	}
	wantEach(t, `(drupe_\w+)`, textOf(t, "../monitoring/alerts.yml"), all, "is in a rule, and on no node")
	wantEach(t, `# TYPE drupe_(\w+)`, all, textOf(t, "../docs/operations.md"), "is not documented")
}
