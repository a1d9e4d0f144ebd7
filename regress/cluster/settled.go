package cluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// Unsettled returns nil only if no node has a transaction that is open, prepared or owed a verdict,
// nor a file in pg_twophase.
func (c *Cluster) Unsettled(ctx context.Context) error {
	for _, n := range c.Nodes() {
		view := "pg_prepared_xacts"
		if n == QD {
			view = "gp_distributed_xacts"
		}
		conn, err := c.Connect(ctx, n)
		if err != nil {
			return err
		}
		var rows int
		err = conn.QueryRow(ctx, "SELECT count(*) FROM "+view).Scan(&rows)
		_ = conn.Close(ctx)
		if err != nil {
			return err
		}
		files, err := os.ReadDir(filepath.Join(c.Dir, n.String(), "pg_twophase"))
		if err != nil {
			return err
		}
		if rows+len(files) > 0 {
			return fmt.Errorf("%s has %d rows in %s and %d files in pg_twophase", n, rows, view, len(files))
		}
	}
	return nil
}
