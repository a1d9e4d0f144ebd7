package status

import (
	"context"
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/go-hclog"

	"drupe/pkg/metrics"
)

type fakeCluster struct {
	superusers map[string][]byte
	counts     int
}

func (c *fakeCluster) Authenticate(_, password string) bool { return password == "plum" }
func (c *fakeCluster) SuperuserKey(user string) []byte      { return c.superusers[user] }
func (c *fakeCluster) Live(context.Context) Live            { return Live{} }
func (c *fakeCluster) Tables(context.Context) []Table {
	c.counts++
	time.Sleep(100 * time.Millisecond)
	return nil
}

func newPage() (*Page, *fakeCluster) {
	c := &fakeCluster{superusers: map[string][]byte{"ann": {1}}}
	return New(c, hclog.NewNullLogger()), c
}

// ask calls the handler, with no socket.
func ask(t *testing.T, p *Page, method, path, token, body string, want int) string {
	t.Helper()
	r, w := httptest.NewRequest(method, "http://127.0.0.1:7101"+path, strings.NewReader(body)), httptest.NewRecorder()
	r.RemoteAddr = "127.0.0.1:50000"
	r.Header.Set("Authorization", "Bearer "+token)
	if p.ServeHTTP(w, r); w.Code != want {
		t.Errorf("%s %s %s: got %d, want %d", method, path, body, w.Code, want)
	}
	return w.Body.String()
}

func logIn(t *testing.T, p *Page) (token string) {
	t.Helper()
	if err := json.Unmarshal([]byte(ask(t, p, "POST", "/api/login", "", `{"User":"ann","Password":"plum"}`, http.StatusOK)), &token); err != nil {
		t.Fatal(err)
	}
	return token
}

func TestLogin(t *testing.T) {
	p, c := newPage()
	for _, claim := range []string{`{"User":"ann","Password":"pear"}`, `{"User":"bob","Password":"plum"}`, `{}`} {
		ask(t, p, "POST", "/api/login", "", claim, http.StatusUnauthorized)
	}
	ask(t, p, "POST", "/api/login", "", "ann:plum", http.StatusBadRequest)

	token, ann := logIn(t, p), c.superusers["ann"]
	ask(t, p, "GET", "/api/live", token, "", http.StatusOK)
	ask(t, p, "POST", "/api/live", token, "", http.StatusMethodNotAllowed)
	restarted, _ := newPage()
	for _, bad := range []string{"", "?", token[:len(token)-8], p.issue("ann", ann, time.Now()), logIn(t, restarted)} {
		ask(t, p, "GET", "/api/live", bad, "", http.StatusUnauthorized)
		ask(t, p, "GET", "/api/tables", bad, "", http.StatusUnauthorized)
	}
	c.superusers["ann"] = []byte{2}
	ask(t, p, "GET", "/api/live", token, "", http.StatusUnauthorized)
	delete(c.superusers, "ann")
	ask(t, p, "GET", "/api/live", token, "", http.StatusUnauthorized)
}

func TestOnlyLoopbackIsServed(t *testing.T) {
	p, _ := newPage()
	for _, test := range []struct {
		peer, host string
		want       int
	}{
		{"127.0.0.1:1", "localhost:7101", http.StatusOK},
		{"[::1]:1", "[::1]:7101", http.StatusOK},
		{"192.0.2.1:1", "127.0.0.1:7101", http.StatusForbidden},
		{"127.0.0.1:1", "example.com:7101", http.StatusForbidden},
	} {
		r, w := httptest.NewRequest("GET", "/", nil), httptest.NewRecorder()
		r.RemoteAddr, r.Host = test.peer, test.host
		if p.ServeHTTP(w, r); w.Code != test.want {
			t.Errorf("%+v: got %d", test, w.Code)
		}
	}
}

func TestCountsAreReused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, c := newPage()
		token := logIn(t, p)
		for range 25 {
			ask(t, p, "GET", "/api/tables", token, "", http.StatusOK)
			time.Sleep(time.Second)
		}
		if c.counts != 3 {
			t.Errorf("in 25 s, a count of 100 ms ran %d times", c.counts)
		}
	})
}

func TestHistory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, _ := newPage()
		go p.Run(t.Context())
		time.Sleep((samplesKept+10)*sampleInterval + sampleInterval/2)
		for range 98 {
			metrics.OnePhaseCommits.Inc()
			metrics.OnePhaseLatency.Observe(150e-6)
		}
		for range 2 {
			metrics.TwoPhaseCommits.Inc()
			metrics.TwoPhaseLatency.Observe(500e-6)
		}
		time.Sleep(2 * sampleInterval)
		samples := p.history.read()
		if len(samples) != samplesKept || samples[samplesKept-1] != (sample{}) {
			t.Fatalf("got %d samples, the last %+v", len(samples), samples[len(samples)-1])
		}
		near := func(got, want Seconds) bool { return math.Abs(float64(got-want)) < 1e-6 }
		if s := samples[samplesKept-2]; s.OnePhase != 98 || s.TwoPhase != 2 || !near(s.Median, 151e-6) || !near(s.Slowest, 600e-6) {
			t.Errorf("got %+v", s)
		}
	})
}
