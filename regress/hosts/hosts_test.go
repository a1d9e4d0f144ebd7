//go:build hosts

package hosts

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"drupe/pkg/pgerror"
	"drupe/regress/workload"
)

const (
	spareHost host = 4

	createTable = `CREATE TABLE IF NOT EXISTS wide AS SELECT g AS id, g % 30 AS v, repeat('x', 500) || g AS pad
		FROM generate_series(1, 60000) g DISTRIBUTED BY (id)`
	shortJoin = "SELECT count(*) FROM wide a JOIN wide b ON a.v = b.id"
	// Each segment has more of its rows to send than the Motion's window, and the result has no end in sight.
	endlessJoin = "SELECT a.pad, b.pad FROM wide a JOIN wide b ON a.v = b.v"
)

// TestHosts has the bank's clients at work through the two partitions, and audits them at the end.
func TestHosts(t *testing.T) {
	makeNetwork(t, spareHost+1)
	s := newSite(t)
	s.await(t, createTable, "")
	ctx, fail := context.WithCancelCause(t.Context())
	defer fail(nil)
	bank, err := workload.Start(ctx, fail, s.reach(), 1)
	must(t, err)
	paused := func(step func(*testing.T)) func(*testing.T) {
		return func(t *testing.T) { _ = bank.Paused(func() error { step(t); return nil }) }
	}
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"clients need TLS", s.refusePlainClients},
		{"QD from segment", s.cutLink},
		{"segment from segment", s.cutMotion},
		{"streams alone", paused(s.cutStreams)},
		{"segment moves", paused(s.move)},
		{"renewal", paused(s.renew)},
	} {
		if !t.Run(step.name, step.run) {
			return
		}
		heal(t)
		s.await(t, shortJoin, "")
		must(t, bank.AwaitProgress())
	}
	must(t, bank.Finish(func() {
		for _, n := range s.servers() {
			n.kill()
			n.start(t)
		}
	}))
	must(t, context.Cause(ctx))
	t.Log(bank)
}

func (s *site) refusePlainClients(t *testing.T) {
	for _, n := range s.servers() {
		_, err := s.dial(patient(t), n, "sslmode=disable")
		wantError(t, err, pgerror.InvalidAuthorizationSpecification, "over TLS only")
	}
}

func (s *site) cutLink(t *testing.T) {
	open := s.connect(t)
	_, err := open.Exec(patient(t), "BEGIN; DELETE FROM wide WHERE id < 100")
	must(t, err)
	err = s.cutDuring(t, endlessJoin, func() { partition(t, s.qd.host, s.segments[1].host) })
	wantError(t, err, pgerror.SegmentUnavailable, "seg1")
	s.await(t, "SELECT count(*) FROM wide", "(seg1) is unavailable")
	_, err = open.Exec(patient(t), "COMMIT")
	wantError(t, err, pgerror.SegmentUnavailable, "seg1")

	heal(t)
	s.await(t, "UPDATE wide SET v = v WHERE id < 100", "")
	s.wantAllRows(t)
}

func (s *site) cutMotion(t *testing.T) {
	err := s.cutDuring(t, endlessJoin, func() { partition(t, s.segments[0].host, s.segments[2].host) })
	wantError(t, err, pgerror.SegmentUnavailable, "its connection with seg")
	s.await(t, shortJoin, "seg0 cannot connect to it")
	s.wantAllRows(t) // needs no Motion between them
}

// cutStreams spares the link, which is the only connection that a new QD has before any large result.
func (s *site) cutStreams(t *testing.T) {
	segment := s.segments[1]
	s.qd.kill()
	s.qd.start(t)
	s.await(t, "SELECT count(*) FROM gp_resource_usage", "")
	sockets := run(t, s.qd.host.command("ss", "-Htn", "state", "established", "dst", segment.address())...)
	link := regexp.MustCompile(regexp.QuoteMeta(s.qd.host.ip())+`:(\d+)`).FindAllStringSubmatch(sockets, -1)
	if len(link) != 1 {
		t.Fatalf("want the link alone, got:\n%s", sockets)
	}
	err := s.cutDuring(t, endlessJoin, func() { drop(t, segment.host, s.qd.host, "tcp dport !=", link[0][1]) })
	wantError(t, err, pgerror.SegmentUnavailable, "a stream of rows broke: no heartbeat")
	s.wantAllRows(t)
}

// cutDuring calls cut once a query has begun to give rows, and returns how the query ends.
func (s *site) cutDuring(t *testing.T, sql string, cut func()) error {
	rows, err := s.connect(t).Query(patient(t), sql, pgx.QueryExecModeSimpleProtocol)
	must(t, err)
	defer rows.Close()
	// A client that pauses stalls the streams and the Motions, which must not pass for a cut.
	for count := range 100000 {
		if !rows.Next() {
			t.Fatalf("the query ended before the cut: %v", rows.Err())
		}
		if count == 0 {
			time.Sleep(2 * heartbeatTimeout)
		}
	}
	cut()
	began := time.Now()
	rows.Close()
	t.Logf("it ended %s after the cut", time.Since(began).Round(time.Millisecond))
	return rows.Err()
}

func (s *site) wantAllRows(t *testing.T) {
	var rows int
	if must(t, s.connect(t).QueryRow(patient(t), "SELECT count(*) FROM wide").Scan(&rows)); rows != 60000 {
		t.Fatalf("got %d rows", rows)
	}
}

func (s *site) move(t *testing.T) {
	moved := s.segments[2]
	old := moved.address()
	moved.host = spareHost
	for _, n := range []*server{moved, s.qd} {
		n.kill()
		run(t, "sed", "-i", fmt.Sprintf("s/%s/%s/", old, moved.address()), filepath.Join(n.dir, "node.conf"))
		n.start(t)
	}
	s.await(t, shortJoin, "")
	s.wantAllRows(t)
}

func (s *site) renew(t *testing.T) {
	before := expiry(t, s.segments[0])
	s.qd.kill()
	run(t, qd, "renew", "--dir", s.dir)
	s.qd.start(t)
	s.await(t, shortJoin, "different renewals")
	for _, n := range s.segments {
		n.kill()
		must(t, os.Rename(filepath.Join(s.dir, n.content.String(), "node.pem"), filepath.Join(n.dir, "node.pem")))
		n.start(t)
	}
	s.await(t, shortJoin, "")
	if after := expiry(t, s.segments[0]); after <= before {
		t.Errorf("the certificate expired at %f, and now does at %f", before, after)
	}
}

func expiry(t *testing.T, n *server) float64 {
	response, err := (&http.Client{Transport: new(http.Transport), Timeout: patience}).Get("http://" + n.host.ip() + ":7101/metrics")
	must(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(t, err)
	_, rest, _ := strings.Cut(string(page), `drupe_certificate_expiry_timestamp_seconds{file="node.pem"} `)
	value, _, _ := strings.Cut(rest, "\n")
	seconds, err := strconv.ParseFloat(value, 64)
	must(t, err)
	return seconds
}
