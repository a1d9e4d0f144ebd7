package store

import (
	"fmt"
	"strconv"
)

// FormatVersion is the version of everything in a node's directory.
const FormatVersion = 1

// ContentID numbers the segments from zero.
type ContentID int16

// Coordinator is the QD's content id.
const Coordinator ContentID = -1

// MaxSegments is the size of the largest cluster.
const MaxSegments = 64

// DBID returns the number that operators know the node by.
func (c ContentID) DBID() int { return int(c) + 2 }

// ContentOf is the inverse of DBID.
func ContentOf(dbid int) ContentID { return ContentID(dbid - 2) }

// String returns the node's name: qd, seg0, seg1 and so on.
func (c ContentID) String() string {
	if c == Coordinator {
		return "qd"
	}
	return "seg" + strconv.Itoa(int(c))
}

// Identity is fixed when a store is created, or restored from a backup.
type Identity struct {
	Format   int
	Cluster  string // random; the same on all nodes
	Store    string // random; tells this store from one made in its place
	Content  ContentID
	Segments int
}

const identityName = "identity"

func (s *Store) loadIdentity() error {
	found, err := s.Load(identityName, &s.identity)
	switch {
	case err != nil:
		return err
	case !found:
		return fmt.Errorf("the store in %s has no identity: its creation did not finish", s.dir)
	case s.identity.Format > FormatVersion:
		return fmt.Errorf("the store in %s has format version %d, and this program reads up to version %d",
			s.dir, s.identity.Format, FormatVersion)
	}
	return nil
}

// Rename moves a store that no node runs on to another cluster.
func (s *Store) Rename(cluster string) {
	s.identity.Cluster = cluster
	s.Save(identityName, s.identity, Forced)
}

// Identity says which node of which cluster the store belongs to.
func (s *Store) Identity() Identity { return s.identity }
