package dispatch

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"time"

	"drupe/pkg/store"
)

// A certificate says what kind of node its holder is. Which segment it is, the
// link's handshake checks, since it can name the cause of a mismatch.
const (
	coordinatorName = "coordinator"
	segmentName     = "segment"

	certificateYears = 20
)

// Authority signs the certificates of one cluster. Its key is never stored, so nobody
// can add a node; a renewal replaces the authority, and shuts the old certificates out.
type Authority struct {
	cert *x509.Certificate
	key  ed25519.PrivateKey
}

// NewAuthority makes a new authority for a cluster.
func NewAuthority(cluster string) (*Authority, error) {
	template := newTemplate("Drupe cluster " + cluster)
	template.IsCA, template.BasicConstraintsValid, template.KeyUsage = true, true, x509.KeyUsageCertSign
	public, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, key)
	if err != nil {
		return nil, err
	}
	cert, err := x509.ParseCertificate(der)
	return &Authority{cert, key}, err
}

func newTemplate(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject:   pkix.Name{CommonName: name},
		NotBefore: time.Unix(0, 0), // so that a clock that is behind does no harm
		NotAfter:  time.Now().AddDate(certificateYears, 0, 0),
	}
}

// Issue returns a node's bundle in PEM: its certificate, the authority's, and its key.
func (a *Authority) Issue(node store.ContentID) ([]byte, error) {
	template := newTemplate(node.String())
	template.DNSNames = []string{segmentName}
	if node == store.Coordinator {
		template.DNSNames = []string{coordinatorName}
	}
	public, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, a.cert, public, a.key)
	if err != nil {
		return nil, err
	}
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	var bundle []byte
	for _, block := range []*pem.Block{
		{Type: "CERTIFICATE", Bytes: cert}, {Type: "CERTIFICATE", Bytes: a.cert.Raw}, {Type: "PRIVATE KEY", Bytes: keyDER},
	} {
		bundle = append(bundle, pem.EncodeToMemory(block)...)
	}
	return bundle, err
}

// TLSConfig returns the configuration, for dialling and for accepting, of the
// node that a bundle was issued to.
func TLSConfig(bundle []byte) (*tls.Config, error) {
	pair, err := tls.X509KeyPair(bundle, bundle)
	if err != nil {
		return nil, err
	}
	if len(pair.Certificate) != 2 {
		return nil, errors.New("the authority's certificate is missing")
	}
	authority, err := x509.ParseCertificate(pair.Certificate[1])
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	pool.AddCert(authority)
	return &tls.Config{
		MinVersion:   tls.VersionTLS13,
		Certificates: []tls.Certificate{pair},
		RootCAs:      pool,
		ServerName:   segmentName,
		ClientCAs:    pool,
		ClientAuth:   tls.RequireAndVerifyClientCert,

		SessionTicketsDisabled:      true,
		DynamicRecordSizingDisabled: true, // small records cost a system call each
	}, nil
}

// explainStranger says why a certificate is not from the authority that signed ours.
func explainStranger(ours, theirs *x509.Certificate) error {
	if ours.Issuer.CommonName == theirs.Issuer.CommonName {
		return errors.New("its certificate and the coordinator's are from different renewals")
	}
	return errors.New("its data directory and the coordinator's belong to different clusters")
}
