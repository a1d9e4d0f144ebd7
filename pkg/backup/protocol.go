package backup

import (
	"context"
	"fmt"
	"time"

	"drupe/pkg/dispatch"
	"drupe/pkg/store"
)

const (
	// holdLimit leaves a timer room to be late, and still keeps a hold under 100 ms.
	holdLimit = 60 * time.Millisecond
	// patience is how long a backup waits for a node's next message. A node waits
	// twice that, since the backup may be waiting for another.
	patience   = time.Minute
	chunkBytes = 1 << 20
)

// step is what a backup asks of a node: hold and cut until all nodes have cut in time,
// then send. The node speaks first, once it has its checkpoint.
type step string

const (
	hold step = "hold"
	cut  step = "cut"
	// send is answered with the list of files, their bytes in chunks, and a last
	// answer once the node has cleaned up.
	send step = "send"
)

type answer struct {
	Error string

	Identity store.Identity // at first
	Segments []string       // at first, from the QD: their addresses

	Held    time.Duration // to cut
	Expired bool          // to cut

	Files []store.ImageFile // to send
}

// within breaks the connection if an exchange outlasts the limit or ctx.
func within(ctx context.Context, conn *dispatch.Conn, limit time.Duration, exchange func() error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer within %s", limit))
	defer cancel()
	return conn.Within(ctx, exchange)
}
