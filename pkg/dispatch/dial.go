package dispatch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"time"

	"drupe/pkg/store"
)

// Version is the version of everything that nodes say to each other.
const Version = 1

// Purpose says what a connection is for.
type Purpose string

// The purposes.
const (
	ForLink   Purpose = "link"
	ForStream Purpose = "stream"
	ForFault  Purpose = "fault" // must get through while a fault holds the link up
	// ForMotions is between segments, and is all that a segment may dial for.
	ForMotions Purpose = "motions"
)

// Epoch numbers the control links of a cluster. A newer link's is higher.
type Epoch uint64

// Hello opens every connection.
type Hello struct {
	Version int
	Purpose Purpose
	Epoch   Epoch           // of the link that a stream belongs to
	From    store.ContentID // the segment that dials
}

// Dialer connects a node to one segment.
type Dialer struct {
	Address string
	TLS     *tls.Config
	// DialContext is net.Dialer's, or stands in for it.
	DialContext func(ctx context.Context, network, address string) (net.Conn, error)
	Timeout     time.Duration
}

// Dial returns a connection that the segment has accepted for a purpose.
func (d *Dialer) Dial(ctx context.Context, purpose Purpose, epoch Epoch) (*Conn, error) {
	return d.dial(ctx, Hello{Purpose: purpose, Epoch: epoch})
}

func (d *Dialer) dial(ctx context.Context, hello Hello) (*Conn, error) {
	hello.Version = Version
	ctx, cancel := context.WithTimeout(ctx, d.Timeout)
	defer cancel()
	raw, err := d.DialContext(ctx, "tcp", d.Address)
	if err != nil {
		return nil, err
	}
	c := newConn(tls.Client(raw, d.TLS))
	var refusal string
	err = c.Within(ctx, func() error {
		if err := c.WriteJSON(hello); err != nil {
			return err
		}
		return c.ReadJSON(&refusal)
	})
	if stranger, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		err = explainStranger(d.TLS.Certificates[0].Leaf, stranger.Cert)
	} else if refusal != "" {
		err = errors.New(refusal)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Accept answers Dial.
func Accept(ctx context.Context, raw net.Conn, config *tls.Config) (*Conn, Hello, error) {
	c := newConn(tls.Server(raw, config))
	var hello Hello
	err := c.Within(ctx, func() error {
		if err := c.ReadJSON(&hello); err != nil {
			return err
		}
		err := hello.checkHolder(c.tls.ConnectionState().PeerCertificates[0])
		if hello.Version != Version {
			err = fmt.Errorf("the coordinator speaks link version %d and the segment version %d", hello.Version, Version)
		}
		if err != nil {
			return errors.Join(err, c.WriteJSON(err.Error()))
		}
		return c.WriteJSON("")
	})
	return c, hello, err
}

// checkHolder refuses a certificate that is not for the hello's purpose.
func (h Hello) checkHolder(c *x509.Certificate) error {
	if h.Purpose != ForMotions {
		return c.VerifyHostname(coordinatorName)
	}
	if c.Subject.CommonName != h.From.String() {
		return fmt.Errorf("the certificate of %s is in the place of %s's", c.Subject.CommonName, h.From)
	}
	return c.VerifyHostname(segmentName)
}

// Within runs an exchange, and breaks the connection if ctx ends first.
func (c *Conn) Within(ctx context.Context, exchange func() error) error {
	stop := context.AfterFunc(ctx, c.Close)
	err := exchange()
	if !stop() {
		return context.Cause(ctx)
	}
	return err
}
