package session

import (
	"encoding/binary"

	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
)

const (
	maxCachedTexts = 256
	// maxCachedBytes counts texts. Their trees and plans are some tens of times larger.
	maxCachedBytes = 128 << 10
)

// cache holds a session's statements by their exact text.
type cache struct {
	entries map[cacheKey][]*statement
	bytes   int
}

type cacheKey struct {
	text     string
	declared string // the kind of each parameter, and which enum it is
	simple   bool
}

// parse returns the statements of a text, whose parameters have the declared
// types. Those are nil in the simple protocol.
func (c *cache) parse(text string, declared []types.Type) ([]*statement, error) {
	key := keyOf(text, declared)
	if statements, found := c.entries[key]; found {
		return statements, nil
	}
	parsed, err := parse.Parse(text)
	if err != nil {
		return nil, err
	}
	statements := make([]*statement, len(parsed))
	for i := range parsed {
		statements[i] = &statement{parsed: parsed[i], declared: declared}
	}
	c.add(key, statements)
	return statements, nil
}

func keyOf(text string, declared []types.Type) cacheKey {
	kinds := make([]byte, 0, 64)
	for _, t := range declared {
		if kinds = append(kinds, byte(t.Kind)); t.Shape != "" {
			kinds = binary.BigEndian.AppendUint32(kinds, uint32(t.EnumOID()))
		}
	}
	return cacheKey{text, string(kinds), declared == nil}
}

// add evicts at random, which a loop over too many texts cannot defeat.
func (c *cache) add(key cacheKey, statements []*statement) {
	if len(key.text) > maxCachedBytes/4 {
		return
	}
	if c.entries == nil {
		c.entries = map[cacheKey][]*statement{}
	}
	c.bytes += len(key.text)
	for old := range c.entries {
		if len(c.entries) < maxCachedTexts && c.bytes <= maxCachedBytes {
			break
		}
		delete(c.entries, old)
		c.bytes -= len(old.text)
	}
	c.entries[key] = statements
}
