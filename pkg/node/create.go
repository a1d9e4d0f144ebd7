package node

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/dispatch"
	"drupe/pkg/store"
)

const certificateFile = "node.pem"

// credentials are what the nodes of a cluster start with.
type credentials struct {
	authority     *dispatch.Authority
	password      *access.Verifier
	server, owner selfSigned
}

// CreateCluster makes the directories of a QD and its segments inside c.Dir,
// and returns the superuser's password.
func CreateCluster(c Config, segments int) (password string, err error) {
	if segments < 1 || segments > store.MaxSegments {
		return "", fmt.Errorf("a cluster has 1 to %d segments, not %d", store.MaxSegments, segments)
	}
	cluster, password := rand.Text(), rand.Text()
	var (
		with credentials
		errs [4]error
	)
	with.authority, errs[0] = dispatch.NewAuthority(cluster)
	with.password, errs[1] = access.NewVerifier(password)
	with.server, errs[2] = newSelfSigned("localhost")
	with.owner, errs[3] = newSelfSigned(catalog.FirstSuperuserName)
	if err := cmp.Or(errs[:]...); err != nil {
		return "", err
	}
	for content := store.Coordinator; int(content) < segments; content++ {
		identity := store.Identity{
			Format: store.FormatVersion, Cluster: cluster, Store: rand.Text(), Content: content, Segments: segments,
		}
		if err := create(c, identity, with); err != nil {
			return "", err
		}
	}
	return password, store.WriteFile(c.FS, c.FS.PathJoin(c.Dir, ownerFile), slices.Concat(with.owner.key, with.owner.certificate))
}

func create(c Config, identity store.Identity, with credentials) error {
	parent, name := c.Dir, identity.Content.String()
	c.Dir = c.FS.PathJoin(parent, name)
	if _, err := c.FS.Stat(c.Dir); err == nil {
		return fmt.Errorf("%s exists already", c.Dir)
	}
	bundle, err := with.authority.Issue(identity.Content)
	if err != nil {
		return err
	}
	if err := store.MakeDir(c.FS, parent, name); err != nil {
		return err
	}
	for file, contents := range map[string][]byte{
		certificateFile: bundle, serverCertificateFile: with.server.certificate, serverKeyFile: with.server.key,
	} {
		if err := store.WriteFile(c.FS, c.FS.PathJoin(c.Dir, file), contents); err != nil {
			return err
		}
	}
	s, err := store.Create(c.storeConfig(), identity)
	if err != nil {
		return err
	}
	s.Save(ownerRecord, with.owner.der, store.Forced)
	catalog.Initialize(s, with.password)
	return s.Close()
}
