package node

// The certificates that clients meet. Those among nodes are package dispatch's.

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"time"

	"drupe/pkg/catalog"
	"drupe/pkg/pgwire"
	"drupe/pkg/store"
)

const (
	serverCertificateFile, serverKeyFile = "server.crt", "server.key"
	// ownerFile, in the cluster's directory, lets its reader log in as the first
	// superuser. So the cluster can be started whatever becomes of that password.
	ownerFile   = "owner.pem"
	ownerRecord = "owner's certificate"
)

// selfSigned is a certificate in DER, and it and its key in PEM.
type selfSigned struct{ der, certificate, key []byte }

// newSelfSigned uses ECDSA, since Ed25519 names no hash for channel binding to take.
func newSelfSigned(name string, hosts ...string) (selfSigned, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return selfSigned{}, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: time.Unix(0, 0), NotAfter: time.Now().AddDate(20, 0, 0),
		DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	return selfSigned{
		der, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
	}, cmp.Or(err, keyErr)
}

func (n *Node) loadClientTLS() (*pgwire.TLS, error) {
	t, path := &pgwire.TLS{OwnerRole: catalog.FirstSuperuserName}, n.FS.PathJoin(n.Dir, serverCertificateFile)
	certificate, err := store.ReadFile(n.FS, path)
	key, keyErr := store.ReadFile(n.FS, n.FS.PathJoin(n.Dir, serverKeyFile))
	if err = cmp.Or(err, keyErr); err == nil {
		t.Certificate, err = tls.X509KeyPair(certificate, key)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the certificate in %s: %w", path, err)
	}
	t.Required = !n.Listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	_, err = n.Store.Load(ownerRecord, &t.Owner)
	return t, err
}
