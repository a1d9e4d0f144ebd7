package regress

import (
	"crypto/tls"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"

	"drupe/pkg/dispatch"
	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

func addressOf(c *cluster.Cluster, n cluster.Node) string {
	return net.JoinHostPort(cluster.Host, strconv.Itoa(c.Port(n)))
}

func TestFilesArePrivate(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	connect(t, c, cluster.QD).run("CREATE TABLE t (a int) DISTRIBUTED BY (a)")
	must(t, c.Stop(interrupted))
	must(t, filepath.Walk(c.Dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode() != 0o600 && info.Mode() != fs.ModeDir|0o700 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
	must(t, c.Start(interrupted))
}

func TestOnlyLoopbackIsServed(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	sockets, err := os.ReadFile("/proc/net/tcp")
	must(t, err)
	for _, n := range c.Nodes() {
		// 0A is LISTEN. The address is in the machine's byte order.
		if !regexp.MustCompile(fmt.Sprintf(`(0100007F|7F000001):%04X 0+:0+ 0A`, c.Port(n))).Match(sockets) {
			t.Errorf("%s does not listen on 127.0.0.1 alone", n)
		}
	}
}

func TestEveryPortAsksForSCRAM(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	for _, n := range c.Nodes() {
		config, err := c.Config(n)
		must(t, err)
		var heard strings.Builder
		build := config.BuildFrontend
		config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend { return build(io.TeeReader(r, &heard), w) }
		config.Password = "wrong"
		_, err = pgx.ConnectConfig(interrupted, config)
		wantServerError(t, err, pgerror.InvalidPassword, "password authentication failed")
		if !strings.Contains(heard.String(), "SCRAM-SHA-256") {
			t.Errorf("%s said %q", n, heard.String())
		}
	}
}

func TestSegmentSendsClientsToTheCoordinator(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	config, err := c.Config(0)
	must(t, err)
	clear(config.RuntimeParams)
	_, err = pgx.ConnectConfig(interrupted, config)
	wantServerError(t, err, pgerror.CannotConnectNow, addressOf(c, cluster.QD))
}

func TestLinksNeedTheCoordinatorsCertificate(t *testing.T) {
	t.Parallel()
	c, foreign := newCluster(t), newCluster(t)
	tlsOf := func(c *cluster.Cluster, n cluster.Node) *tls.Config {
		bundle, err := os.ReadFile(filepath.Join(dirOf(c, n), "node.pem"))
		must(t, err)
		config, err := dispatch.TLSConfig(bundle)
		must(t, err)
		return config
	}
	for holder, certificate := range map[string]*tls.Certificate{
		"the coordinator":       &tlsOf(c, cluster.QD).Certificates[0],
		"nobody":                {},
		"another segment":       &tlsOf(c, 1).Certificates[0],
		"a foreign coordinator": &tlsOf(foreign, cluster.QD).Certificates[0],
	} {
		config := tlsOf(c, cluster.QD) // It trusts the segment, so any refusal is the segment's.
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return certificate, nil }
		d := dispatch.Dialer{Address: addressOf(c, 0), TLS: config, DialContext: new(net.Dialer).DialContext, Timeout: stepLimit}
		conn, err := d.Dial(interrupted, dispatch.ForLink, 0)
		if err == nil {
			conn.Close()
		}
		if (err == nil) != (holder == "the coordinator") {
			t.Errorf("with the certificate of %s: got %v", holder, err)
		}
	}
	connect(t, c, cluster.QD).run("CREATE TABLE t (a int) DISTRIBUTED BY (a)")
}
