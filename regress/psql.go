package regress

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"drupe/regress/cluster"
)

// psqlLimit bounds a whole SQL file.
const psqlLimit = 2 * time.Minute

// connectBanner is what \c prints, which depends on psql's version. The flag that silences it
// would silence command tags too.
var connectBanner = regexp.MustCompile(
	`(?m)^(psql \(.*server .*|WARNING: psql major version .*\n.*|You are now connected to .*)\n`)

// runPsql feeds a file to psql, and returns the echoed input with results and errors in between.
func runPsql(ctx context.Context, c *cluster.Cluster, file string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, psqlLimit)
	defer cancel()
	args := []string{"--no-psqlrc", "--echo-all", "--no-password"}
	for _, n := range c.Nodes() {
		args = append(args, fmt.Sprintf("--set=%s=%s", n, c.ConnInfo(n)), fmt.Sprintf("--set=%s_port=%d", n, c.Port(n)))
	}
	cmd := exec.CommandContext(ctx, "psql", args...)
	cmd.Env = append(c.Env(), "PATH="+os.Getenv("PATH"), "LC_ALL=C", "PGCLIENTENCODING=UTF8")
	cmd.Stdin = strings.NewReader(file)
	cmd.WaitDelay = time.Second // A child of \! may hold the output open.
	out, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil {
		err = fmt.Errorf("psql: %w", err)
	}
	return connectBanner.ReplaceAllString(string(out), ""), err
}
