package program

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestSourcesOfFlags(t *testing.T) {
	const file = "# a comment\n\nlisten = file:1\nsegment=a:1\nsegment=b:1\nset=x=file\n"
	for _, c := range []struct{ file, env, args, want string }{
		{file, "", "", "file:1 [a:1 b:1] [x=file]"},
		{file, "LISTEN=env:1 SEGMENT=c:1;d:1 SET=x=env;y=1,2", "", "env:1 [c:1 d:1] [x=file x=env y=1,2]"},
		{file, "LISTEN=env:1 SET=x=env", "--listen flag:1 --segment e:1 --set x=flag", "flag:1 [e:1] [x=file x=env x=flag]"},
		{"", "", "", "--listen is required"},
		{"listen\n", "", "", `node.conf: "listen" is not name=value`},
		{"lisen=a:1\n", "", "", "node.conf: qd run has no flag --lisen"},
	} {
		t.Run(c.want, func(t *testing.T) {
			home := t.TempDir()
			if err := os.WriteFile(filepath.Join(home, OptionsFile), []byte(c.file), 0o600); err != nil {
				t.Fatal(err)
			}
			for _, assignment := range append(strings.Fields(c.env), "DIR="+home) {
				name, value, _ := strings.Cut(assignment, "=")
				t.Setenv("DRUPE_"+name, value)
			}
			flags := pflag.NewFlagSet("qd run", pflag.ContinueOnError)
			dir, listen := flags.String("dir", "", ""), flags.String("listen", "", "")
			segments, settings := flags.StringArray("segment", nil, ""), flags.StringArray("set", nil, "")
			err := parseNode(flags, strings.Fields(c.args), dir)
			got := fmt.Sprintf("%s %v %v", *listen, *segments, *settings)
			if err != nil {
				got = err.Error()
			}
			if !strings.HasSuffix(got, c.want) {
				t.Errorf("got %s", got)
			}
		})
	}
}
