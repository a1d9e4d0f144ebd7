package node

// The certificates of a cluster, as files in the directories of its nodes.

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2/vfs"

	"drupe/pkg/dispatch"
	"drupe/pkg/store"
)

const certificateFile = "node.pem"

// IssueCertificates gives each node of a cluster a certificate from a new authority, in
// dir/qd, dir/seg0 and so on. It makes those that do not exist.
func IssueCertificates(fs vfs.FS, dir, cluster string, segments int) error {
	authority, err := dispatch.NewAuthority(cluster)
	for content := store.Coordinator; int(content) < segments && err == nil; content++ {
		var bundle []byte
		if bundle, err = authority.Issue(content); err == nil {
			err = Hand(fs, dir, content, certificateFile, bundle)
		}
	}
	return err
}

// issueServerCertificate gives all nodes one certificate to show to clients.
func issueServerCertificate(fs vfs.FS, dir string, segments int, hosts []string) error {
	server, err := newSelfSigned("localhost", hosts...)
	for content := store.Coordinator; int(content) < segments && err == nil; content++ {
		err = cmp.Or(Hand(fs, dir, content, serverKeyFile, server.key), Hand(fs, dir, content, serverCertificateFile, server.certificate))
	}
	return err
}

// Hand durably adds or replaces a file of a node, in the cluster's directory.
func Hand(fs vfs.FS, dir string, to store.ContentID, name string, contents []byte) error {
	if err := store.MakeDir(fs, dir, to.String()); err != nil {
		return err
	}
	path := fs.PathJoin(dir, to.String(), name)
	if err := store.WriteFile(fs, path+".new", contents); err != nil {
		return err
	}
	return cmp.Or(fs.Rename(path+".new", path), store.SyncDir(fs, fs.PathDir(path)))
}

// Renew replaces the certificates of the cluster whose QD is in c.Dir, and returns its
// number of segments. The one for clients stays, unless hosts are given for a new one.
func Renew(c Config, hosts []string) (segments int, err error) {
	s, err := store.Open(c.storeConfig())
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	id, dir := s.Identity(), c.FS.PathDir(c.Dir)
	if id.Content != store.Coordinator {
		return 0, fmt.Errorf("%s is the data directory of %s, and not the coordinator's", c.Dir, id.Content)
	}
	if err = IssueCertificates(c.FS, dir, id.Cluster, id.Segments); err == nil && len(hosts) > 0 {
		err = issueServerCertificate(c.FS, dir, id.Segments, hosts)
	}
	return id.Segments, err
}
