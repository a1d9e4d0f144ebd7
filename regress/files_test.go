package regress

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"drupe/regress/cluster"
)

func TestSQL(t *testing.T) {
	suite{inputs: "sql", expected: "expected", results: "results", run: runPsql}.test(t)
}

func TestIsolation(t *testing.T) {
	suite{inputs: "isolation", expected: "isolation/expected", results: "results/isolation", run: runIsolation}.test(t)
}

// suite is a directory of files, with the directories of their expected and actual output.
type suite struct {
	inputs, expected, results string
	run                       func(ctx context.Context, c *cluster.Cluster, file string) (string, error)
}

func (s suite) test(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(s.inputs, "*.sql"))
	must(t, err)
	if len(paths) == 0 {
		t.Fatalf("no files in %s", s.inputs)
	}
	must(t, os.MkdirAll(s.results, 0o755))
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".sql")
		t.Run(name, func(t *testing.T) {
			if *clusterDir == "" {
				t.Parallel()
			}
			s.testFile(t, name)
		})
		must(t, interrupted.Err())
	}
}

func (s suite) testFile(t *testing.T, name string) {
	file, err := os.ReadFile(filepath.Join(s.inputs, name+".sql"))
	must(t, err)
	c := clusterFor(t, fileSettings(string(file)))
	output, err := s.run(interrupted, c, string(file))
	actual := []byte(maskFor(c).apply(output))

	expected, result := filepath.Join(s.expected, name+".out"), filepath.Join(s.results, name+".out")
	must(t, os.WriteFile(result, actual, 0o644))
	if err != nil {
		t.Fatalf("%v\nThe output so far is in regress/%s.", err, result)
	}
	if *update {
		must(t, os.MkdirAll(s.expected, 0o755))
		must(t, os.WriteFile(expected, actual, 0o644))
	}
	if diff, err := exec.Command("diff", "--unified", "--text", expected, result).CombinedOutput(); err != nil {
		t.Errorf("diff: %v\n%s", err, diff)
	}
}

func clusterFor(t *testing.T, settings []string) *cluster.Cluster {
	if *clusterDir == "" || len(settings) > 0 {
		return newCluster(t, settings...)
	}
	c, err := cluster.Attach(*clusterDir)
	must(t, err)
	watch(t, c)
	return c
}
