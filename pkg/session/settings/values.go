// Package settings holds the parameters that SET, SHOW, a start-up packet and
// a node's flags work on.
package settings

import (
	"slices"
	"time"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// Values is the value of every setting. It never changes once it is shared.
type Values struct {
	ApplicationName string
	Identity
	Database         types.OID
	idle             idleValues
	SearchPath       []string
	SessionID        int32
	Role             Role
	AllowSegmentDML  bool
	DumpDistribution bool
	// Style lacks only the time of the transaction.
	Style       types.Style
	Transaction Characteristics
	DebugDtm    DebugDtm
	WorkBytes   int

	DebugPrintFullDtm bool
	LogMinDuration    time.Duration // negative for never
	LogFormat         LogFormat

	// These are zero for no limit.
	StatementTimeout         time.Duration
	LockTimeout              time.Duration
	IdleInTransactionTimeout time.Duration

	// These are fixed when the node starts.
	MaxConnections            int
	ReservedConnections       int
	MaxPreparedTransactions   int
	MemoryBytes               int64
	TemporaryBytes            int64 // zero for no limit
	SharedBuffersBytes        int64
	DtxRecoveryInterval       time.Duration
	DtxRecoveryPreparedPeriod time.Duration
	DtxCommitTimeout          time.Duration
	SegmentHeartbeatTimeout   time.Duration

	// catalog is nil outside a session, where nothing is refused.
	catalog func() *catalog.Reader

	defaultTransaction Characteristics
	zoneName           string
	clientEncoding     string
	searchPath         string
	minMessages        string
	synchronousCommit  string
	custom             map[string]string // by name in lower case
}

// Characteristics are the modes of a transaction.
type Characteristics struct {
	Isolation  Isolation
	ReadOnly   bool
	deferrable bool // means nothing below SERIALIZABLE
}

// Isolation is an isolation level.
type Isolation string

// The levels. As in PostgreSQL, ReadUncommitted behaves as ReadCommitted.
const (
	ReadUncommitted Isolation = "read uncommitted"
	ReadCommitted   Isolation = "read committed"
	RepeatableRead  Isolation = "repeatable read"
	serializable    Isolation = "serializable"
)

// Role says whether a session works on the cluster or on one node.
type Role string

// The roles.
const (
	Dispatch Role = "dispatch"
	Utility  Role = "utility"
)

// LogFormat is how a node writes its log.
type LogFormat string

// The formats.
const (
	TextLog LogFormat = "text"
	JSONLog LogFormat = "json"
)

// DebugDtm asks one segment to misbehave, for tests.
type DebugDtm struct {
	Action   DtmAction
	Target   DtmTarget
	Protocol string // a DtxProtocolCommand in lower case, or "none"
	Segment  int32  // a content id
}

// DtmAction is what the segment does.
type DtmAction string

// The actions.
const (
	NoAction          DtmAction = "none"
	Delay             DtmAction = "delay"
	FailBeginCommand  DtmAction = "fail_begin_command"
	FailEndCommand    DtmAction = "fail_end_command"
	PanicBeginCommand DtmAction = "panic_begin_command"
)

// DtmTarget is the kind of message that sets the action off.
type DtmTarget string

// The targets.
const (
	NoTarget       DtmTarget = "none"
	TargetProtocol DtmTarget = "protocol"
	TargetSQL      DtmTarget = "sql"
)

var messageLevels = []string{"debug5", "debug4", "debug3", "debug2", "debug1", "log", "info", "notice", "warning", "error"}

// Shows reports whether client_min_messages lets a notice through.
func (v *Values) Shows(severity pgerror.Severity) bool {
	level := "error"
	switch severity {
	case pgerror.Notice:
		level = "notice"
	case pgerror.Warning:
		level = "warning"
	}
	return slices.Index(messageLevels, level) >= slices.Index(messageLevels, v.minMessages)
}

func (v *Values) clone() *Values {
	c := *v
	return &c
}

// Repeatable reports whether the transaction keeps one snapshot throughout.
func (v *Values) Repeatable() bool { return v.Transaction.Isolation == RepeatableRead }

// idleValues can be set and shown, and change nothing.
type idleValues struct {
	checkFunctionBodies, rowSecurity, synchronizeScans bool
	xmlOption, tablespace, accessMethod                string
	tuned                                              map[string]string // by name; replaced, never changed
}
