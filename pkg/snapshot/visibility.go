package snapshot

import (
	"slices"

	"drupe/pkg/clog"
	"drupe/pkg/distributedlog"
)

// CommandID numbers the statements of a transaction.
type CommandID uint32

// Frozen stands for the xid of writes that every snapshot sees.
const Frozen Xid = 0

// Stamp names one statement on one node. Each write carries its statement's.
type Stamp struct {
	Xid     Xid
	Command CommandID
}

// View is all that decides what one statement sees on one node.
type View struct {
	Own            []Xid // the transaction's on this node, sorted
	Command        CommandID
	Local          Local
	Distributed    Distributed
	CLOG           *clog.Log
	DistributedLog *distributedlog.Log
}

// Sees is the one visibility rule.
//
// A commit reaches each segment at a different moment, so a segment's own logs
// would let a reader see a transaction here and miss it there. The distributed
// snapshot has the last word, and it is the same everywhere. The commit protocol
// sees to the converse: whatever the distributed snapshot shows as finished has
// finished on this node before the statement starts.
func (v *View) Sees(write Stamp) bool {
	if write.Xid == Frozen {
		return true
	}
	if _, own := slices.BinarySearch(v.Own, write.Xid); own {
		return write.Command < v.Command
	}
	if !v.Local.Finished(write.Xid) || v.CLOG.Status(write.Xid) != clog.Committed {
		return false
	}
	gxid, distributed := v.DistributedLog.Lookup(write.Xid)
	return !distributed || v.Distributed.Finished(gxid)
}
