package status

// A login gives a token, which the page sends in a header. A cookie would not do:
// browsers send those to every port of a host, and so to other users' programs.

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	tokenLife     = 12 * time.Hour
	maxLoginBytes = 10_000
)

// token vouches for a user until it expires, or the password changes.
type token struct {
	User      string
	Expires   int64
	Signature []byte
}

func (p *Page) sign(t token, key []byte) []byte {
	mac := hmac.New(sha256.New, []byte(p.secret))
	fmt.Fprintf(mac, "%q %d %x", t.User, t.Expires, key)
	return mac.Sum(nil)
}

func (p *Page) login(w http.ResponseWriter, r *http.Request) {
	var claim struct{ User, Password string }
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxLoginBytes)).Decode(&claim); err != nil {
		http.Error(w, "a login is a JSON object with User and Password", http.StatusBadRequest)
		return
	}
	key := p.cluster.SuperuserKey(claim.User)
	if !p.cluster.Authenticate(claim.User, claim.Password) || key == nil {
		p.log.Info("refused a login to the status page", "client", r.RemoteAddr)
		http.Error(w, "That is not a superuser’s name and password.", http.StatusUnauthorized)
		return
	}
	reply(w, p.issue(claim.User, key, time.Now().Add(tokenLife)))
}

func (p *Page) issue(user string, key []byte, expires time.Time) string {
	t := token{User: user, Expires: expires.Unix()}
	t.Signature = p.sign(t, key)
	encoded, _ := json.Marshal(t) // it has nothing that could fail
	return base64.StdEncoding.EncodeToString(encoded)
}

// guard asks at each request whether the token's user is still a superuser.
func (p *Page) guard(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var t token
		encoded, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		if err == nil && json.Unmarshal(encoded, &t) == nil && time.Now().Unix() < t.Expires {
			if key := p.cluster.SuperuserKey(t.User); key != nil && hmac.Equal(t.Signature, p.sign(t, key)) {
				next(w, r)
				return
			}
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "Please log in again.", http.StatusUnauthorized)
	}
}
