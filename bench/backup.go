package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"drupe/pkg/backup"
)

// backupHold takes backups for as long as pgbench commits beside the sales table, and
// measures the longest that any of them held a node's writes up.
func backupHold(ctx context.Context, s *server) (result sample, err error) {
	if err := s.needSales(ctx); err != nil {
		return sample{}, err
	}
	load := make(chan error, 1)
	go func() {
		_, err := inserts(twelveRows, "prepared")(ctx, s)
		load <- err
	}()
	dest := filepath.Join(s.dir, "backup")
	for len(load) == 0 && err == nil {
		var m *backup.Manifest
		if err = s.cluster.Backup(ctx, dest); err == nil {
			m, err = backup.ReadManifest(dest)
		}
		if err == nil {
			result.value, err = max(result.value, m.Held.Seconds()), os.RemoveAll(dest)
		}
	}
	return result, errors.Join(err, <-load)
}
