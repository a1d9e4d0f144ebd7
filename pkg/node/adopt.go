package node

import (
	"cmp"
	"crypto/rand"
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/store"
)

// AdoptCluster makes a new cluster of the stores in c.Dir, which were restored from a backup.
// It shares no identity and no certificate with the old one, so their nodes refuse each other.
func AdoptCluster(c Config, segments int, hosts ...string) error {
	cluster := rand.Text()
	owner, err := newSelfSigned(catalog.FirstSuperuserName)
	if err != nil {
		return err
	}
	for content := store.Coordinator; int(content) < segments; content++ {
		config := c
		config.Dir = c.FS.PathJoin(c.Dir, content.String())
		s, err := store.Open(config.storeConfig())
		if err != nil {
			return err
		}
		s.Rename(cluster)
		s.Save(ownerRecord, owner.der, store.Forced)
		if err := s.Close(); err != nil {
			return err
		}
	}
	// A node does not start without these, so none can with the old identity.
	return cmp.Or(
		IssueCertificates(c.FS, c.Dir, cluster, segments), issueServerCertificate(c.FS, c.Dir, segments, hosts),
		store.WriteFile(c.FS, c.FS.PathJoin(c.Dir, ownerFile), slices.Concat(owner.key, owner.certificate)), store.SyncDir(c.FS, c.Dir))
}
