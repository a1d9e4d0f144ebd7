package node

import (
	"crypto/rand"
	"fmt"

	"github.com/xdg-go/scram"

	"drupe/pkg/dispatch"
	"drupe/pkg/store"
)

const (
	// Superuser is the name of the only role.
	Superuser = "postgres"

	certificateFile = "node.pem"
	superuserRecord = "role " + Superuser
	scramIterations = 4096
)

// role is a SCRAM-SHA-256 verifier. No node keeps the password.
type role struct {
	Salt, StoredKey, ServerKey []byte
	Iterations                 int
}

// CreateCluster makes the directories of a QD and its segments inside c.Dir,
// and returns the superuser's password.
func CreateCluster(c Config, segments int) (password string, err error) {
	if segments < 1 || segments > store.MaxSegments {
		return "", fmt.Errorf("a cluster has 1 to %d segments, not %d", store.MaxSegments, segments)
	}
	cluster, password := rand.Text(), rand.Text()
	superuser, err := newRole(password)
	if err != nil {
		return "", err
	}
	authority, err := dispatch.NewAuthority(cluster)
	if err != nil {
		return "", err
	}
	for content := store.Coordinator; int(content) < segments; content++ {
		identity := store.Identity{
			Format: store.FormatVersion, Cluster: cluster, Store: rand.Text(), Content: content, Segments: segments,
		}
		if err := create(c, identity, authority, superuser); err != nil {
			return "", err
		}
	}
	return password, nil
}

func newRole(password string) (role, error) {
	client, err := scram.SHA256.NewClient(Superuser, password, "")
	if err != nil {
		return role{}, err
	}
	salt := rand.Text()
	stored, err := client.GetStoredCredentialsWithError(scram.KeyFactors{Salt: salt, Iters: scramIterations})
	return role{[]byte(salt), stored.StoredKey, stored.ServerKey, scramIterations}, err
}

func create(c Config, identity store.Identity, authority *dispatch.Authority, superuser role) error {
	parent, name := c.Dir, identity.Content.String()
	c.Dir = c.FS.PathJoin(parent, name)
	if _, err := c.FS.Stat(c.Dir); err == nil {
		return fmt.Errorf("%s exists already", c.Dir)
	}
	bundle, err := authority.Issue(identity.Content)
	if err != nil {
		return err
	}
	if err := store.MakeDir(c.FS, parent, name); err != nil {
		return err
	}
	if err := store.WriteFile(c.FS, c.FS.PathJoin(c.Dir, certificateFile), bundle); err != nil {
		return err
	}
	s, err := store.Create(c.storeConfig(), identity)
	if err != nil {
		return err
	}
	s.Save(superuserRecord, superuser, store.Forced)
	return s.Close()
}
