package node

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/store"
)

// CreateCluster makes the directories of a QD and its segments inside c.Dir, and returns
// the superuser's password. Clients can verify the nodes as localhost, or as any of the hosts.
func CreateCluster(c Config, segments int, hosts ...string) (password string, err error) {
	if segments < 1 || segments > store.MaxSegments {
		return "", fmt.Errorf("a cluster has 1 to %d segments, not %d", store.MaxSegments, segments)
	}
	for content := store.Coordinator; int(content) < segments; content++ {
		dir := c.FS.PathJoin(c.Dir, content.String())
		if _, err := c.FS.Stat(dir); err == nil {
			return "", fmt.Errorf("%s exists already", dir)
		}
	}
	cluster, password := rand.Text(), rand.Text()
	verifier, err := access.NewVerifier(password)
	owner, ownerErr := newSelfSigned(catalog.FirstSuperuserName)
	if err := cmp.Or(err, ownerErr); err != nil {
		return "", err
	}
	if err := cmp.Or(IssueCertificates(c.FS, c.Dir, cluster, segments), issueServerCertificate(c.FS, c.Dir, segments, hosts)); err != nil {
		return "", err
	}
	for content := store.Coordinator; int(content) < segments; content++ {
		identity := store.Identity{
			Format: store.FormatVersion, Cluster: cluster, Store: rand.Text(), Content: content, Segments: segments,
		}
		if err := createStore(c, identity, verifier, owner); err != nil {
			return "", err
		}
	}
	return password, store.WriteFile(c.FS, c.FS.PathJoin(c.Dir, ownerFile), slices.Concat(owner.key, owner.certificate))
}

func createStore(c Config, identity store.Identity, password *access.Verifier, owner selfSigned) error {
	c.Dir = c.FS.PathJoin(c.Dir, identity.Content.String())
	s, err := store.Create(c.storeConfig(), identity)
	if err != nil {
		return err
	}
	s.Save(ownerRecord, owner.der, store.Forced)
	catalog.Initialize(s, password)
	return s.Close()
}
