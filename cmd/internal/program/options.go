package program

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
)

// OptionsFile is in a node's directory, and has a flag on each line, as name=value.
const OptionsFile = "node.conf"

const optionsHelp = `A flag that is not given comes from the environment, as in DRUPE_LISTEN=10.0.0.2:7102, where
semicolons part the values of a repeatable one; or else from ` + OptionsFile + ` in the data directory,
as in listen=10.0.0.2:7102. The settings of all three add up.`

// Describe puts a text above the flags in --help.
func Describe(flags *pflag.FlagSet, text string) {
	flags.Usage = func() { fmt.Printf("usage: %s FLAGS\n\n%s\n\n%s", flags.Name(), text, flags.FlagUsages()) }
}

// Parse reads the flags, and insists on the required ones.
func Parse(flags *pflag.FlagSet, args []string, required ...string) error {
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	return require(flags, required...)
}

func require(flags *pflag.FlagSet, names ...string) error {
	for _, name := range names {
		if !flags.Changed(name) {
			return fmt.Errorf("--%s is required", name)
		}
	}
	return nil
}

// options are the values that one source has for each flag.
type options map[string][]string

// parseNode reads a node's flags from all three sources.
func parseNode(flags *pflag.FlagSet, args []string, dir *string) error {
	if err := Parse(flags, args); err != nil {
		return err
	}
	if err := errors.Join(environment(flags).underlay(flags), require(flags, "dir")); err != nil {
		return err
	}
	path := filepath.Join(*dir, OptionsFile)
	file, err := readOptions(path)
	if err == nil {
		err = file.underlay(flags)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return require(flags, "listen")
}

func environment(flags *pflag.FlagSet) options {
	o := options{}
	flags.VisitAll(func(f *pflag.Flag) {
		value := os.Getenv("DRUPE_" + strings.ToUpper(f.Name))
		if _, repeatable := f.Value.(pflag.SliceValue); repeatable && value != "" {
			o[f.Name] = strings.Split(value, ";")
		} else if value != "" {
			o[f.Name] = []string{value}
		}
	})
	return o
}

func readOptions(path string) (options, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	o := options{}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		name, value, ok := strings.Cut(line, "=")
		if name = strings.TrimSpace(name); !ok {
			return nil, fmt.Errorf("%q is not name=value", line)
		}
		o[name] = append(o[name], strings.TrimSpace(value))
	}
	return o, err
}

// underlay sets the flags that are not set yet, and puts its settings before those that are.
func (o options) underlay(flags *pflag.FlagSet) error {
	for name, values := range o {
		f := flags.Lookup(name)
		switch {
		case f == nil:
			return fmt.Errorf("%s has no flag --%s", flags.Name(), name)
		case name == "set":
			list := f.Value.(pflag.SliceValue)
			if err := list.Replace(append(values, list.GetSlice()...)); err != nil {
				return err
			}
		case !f.Changed:
			for _, value := range values {
				if err := flags.Set(name, value); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
