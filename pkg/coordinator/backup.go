package coordinator

import (
	"context"
	"net"

	"drupe/pkg/backup"
	"drupe/pkg/dispatch"
)

// serveBackups returns the server of those who speak to the QD as a node would. Only a backup does.
func (c *coordinator) serveBackups() func(context.Context, net.Conn) {
	source := backup.NewSource(c.Store, c.Log, c.ready, c.segments)
	return func(ctx context.Context, raw net.Conn) {
		opening, cancel := context.WithTimeout(ctx, c.Settings.SegmentHeartbeatTimeout)
		defer cancel()
		conn, hello, err := dispatch.Accept(opening, raw, c.TLS)
		if err != nil {
			c.Log.Info("refused a connection for a backup", "client", raw.RemoteAddr(), "reason", err)
		} else if hello.Purpose == dispatch.ForBackup {
			source.Serve(ctx, conn)
		}
	}
}
