package pgwire

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"

	"github.com/xdg-go/scram"
)

// TLS is how a server encrypts the connections that ask for it.
type TLS struct {
	Certificate tls.Certificate
	// Required refuses a login without TLS. A cancel request may still come in the clear, as libpq's does.
	Required bool
	// Owner is the client certificate whose holder may log in as OwnerRole without a password.
	Owner     []byte
	OwnerRole string
}

// encrypt answers a request for TLS.
func (c *conn) encrypt(t *TLS) error {
	if len(c.in.buffered()) > 0 { // which somebody in between may have put there
		return violation("received unencrypted data after SSL request")
	}
	c.out = append(c.out, 'S')
	c.flush()
	secure := tls.Server(c.socket, &tls.Config{
		MinVersion: tls.VersionTLS12, Certificates: []tls.Certificate{t.Certificate}, ClientAuth: tls.RequestClientCert,
		SessionTicketsDisabled:      true,
		DynamicRecordSizingDisabled: true, // small records cost a system call each
	})
	if err := secure.Handshake(); err != nil {
		c.log.Info("a TLS handshake failed", "client", c.socket.RemoteAddr(), "reason", err)
		return errGone
	}
	c.secure, c.sink, c.in.source = secure, secure, secure
	return nil
}

// isOwner relies on the handshake, in which the client proved that it has its certificate's key.
func (c *conn) isOwner(t *TLS, user string) bool {
	if c.secure == nil || user != t.OwnerRole {
		return false
	}
	shown := c.secure.ConnectionState().PeerCertificates
	return len(shown) > 0 && bytes.Equal(shown[0].Raw, t.Owner)
}

// channelBinding returns what ties a SCRAM exchange to the server's certificate. It is
// zero without TLS, and for a certificate whose signature names no hash.
func (c *conn) channelBinding(t *TLS) scram.ChannelBinding {
	if c.secure == nil {
		return scram.ChannelBinding{}
	}
	// The library takes the client's view, in which the server is the peer.
	binding, _ := scram.NewTLSServerEndpointBinding(&tls.ConnectionState{PeerCertificates: []*x509.Certificate{t.Certificate.Leaf}})
	return binding
}
