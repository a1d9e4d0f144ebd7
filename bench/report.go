package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
)

const rowFormat = "%-28s %12s %12s %7s  %s"

var cpuModel = regexp.MustCompile(`model name\s*: (.*)`)

func (b *bench) printHeader(ctx context.Context) {
	cpu := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo")
	if m := cpuModel.FindSubmatch(info); m != nil {
		cpu = string(m[1])
	}
	var system syscall.Sysinfo_t
	_ = syscall.Sysinfo(&system)
	// The file system says much about what an fsync costs: on tmpfs, nothing.
	disk, _ := output(exec.CommandContext(ctx, "findmnt", "--noheadings", "--first-only", "--output=FSTYPE", "--target", b.dir))
	version, _ := output(exec.CommandContext(ctx, filepath.Join(b.pgBin, "postgres"), "--version"))

	fmt.Printf("%s, %d cores, %.0f GiB, %s in %s\n", cpu, runtime.NumCPU(),
		float64(system.Totalram)*float64(system.Unit)/(1<<30), disk, os.TempDir())
	fmt.Printf("Drupe with 3 segments; %s %s\n", version, strings.Join(postgresSettings, " "))
	fmt.Printf("%d rows, tpch at scale %g, a budget of %d MB, pgbench runs of %d s, medians of %d rounds; above 1x, Drupe is faster\n\n",
		b.rows, b.scale, b.budgetMB, b.seconds, b.rounds)
	fmt.Printf(rowFormat+"\n", "case", "Drupe", "PostgreSQL", "ratio", "goal")
}

// printRow prints a case's medians, Drupe's first.
func printRow(c benchCase, medians []float64) {
	var postgres, ratio, goal string
	var met bool
	if c.drupeOnly {
		goal, met = c.format(c.goal), medians[0] <= c.goal
	} else {
		speed := c.speed(medians)
		postgres, ratio = c.format(medians[1]), fmt.Sprintf("%.2fx", speed)
		goal, met = fmt.Sprintf("%gx", c.goal), speed >= c.goal
	}
	switch {
	case c.goal == 0:
		goal = ""
	case met:
		goal += ", met"
	default:
		goal += ", MISSED"
	}
	fmt.Println(strings.TrimSpace(fmt.Sprintf(rowFormat, c.name, c.format(medians[0]), postgres, ratio, goal)))
}

// speed is Drupe's, relative to PostgreSQL's.
func (c benchCase) speed(medians []float64) float64 {
	if c.unit == rate {
		return medians[0] / medians[1]
	}
	return medians[1] / medians[0]
}

func printMean(speeds []float64) {
	if len(speeds) == 0 {
		return
	}
	mean := 1.0
	for _, speed := range speeds {
		mean *= math.Pow(speed, 1/float64(len(speeds)))
	}
	name, goal := fmt.Sprintf("tpch, geometric mean of %d", len(speeds)), "5x, met"
	if mean < 5 {
		goal = "5x, MISSED"
	}
	fmt.Printf(rowFormat+"\n", name, "", "", fmt.Sprintf("%.2fx", mean), goal)
}

func (c benchCase) format(value float64) string {
	switch c.unit {
	case rate:
		return fmt.Sprintf("%.0f tps", value)
	case budgets:
		return fmt.Sprintf("%.2f budgets", value)
	case times:
		return fmt.Sprintf("%.2f times", value)
	case megabytes:
		return fmt.Sprintf("%.0f MB", value)
	case percent:
		return fmt.Sprintf("%.2f%%", value)
	}
	return fmt.Sprintf("%.1f ms", value*1000)
}
