package dispatch

// What a backup needs of connections. It shows the coordinator's certificate to every node.

// ForBackup is the one purpose for which the coordinator is dialled too.
const ForBackup Purpose = "backup"

// ToCoordinator returns a dialer that expects the coordinator at its address.
func (d Dialer) ToCoordinator() Dialer {
	d.TLS = d.TLS.Clone()
	d.TLS.ServerName = coordinatorName
	return d
}

// WriteChunk sends some bytes.
func (c *Conn) WriteChunk(chunk []byte) error { return c.write(appendChunk(nil, chunk)) }

// ReadChunk receives what WriteChunk sent, into buf if it has room.
func (c *Conn) ReadChunk(buf []byte) ([]byte, error) { return c.readFrame(buf) }
