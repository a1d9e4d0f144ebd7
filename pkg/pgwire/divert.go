package pgwire

import (
	"bytes"
	"errors"
	"io"
	"net"
)

// tlsHandshake starts a TLS record. A client starts with a length, whose first byte is zero.
const tlsHandshake = 22

var errDiverted = errors.New("the connection is not a client's")

// divert returns errDiverted if the connection is for the server's Divert.
func (s *Server) divert(c *conn) error {
	switch first, err := c.in.peek(1); {
	case err != nil:
		return errGone
	case first[0] == tlsHandshake && s.Divert != nil:
		return errDiverted
	}
	return nil
}

// rewound returns the socket as it was before anything was read from it.
func (c *conn) rewound() net.Conn {
	return rewound{c.socket, io.MultiReader(bytes.NewReader(c.in.buffered()), c.socket)}
}

type rewound struct {
	net.Conn
	reader io.Reader
}

func (r rewound) Read(b []byte) (int, error) { return r.reader.Read(b) }
