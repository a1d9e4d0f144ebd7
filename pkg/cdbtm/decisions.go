package cdbtm

import (
	"context"
	"encoding/binary"
	"time"

	"drupe/pkg/fault"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// The decision log has a key for each transaction that the QD has committed and
// that some writer has yet to acknowledge. Deleting the key is the FORGET record.

// forgetDelay gathers many FORGETs into one write.
const forgetDelay = 10 * time.Millisecond

func recordDecision(b store.Batch, gxid Gxid, writers segmentSet) {
	b.Set(store.Decisions.Key(uint64(gxid)), binary.AppendUvarint(nil, uint64(writers)))
}

func (c *Coordinator) loadDecisions() error {
	return c.Store.Each(store.Decisions.All(), func(key, value []byte) error {
		d := vector.NewDecoder(value)
		gxid, writers := Gxid(store.Number(key)), segmentSet(d.Uint())
		if d.Err() != nil {
			return d.Err()
		}
		c.Log.Info("recovering a committed transaction", "gxid", gxid)
		c.machine.restore(gxid, writers)
		return nil
	})
}

func (c *Coordinator) forget(gxid Gxid) {
	c.finishing.end(gxid)
	c.forgettable = append(c.forgettable, gxid)
	raise(c.mayForget)
}

func (c *Coordinator) runForgets(ctx context.Context) {
	for last := false; !last; {
		select {
		case <-ctx.Done():
			last = true // a clean stop leaves the next start nothing to recover
		case <-c.mayForget:
			time.Sleep(forgetDelay)
		}
		c.mu.Lock()
		gxids := c.forgettable
		c.forgettable = nil
		c.mu.Unlock()

		b := c.Store.NewBatch()
		for _, gxid := range gxids {
			// A record that stays does no harm: the next start finds it acknowledged.
			if skip, err := c.Faults.Hit(ctx, fault.BeforeForget); !skip && err == nil {
				b.Delete(store.Decisions.Key(uint64(gxid)))
			}
		}
		c.Store.Commit(b, store.Unforced)

		c.mu.Lock()
		for _, gxid := range gxids {
			c.machine.forgotten(gxid)
		}
		c.mu.Unlock()
	}
}
