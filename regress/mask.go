package regress

import (
	"regexp"
	"strconv"
	"strings"

	"drupe/regress/cluster"
)

var (
	alignedTable = regexp.MustCompile(`(?m)^ .*\n-+(\+-+)*\n( .*\n)+`)
	portInText   = regexp.MustCompile(`(127\.0\.0\.1:|\bport[ ="]+|-p )(\d+)`)
	number       = regexp.MustCompile(`^-?[\d.]*$`)
)

// mask replaces what differs between clusters with stable words. It replaces a number only where
// it stands as a port: elsewhere it may be data that equals one by chance.
type mask struct {
	dir   string
	ports map[string]string
}

func maskFor(c *cluster.Cluster) mask {
	m := mask{dir: c.Dir, ports: map[string]string{}}
	for _, n := range c.Nodes() {
		m.ports[strconv.Itoa(c.Port(n))] = "$" + strings.ToUpper(n.String())
	}
	return m
}

func (m mask) apply(output string) string {
	return m.text(alignedTable.ReplaceAllStringFunc(output, m.table))
}

func (m mask) text(s string) string {
	return portInText.ReplaceAllStringFunc(strings.ReplaceAll(s, m.dir, "$DIR"), func(match string) string {
		parts := portInText.FindStringSubmatch(match)
		return parts[1] + m.port(parts[2])
	})
}

func (m mask) port(s string) string {
	if word, ok := m.ports[s]; ok {
		return word
	}
	return s
}

// table lays a table out again if it has a cell to mask, since its widths came from the real values.
func (m mask) table(aligned string) string {
	lines := strings.Split(strings.TrimSuffix(aligned, "\n"), "\n")
	columns := strings.Count(lines[1], "+") + 1
	cells := func(line string) []string {
		row := make([]string, columns)
		for i, cell := range strings.SplitN(line, "|", columns) {
			row[i] = strings.TrimSpace(cell)
		}
		return row
	}

	t := table{names: cells(lines[0]), numeric: make([]bool, columns)}
	for i := range t.numeric {
		t.numeric[i] = true
	}
	masked := false
	for _, line := range lines[2:] {
		row := cells(line)
		for i, cell := range row {
			t.numeric[i] = t.numeric[i] && number.MatchString(cell)
			if row[i] = m.text(cell); strings.Contains(t.names[i], "port") {
				row[i] = m.port(row[i])
			}
			masked = masked || row[i] != cell
		}
		t.rows = append(t.rows, row)
	}
	if !masked {
		return aligned
	}
	return t.String()
}
