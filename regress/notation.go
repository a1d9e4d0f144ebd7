package regress

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// action is what a step does. For a step on a connection it is the suffix of the connection's name.
type action string

const (
	actRun        action = ""
	actBlock      action = "&"
	actBackground action = ">"
	actJoin       action = "<"
	actRetry      action = "~"
	actQuit       action = "q"
	actEcho       action = "--" // a comment or a blank line
	actKill       action = "!kill"
	actDown       action = "!down"
	actFreeze     action = "!freeze"
	actThaw       action = "!thaw"
	actStop       action = "!stop"
	actStart      action = "!start"
	actLaunch     action = "!launch"
	actSettle     action = "!settle"
	actList       action = "!ls"
)

// step is one statement, directive or comment of an isolation file.
type step struct {
	line   int
	source string // as written, without the last newline
	action action
	conn   string // "1" or "0U"; empty for the default connection
	text   string // the SQL, or a directive's argument
}

var (
	directiveArgs = map[action]int{
		actKill: 1, actDown: 1, actFreeze: 1, actThaw: 1, actLaunch: 1, actList: 1, actStop: 0, actStart: 0, actSettle: 0,
	}

	connPrefix = regexp.MustCompile(`^(\d+U?)([&><~q]?):`)
	// No SQL starts with a digit, so such a line has a mistyped prefix.
	badPrefix       = regexp.MustCompile(`^-?\d`)
	quotedOrComment = regexp.MustCompile(`(?s)'[^']*'|"[^"]*"|\$\$.*?\$\$|--[^\n]*`)
)

// parseIsolation splits an isolation file into steps, and checks that each statement that is
// started is also joined.
func parseIsolation(file string) ([]step, error) {
	var steps []step
	lines := strings.Split(strings.TrimSuffix(file, "\n"), "\n")
	busy := map[string]bool{}
	for i := 0; i < len(lines); {
		s, err := parseStep(lines[i:])
		if err == nil {
			err = track(busy, s)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		s.line = i + 1
		steps = append(steps, s)
		i += 1 + strings.Count(s.source, "\n")
	}
	for _, s := range steps {
		if busy[s.conn] {
			return nil, fmt.Errorf("connection %s is never joined", s.conn)
		}
	}
	return steps, nil
}

// parseStep parses the step with which lines begin.
func parseStep(lines []string) (step, error) {
	s := step{source: lines[0]}
	first := strings.TrimSpace(lines[0])
	switch m := connPrefix.FindStringSubmatch(first); {
	case code(first) == "":
		s.action = actEcho
		return s, nil
	case first[0] == '!':
		words := strings.Fields(code(first))
		s.action, s.text = action(words[0]), strings.Join(words[1:], " ")
		if args, ok := directiveArgs[s.action]; !ok || args != len(words)-1 {
			return s, fmt.Errorf("bad directive %q", first)
		}
		return s, nil
	case m != nil:
		s.conn, s.action, first = m[1], action(m[2]), strings.TrimSpace(first[len(m[0]):])
	case badPrefix.MatchString(first):
		return s, fmt.Errorf("bad connection prefix in %q", first)
	}

	if s.action == actJoin || s.action == actQuit {
		if code(first) != "" {
			return s, fmt.Errorf("%s%s: takes no statement", s.conn, s.action)
		}
		return s, nil
	}
	s.text = first
	for _, line := range lines[1:] {
		if isComplete(s.text) || connPrefix.MatchString(line) || strings.HasPrefix(line, "!") {
			break
		}
		s.source += "\n" + line
		s.text += "\n" + line
	}
	if !isComplete(s.text) {
		return s, errors.New("statement does not end with a semicolon")
	}
	return s, nil
}

// code returns text without its comments and quoted parts.
func code(text string) string {
	return strings.TrimSpace(quotedOrComment.ReplaceAllString(text, ""))
}

func isComplete(sql string) bool {
	rest := code(sql)
	return strings.HasSuffix(rest, ";") && !strings.ContainsAny(rest, `'"`) && !strings.Contains(rest, "$$")
}

// track notes which connections have a statement in the background after s.
func track(busy map[string]bool, s step) error {
	switch {
	case s.action == actJoin && !busy[s.conn]:
		return fmt.Errorf("connection %s has nothing to join", s.conn)
	case s.action != actJoin && s.action != actQuit && busy[s.conn]:
		return fmt.Errorf("connection %s is busy: join it first", s.conn)
	}
	busy[s.conn] = s.action == actBlock || s.action == actBackground
	return nil
}

// fileSettings returns the settings that the first line of a file asks for.
func fileSettings(file string) []string {
	first, _, _ := strings.Cut(file, "\n")
	if settings, ok := strings.CutPrefix(first, "-- set:"); ok {
		return strings.Fields(settings)
	}
	return nil
}
