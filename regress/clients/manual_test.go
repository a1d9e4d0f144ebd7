//go:build clients

package clients

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var codeBlock = regexp.MustCompile("(?s)```(\\w+) ?(\\S*)\n(.*?)```")

// examples returns the code in docs/connecting.md, by the name after its language, or else by that.
func examples(t *testing.T) map[string]string {
	page, err := os.ReadFile("../../docs/connecting.md")
	must(t, err)
	found := map[string]string{}
	for _, m := range codeBlock.FindAllStringSubmatch(string(page), -1) {
		if m[2] == "" {
			m[2] = m[1]
		}
		found[m[2]] = m[3]
	}
	return found
}

func TestManual(t *testing.T) {
	t.Parallel()
	c, server := newDrupe(t)
	found := examples(t)
	// The script finds the test's cluster, and the examples only what it exports.
	setUp := strings.ReplaceAll(found["sh"], "scripts/cluster.sh env", "../../scripts/cluster.sh env --dir "+c.Dir)
	delete(found, "sh")
	delete(found, "ini") // bounce runs it
	for name, code := range found {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path, script := filepath.Join(dir, name), filepath.Join(dir, "run.sh")
			command := strings.Join(interpreters[filepath.Ext(name)], " ")
			must(t, os.WriteFile(path, []byte(code), 0o600))
			must(t, os.WriteFile(script, []byte("unset ${!PG*}\n"+setUp+command+" "+path), 0o600))
			if got := run(t, server, script); got != "plum\n" {
				t.Errorf("it printed %q", got)
			}
		})
	}
}
