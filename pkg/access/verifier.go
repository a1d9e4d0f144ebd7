package access

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"

	"github.com/xdg-go/scram"

	"drupe/pkg/pgerror"
)

// What a new verifier is made with, as in PostgreSQL.
const (
	SaltBytes  = 16
	Iterations = 4096
)

// maxIterations bounds the work that a verifier from a client can ask of Matches.
const maxIterations = 1_000_000

// Verifier is what SCRAM-SHA-256 needs to check a password. No node keeps the password.
type Verifier struct {
	Salt, StoredKey, ServerKey []byte
	Iterations                 int
}

var (
	verifierText = regexp.MustCompile(`^SCRAM-SHA-256\$(\d{1,9}):([^$:]+)\$([^$:]{44}):([^$:]{44})$`)
	md5Text      = regexp.MustCompile(`^md5[0-9a-f]{32}$`)
)

// NewVerifier takes a password, or a verifier that the client has made of one.
func NewVerifier(password string) (*Verifier, error) {
	if md5Text.MatchString(password) {
		return nil, pgerror.Unsupported("an MD5 password").WithHint("Give the password itself, or its SCRAM-SHA-256 verifier.")
	}
	if v := parseVerifier(password); v != nil {
		if v.Iterations < 1 || v.Iterations > maxIterations {
			return nil, pgerror.New(pgerror.InvalidParameterValue, "a SCRAM verifier must have 1 to %d iterations", maxIterations)
		}
		return v, nil
	}
	salt := make([]byte, SaltBytes)
	rand.Read(salt)
	return derive(password, salt, Iterations)
}

func parseVerifier(text string) *Verifier {
	parts := verifierText.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	iterations, _ := strconv.Atoi(parts[1]) // nine digits fit
	salt, saltErr := base64.StdEncoding.DecodeString(parts[2])
	stored, storedErr := base64.StdEncoding.DecodeString(parts[3])
	server, serverErr := base64.StdEncoding.DecodeString(parts[4])
	if cmp.Or(saltErr, storedErr, serverErr) != nil {
		return nil
	}
	return &Verifier{salt, stored, server, iterations}
}

func derive(password string, salt []byte, iterations int) (*Verifier, error) {
	client, err := scram.SHA256.NewClient("", password, "")
	if err != nil { // as libpq does with a password that SASLprep refuses
		client, _ = scram.SHA256.NewClientUnprepped("", password, "")
	}
	keys, err := client.GetStoredCredentialsWithError(scram.KeyFactors{Salt: string(salt), Iters: iterations})
	return &Verifier{salt, keys.StoredKey, keys.ServerKey, iterations}, err
}

// Matches reports whether v was made of a password.
func (v *Verifier) Matches(password string) bool {
	other, err := derive(password, v.Salt, v.Iterations)
	return err == nil && hmac.Equal(other.StoredKey, v.StoredKey)
}

// Credentials returns v as the SCRAM library takes it.
func (v *Verifier) Credentials() scram.StoredCredentials {
	return scram.StoredCredentials{
		KeyFactors: scram.KeyFactors{Salt: string(v.Salt), Iters: v.Iterations}, StoredKey: v.StoredKey, ServerKey: v.ServerKey,
	}
}

// Text returns v as pg_authid shows it.
func (v *Verifier) Text() string {
	encode := base64.StdEncoding.EncodeToString
	return fmt.Sprintf("SCRAM-SHA-256$%d:%s$%s:%s", v.Iterations, encode(v.Salt), encode(v.StoredKey), encode(v.ServerKey))
}
