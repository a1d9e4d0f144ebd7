package backup

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"drupe/pkg/store"
)

const manifestName = "manifest.json"

// Manifest describes a backup. It is written last, so a backup without one is unfinished.
type Manifest struct {
	Format   int
	Cluster  string
	Segments int
	Taken    time.Time     // by the clock of the machine that took it
	Held     time.Duration // the longest that a node held its writes up
	Files    []File
	SHA256   string // of the manifest, with this field empty
}

// File is a file of a backup.
type File struct {
	Path   string
	Bytes  int64
	SHA256 string
}

// measure copies a file's bytes, and describes them.
func measure(path string, to io.Writer, from io.Reader) (File, error) {
	hash := sha256.New()
	n, err := io.CopyBuffer(io.MultiWriter(to, hash), from, make([]byte, chunkBytes))
	return File{path, n, fmt.Sprintf("%x", hash.Sum(nil))}, err
}

func totalBytes(files []File) (total int64) {
	for _, f := range files {
		total += f.Bytes
	}
	return total
}

// String sums the backup up.
func (m *Manifest) String() string {
	return fmt.Sprintf("%.1f MB from %d segments, as of %s", float64(totalBytes(m.Files))/1e6, m.Segments, m.Taken.Format(time.RFC3339))
}

// sealed returns the manifest's text, with its checksum.
func (m *Manifest) sealed() []byte {
	c := *m
	c.SHA256 = ""
	bare, _ := json.Marshal(c) // its types cannot fail
	c.SHA256 = fmt.Sprintf("%x", sha256.Sum256(bare))
	text, _ := json.MarshalIndent(c, "", "\t")
	return append(text, '\n')
}

func (m *Manifest) write(t *target) error {
	if err := t.sync(); err != nil {
		return err
	}
	if _, err := t.write(manifestName, bytes.NewReader(m.sealed())); err != nil {
		return err
	}
	return t.sync()
}

// ReadManifest reads the manifest of the backup in dir, and checks that alone.
func ReadManifest(dir string) (*Manifest, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(dir, manifestName))
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s: it is not a backup, or the backup did not finish", dir, manifestName)
	}
	if err != nil {
		return nil, err
	}
	m := new(Manifest)
	switch err := json.Unmarshal(text, m); {
	case err == nil && m.Format > store.FormatVersion:
		return nil, fmt.Errorf("the backup in %s has format version %d, and this program reads up to version %d", dir, m.Format, store.FormatVersion)
	case err != nil || !bytes.Equal(text, m.sealed()):
		return nil, damaged(dir, manifestName, "does not match its checksum")
	}
	return m, nil
}

func damaged(dir, file, how string) error {
	return fmt.Errorf("the backup in %s is damaged: %s %s", dir, file, how)
}
