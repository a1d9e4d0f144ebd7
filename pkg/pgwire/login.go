package pgwire

import (
	"cmp"
	"crypto/sha512"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgproto3/v2"
	"github.com/xdg-go/scram"

	"drupe/pkg/access"
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

const (
	mechanism      = "SCRAM-SHA-256"
	boundMechanism = mechanism + "-PLUS"
	// requestMajor stands where a protocol's major version would, in the requests
	// for encryption and for a cancel.
	requestMajor = 1234
)

// login returns the start-up parameters of a client that has proved who it is.
func (s *Server) login(c *conn) (_ map[string]string, err error) {
	if !s.logins.TryAcquire(1) {
		return nil, pgerror.New(pgerror.TooManyConnections, "sorry, too many clients already")
	}
	defer s.logins.Release(1)
	deadline := time.Now().Add(s.loginTimeout)
	c.setDeadline(deadline)
	defer func() {
		if c.setDeadline(time.Time{}); errors.Is(err, errGone) && !time.Now().Before(deadline) {
			err = pgerror.New(pgerror.QueryCanceled, "canceling authentication due to timeout")
		}
	}()

	if err := s.divert(c); err != nil {
		return nil, err
	}
	params, err := s.startup(c)
	if err != nil {
		return nil, err
	}
	if s.tls != nil && s.tls.Required && c.secure == nil {
		return nil, pgerror.New(pgerror.InvalidAuthorizationSpecification, "this node listens beyond loopback, and takes clients over TLS only").
			WithHint("Connect with sslmode=require or verify-full.")
	}
	for name, value := range params {
		if err := types.ValidateText([]byte(name + "=" + value)); err != nil {
			return nil, err
		}
	}
	if params["user"] == "" {
		return nil, pgerror.New(pgerror.InvalidAuthorizationSpecification, "no PostgreSQL user name specified in startup packet")
	}
	params["database"] = cmp.Or(params["database"], params["user"])
	if !c.isOwner(s.tls, params["user"]) {
		if err := s.authenticate(c, params["user"]); err != nil {
			return nil, err
		}
	}
	c.put((&pgproto3.AuthenticationOk{}).Encode(c.out))
	return params, nil
}

func (s *Server) startup(c *conn) (map[string]string, error) {
	for range 3 { // a client may ask for two kinds of encryption first
		msg, newer, err := c.receiveStartup()
		if err != nil {
			return nil, err
		}
		switch msg := msg.(type) {
		case *pgproto3.StartupMessage:
			c.negotiate(msg.Parameters, newer)
			return msg.Parameters, nil
		case *pgproto3.CancelRequest:
			s.cancel(int32(msg.ProcessID), msg.SecretKey)
			return nil, errGone
		case *pgproto3.SSLRequest:
			if s.tls != nil && c.secure == nil {
				if err := c.encrypt(s.tls); err != nil {
					return nil, err
				}
				continue
			}
		}
		c.out = append(c.out, 'N')
		c.flush()
	}
	return nil, violation("too many requests for encryption")
}

// receiveStartup reads a packet, and reports whether it asks for a minor
// version after 3.0.
func (c *conn) receiveStartup() (msg pgproto3.FrontendMessage, newer bool, err error) {
	packet, err := c.in.peek(4)
	if err != nil {
		return nil, false, errGone
	}
	length := binary.BigEndian.Uint32(packet)
	if length < 8 || length > maxLoginBytes {
		return nil, false, violation("invalid length of startup packet")
	}
	if packet, err = c.in.peek(int(length)); err != nil {
		return nil, false, errGone
	}
	switch major, minor := binary.BigEndian.Uint16(packet[4:]), binary.BigEndian.Uint16(packet[6:]); major {
	case 3:
		newer = minor > 0
		clear(packet[6:8]) // pgproto3 would refuse it
	case requestMajor:
	default:
		return nil, false, pgerror.New(pgerror.FeatureNotSupported,
			"unsupported frontend protocol %d.%d: server supports 3.0 to 3.0", major, minor)
	}
	msg, err = decode(c.decoder.ReceiveStartupMessage)
	return msg, newer, err
}

// negotiate declines a newer protocol and all of its extensions, which it takes
// out of params.
func (c *conn) negotiate(params map[string]string, newer bool) {
	extensions := slices.DeleteFunc(slices.Sorted(maps.Keys(params)), func(name string) bool {
		return !strings.HasPrefix(name, "_pq_.")
	})
	if !newer && len(extensions) == 0 {
		return
	}
	out := binary.BigEndian.AppendUint32(c.begin('v'), pgproto3.ProtocolVersionNumber)
	out = binary.BigEndian.AppendUint32(out, uint32(len(extensions)))
	for _, name := range extensions {
		out = append(append(out, name...), 0)
		delete(params, name)
	}
	c.finish(out)
}

func (s *Server) authenticate(c *conn, user string) error {
	v := s.backend.Password(user)
	known := v != nil
	if !known {
		v = s.mockVerifier(user)
	}
	// The name inside the exchange is ignored, and clients leave it empty.
	server, err := scram.SHA256.NewServer(func(string) (scram.StoredCredentials, error) { return v.Credentials(), nil })
	if err != nil {
		return err
	}
	binding, offered := c.channelBinding(s.tls), []string{mechanism}
	if binding.IsSupported() {
		offered = []string{boundMechanism, mechanism}
	}
	exchange := server.NewConversationWithChannelBinding(binding)

	first, err := ask[*pgproto3.SASLInitialResponse](c, pgproto3.AuthTypeSASL, &pgproto3.AuthenticationSASL{AuthMechanisms: offered})
	switch {
	case err != nil:
		return err
	case !slices.Contains(offered, first.AuthMechanism):
		return violation("client selected an invalid SASL authentication mechanism")
	case (first.AuthMechanism == boundMechanism) != strings.HasPrefix(string(first.Data), "p="):
		return violation("malformed SCRAM message")
	}
	challenge, err := exchange.Step(string(first.Data))
	if err != nil {
		return violation("malformed SCRAM message")
	}

	proof, err := ask[*pgproto3.SASLResponse](c, pgproto3.AuthTypeSASLContinue,
		&pgproto3.AuthenticationSASLContinue{Data: []byte(challenge)})
	if err != nil {
		return err
	}
	signature, err := exchange.Step(string(proof.Data))
	if err != nil || !exchange.Valid() || !known {
		return pgerror.New(pgerror.InvalidPassword, `password authentication failed for user "%s"`, user)
	}
	c.put((&pgproto3.AuthenticationSASLFinal{Data: []byte(signature)}).Encode(c.out))
	return nil
}

// ask sends a step of authentication, whose type decides that the answer is a T.
func ask[T pgproto3.FrontendMessage](c *conn, authType uint32, request pgproto3.BackendMessage) (answer T, err error) {
	c.put(request.Encode(c.out))
	c.flush()
	if err := c.decoder.SetAuthType(authType); err != nil {
		return answer, err
	}
	kind, err := c.await("pX", maxLoginBytes)
	if err != nil {
		return answer, err
	}
	if kind == 'X' {
		return answer, errGone
	}
	msg, err := decode(c.decoder.Receive)
	if err != nil {
		return answer, err
	}
	return msg.(T), nil
}

// mockVerifier makes an unknown user look like a known one: its salt is the same at
// every attempt.
func (s *Server) mockVerifier(user string) *access.Verifier {
	sum := sha512.Sum512([]byte(s.mockSecret + user))
	return &access.Verifier{Salt: sum[:access.SaltBytes], StoredKey: sum[32:], Iterations: access.Iterations}
}
