// Package status is the QD's status page: a few static files, which ask for the
// state of the cluster as JSON. Nothing is gathered while nobody looks, except
// for the charts' one sample a second.
package status

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
)

//go:embed assets
var assets embed.FS

// The browser may load nothing from elsewhere, and make no markup out of a string.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// A count of all tables serves for countReuse times as long as it took, which
// bounds the share of the cluster's time that viewers can take.
const (
	countReuse    = 100
	minCountReuse = 2 * time.Second
	countTimeout  = 30 * time.Second
)

// Cluster is what the page shows.
type Cluster interface {
	Authenticate(user, password string) bool
	// SuperuserKey changes with a superuser's password. It is nil for whoever is
	// no superuser, or may not log in.
	SuperuserKey(user string) []byte
	Live(context.Context) Live
	Tables(context.Context) []Table
}

// Page is an http.Handler.
type Page struct {
	cluster Cluster
	log     hclog.Logger
	mux     http.ServeMux
	secret  string // signs the tokens of this run
	history history

	countMu      sync.Mutex
	tables       []Table
	counted, due time.Time
}

// New returns the page of a cluster. Its charts stay empty without Run.
func New(cluster Cluster, log hclog.Logger) *Page {
	p := &Page{cluster: cluster, log: log, secret: rand.Text()}
	files, _ := fs.Sub(assets, "assets") // the name is valid
	p.mux.Handle("GET /", http.FileServerFS(files))
	p.mux.HandleFunc("POST /api/login", p.login)
	p.mux.HandleFunc("GET /api/live", p.guard(p.live))
	p.mux.HandleFunc("GET /api/tables", p.guard(p.count))
	return p
}

func (p *Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The port may be open to the network for its metrics. The host's name is
	// checked too, since any web site can point a name of its own at loopback.
	peer, _, _ := net.SplitHostPort(r.RemoteAddr)
	if host := (&url.URL{Host: r.Host}).Hostname(); !isLoopback(peer) || host != "localhost" && !isLoopback(host) {
		http.Error(w, "the status page is served on loopback only", http.StatusForbidden)
		return
	}
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	p.mux.ServeHTTP(w, r)
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}

func (p *Page) live(w http.ResponseWriter, r *http.Request) {
	reply(w, struct {
		Live
		History []sample
	}{p.cluster.Live(r.Context()), p.history.read()})
}

func (p *Page) count(w http.ResponseWriter, r *http.Request) {
	p.countMu.Lock()
	if start := time.Now(); start.After(p.due) {
		ctx, cancel := context.WithTimeout(r.Context(), countTimeout)
		p.tables, p.counted = p.cluster.Tables(ctx), time.Now()
		// The cap keeps one wait for a frozen segment from stilling the page for long.
		if cancel(); r.Context().Err() == nil {
			p.due = p.counted.Add(min(max(minCountReuse, countReuse*time.Since(start)), time.Minute))
		}
	}
	answer := struct {
		Tables []Table
		Age    Seconds
	}{p.tables, Since(p.counted)}
	p.countMu.Unlock()
	reply(w, answer)
}

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // only a viewer that has left makes it fail
}
