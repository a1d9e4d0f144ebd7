package settings

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"drupe/pkg/pgerror"
)

// Defaults returns a node's values, given its name=value flags.
func Defaults(assignments []string) (*Values, error) {
	v := new(Values)
	for _, s := range table {
		if s.initial != "" {
			if err := s.set(v, s.name, s.initial); err != nil {
				return nil, err
			}
		}
	}
	for _, assignment := range assignments {
		if err := v.assign(assignment, atNodeStart); err != nil {
			return nil, err
		}
	}
	v.SharedBuffersBytes = cmp.Or(v.SharedBuffersBytes, v.MemoryBytes/4)
	v.Transaction = v.defaultTransaction
	return v, nil
}

// New returns a session's settings, given the parameters of its start-up packet.
func New(defaults *Values, startup map[string]string) (*Settings, error) {
	v := defaults.clone()
	if err := v.applyOptions(startup["options"]); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(startup)) {
		if name != "user" && name != "database" && name != "options" {
			if err := v.start(name, startup[name], atConnect); err != nil {
				return nil, err
			}
		}
	}
	v.Transaction = v.defaultTransaction
	return &Settings{initial: v, committed: v, session: v, current: v}, nil
}

// SetSessionID fills in gp_session_id. Call it straight after New.
func (s *Settings) SetSessionID(id int32) { s.initial.SessionID = id }

// applyOptions takes the command-line switches that PGOPTIONS holds.
func (v *Values) applyOptions(options string) error {
	for words := splitOptions(options); len(words) > 0; words = words[1:] {
		var assignment string
		switch word := words[0]; {
		case word == "-c" && len(words) > 1:
			words = words[1:]
			assignment = words[0]
		case len(word) > 2 && (word[:2] == "-c" || word[:2] == "--"):
			assignment = word[2:]
		default:
			return pgerror.New(pgerror.SyntaxError, "invalid command-line argument for server process: %s", word)
		}
		if err := v.assign(assignment, atConnect); err != nil {
			return err
		}
	}
	return nil
}

// splitOptions splits at spaces that no backslash protects.
func splitOptions(options string) (words []string) {
	var word []rune
	escaped := false
	for _, c := range options {
		switch {
		case escaped || c != '\\' && !unicode.IsSpace(c):
			word, escaped = append(word, c), false
		case c == '\\':
			escaped = true
		case len(word) > 0:
			words, word = append(words, string(word)), nil
		}
	}
	if len(word) > 0 {
		words = append(words, string(word))
	}
	return words
}

func (v *Values) assign(assignment string, now scope) error {
	name, value, ok := strings.Cut(assignment, "=")
	if !ok {
		return pgerror.New(pgerror.SyntaxError, "-c %s requires a value", name)
	}
	return v.start(strings.ReplaceAll(name, "-", "_"), value, now)
}

func (v *Values) start(name, value string, now scope) error {
	s, err := v.permitted(name, now)
	if err != nil {
		return err
	}
	return s.set(v, s.name, value)
}
