package parse

import "testing"

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT a,\n\tb FROM t WHERE a = $1 + 2":      "SELECT a, b FROM t WHERE a = $1 + 2",
		"SELECT password FROM t":                      "SELECT password FROM t",
		"ALTER ROLE r PASSWORD 'it''s'":               "ALTER ROLE r PASSWORD '...'",
		`ALTER ROLE r PASSWORD E'a\'b' LOGIN`:         "ALTER ROLE r PASSWORD '...' LOGIN",
		"ALTER ROLE r PASSWORD $x$a$$b$x$":            "ALTER ROLE r PASSWORD '...'",
		"ALTER ROLE r PASSWORD U&'a'":                 "ALTER ROLE r PASSWORD '...'",
		"ALTER ROLE r PASSWORD 'a'\n'b'":              "ALTER ROLE r PASSWORD '...'",
		"ALTER ROLE r PASSWORD 'a' -- c\n'b'":         "ALTER ROLE r PASSWORD '...' '...'",
		`ALTER ROLE r password/* a */"b"`:             "ALTER ROLE r password '...'",
		"ALTER ROLE r PASSWORD abc":                   "ALTER ROLE r PASSWORD '...'",
		"ALTER ROLE r PASSWORD 'cut sho":              "ALTER ROLE r PASSWORD '...'",
		"-- ALTER ROLE r PASSWORD 'a'\nSELECT 1 /* b": "SELECT 1 '...'",
		"INSERT INTO users VALUES (1, md5('a'))":      "INSERT INTO users VALUES (1, md5('...'))",

		"SELECT 1234567890, 1234567890, 1234567890, 1234567890": "SELECT 1234567890, 1234567890, 1234567890, ...",
	} {
		if got := Mask(text, 50); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
