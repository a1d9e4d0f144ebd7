package settings

import (
	"math"
	"slices"
	"strings"
	"time"
)

// scope says when a setting can be given a value.
type scope uint8

const (
	anyTime scope = iota
	inTransaction
	atConnect
	atNodeStart
	never
)

type setting struct {
	name, initial, description string
	scope                      scope
	reported                   bool // by ParameterStatus
	privileged                 bool // only a superuser may change it
	field
}

// table declares every setting.
var table = sortedByName(append(tuning(), []setting{
	{name: "application_name", reported: true,
		description: "The name that the client gives itself.",
		field:       text(func(v *Values) *string { return &v.ApplicationName }, printableName)},
	{name: "client_encoding", initial: "UTF8", reported: true,
		description: "The client's character encoding.",
		field:       text(func(v *Values) *string { return &v.clientEncoding }, clientEncoding)},
	{name: "client_min_messages", initial: "notice",
		description: "The least grave messages that the client is sent.",
		field:       text(func(v *Values) *string { return &v.minMessages }, messageLevel)},
	{name: "search_path", initial: `"$user", public`,
		description: "The schemas in which names are looked up.",
		field:       searchPath()},
	{name: "session_authorization", reported: true,
		description: "The session's user.",
		field:       sessionUser()},
	{name: "role",
		description: "The role whose rights the session has, in place of its user's.",
		field:       currentRole()},
	{name: "is_superuser", scope: never, reported: true,
		description: "Whether the current role is a superuser.",
		field:       field{show: func(v *Values) string { return booleans.format(v.CurrentUser().Superuser) }}},
	{name: "password_encryption",
		description: "How passwords are stored.",
		field:       only("scram-sha-256", choices("md5", "scram-sha-256"))},

	{name: "DateStyle", initial: "ISO", reported: true,
		description: "How dates are written, and the order in which their fields are read.",
		field:       dateStyle()},
	{name: "TimeZone", initial: "UTC", reported: true,
		description: "The time zone in which timestamps are read and written.",
		field:       timeZone()},
	{name: "extra_float_digits", initial: "1",
		description: "The digits added to floating-point output; above zero, output is exact.",
		field:       integer(func(v *Values) *int { return &v.Style.ExtraFloatDigits }, count, -15, 3)},
	{name: "IntervalStyle", initial: "postgres", reported: true,
		description: "How intervals are written.",
		field:       only("postgres", choices("postgres", "postgres_verbose", "sql_standard", "iso_8601"))},
	{name: "bytea_output", initial: "hex",
		description: "How bytea values are written.",
		field:       only("hex", choices("escape", "hex"))},
	{name: "standard_conforming_strings", initial: "on", reported: true,
		description: "Whether a backslash in a plain string literal stands for itself.",
		field:       only(true, booleans)},

	// What pg_dump sets, and that is about nothing that Drupe has.
	{name: "check_function_bodies", initial: "on",
		description: "Has no effect: no function can be defined.",
		field:       boolean(func(v *Values) *bool { return &v.idle.checkFunctionBodies })},
	{name: "row_security", initial: "on",
		description: "Has no effect: no table has a policy.",
		field:       boolean(func(v *Values) *bool { return &v.idle.rowSecurity })},
	{name: "synchronize_seqscans", initial: "on",
		description: "Has no effect: a scan always starts at the beginning.",
		field:       boolean(func(v *Values) *bool { return &v.idle.synchronizeScans })},
	{name: "default_with_oids", initial: "off",
		description: "Whether new tables have an oid column; none has.",
		field:       only(false, booleans)},
	{name: "xmloption", initial: "content",
		description: "Has no effect: there is no XML.",
		field:       enum(func(v *Values) *string { return &v.idle.xmlOption }, "content", "document")},
	{name: "default_tablespace",
		description: "The tablespace of new tables; there is only one.",
		field:       enum(func(v *Values) *string { return &v.idle.tablespace }, "", "pg_default")},
	{name: "default_table_access_method", initial: "heap",
		description: "The kind of storage of new tables; there is only one.",
		field:       enum(func(v *Values) *string { return &v.idle.accessMethod }, "heap", "ao_row", "ao_column")},

	{name: "default_transaction_isolation", initial: string(ReadCommitted),
		description: "The isolation level that a transaction starts with.",
		field:       isolation(func(v *Values) *Isolation { return &v.defaultTransaction.Isolation })},
	{name: "default_transaction_read_only", initial: "off", reported: true,
		description: "Whether a transaction starts read-only.",
		field:       boolean(func(v *Values) *bool { return &v.defaultTransaction.ReadOnly })},
	{name: "default_transaction_deferrable", initial: "off",
		description: "Whether a transaction starts deferrable.",
		field:       boolean(func(v *Values) *bool { return &v.defaultTransaction.deferrable })},
	{name: "transaction_isolation", scope: inTransaction,
		description: "The isolation level of this transaction.",
		field:       isolation(func(v *Values) *Isolation { return &v.Transaction.Isolation })},
	{name: "transaction_read_only", scope: inTransaction,
		description: "Whether this transaction is read-only.",
		field:       boolean(func(v *Values) *bool { return &v.Transaction.ReadOnly })},
	{name: "transaction_deferrable", scope: inTransaction,
		description: "Whether this transaction is deferrable.",
		field:       boolean(func(v *Values) *bool { return &v.Transaction.deferrable })},
	{name: "synchronous_commit", initial: "on",
		description: "Has no effect: a commit is always durable before it is acknowledged.",
		field:       synchronousCommit()},

	{name: "statement_timeout", initial: "0",
		description: "The longest that a statement may run; 0 for no limit.",
		field:       integer(func(v *Values) *time.Duration { return &v.StatementTimeout }, milliseconds, 0, math.MaxInt32)},
	{name: "lock_timeout", initial: "0",
		description: "The longest that a statement may wait for a lock; 0 for no limit.",
		field:       integer(func(v *Values) *time.Duration { return &v.LockTimeout }, milliseconds, 0, math.MaxInt32)},
	{name: "idle_in_transaction_session_timeout", initial: "0",
		description: "The longest that a session may idle in a transaction; 0 for no limit.",
		field:       integer(func(v *Values) *time.Duration { return &v.IdleInTransactionTimeout }, milliseconds, 0, math.MaxInt32)},

	{name: "log_min_duration_statement", initial: "-1", privileged: true,
		description: "The duration from which a statement is logged; -1 for never.",
		field:       integer(func(v *Values) *time.Duration { return &v.LogMinDuration }, milliseconds, -1, math.MaxInt32)},
	{name: "log_format", initial: string(TextLog), scope: atNodeStart,
		description: "Whether a node logs text or JSON.",
		field:       enum(func(v *Values) *LogFormat { return &v.LogFormat }, TextLog, JSONLog)},

	{name: "work_mem", initial: "64MB",
		description: "The memory that one sort or hash table may take on a node before it spills.",
		field:       integer(func(v *Values) *int { return &v.WorkBytes }, kilobytes, 1, math.MaxInt32)},

	{name: "gp_role", initial: string(Dispatch), scope: atConnect,
		description: "Whether the session works on the cluster or on one node.",
		field:       enum(func(v *Values) *Role { return &v.Role }, Dispatch, Utility)},
	{name: "gp_dump_distribution", initial: "off",
		description: "Whether pg_class shows each table's distribution as an option, which pg_dump then keeps.",
		field:       boolean(func(v *Values) *bool { return &v.DumpDistribution })},
	{name: "allow_segment_dml", initial: "off", privileged: true,
		description: "Whether a utility-mode session may commit writes.",
		field:       boolean(func(v *Values) *bool { return &v.AllowSegmentDML })},
	{name: "debug_print_full_dtm", initial: "off", privileged: true,
		description: "Whether the steps of the session's distributed transactions are sent as notices.",
		field:       boolean(func(v *Values) *bool { return &v.DebugPrintFullDtm })},
	{name: "debug_dtm_action", initial: "none", privileged: true,
		description: "What a segment does wrong, for tests.",
		field: enum(func(v *Values) *DtmAction { return &v.DebugDtm.Action },
			NoAction, Delay, FailBeginCommand, FailEndCommand, PanicBeginCommand)},
	{name: "debug_dtm_action_target", initial: "none", privileged: true,
		description: "The kind of message that sets off debug_dtm_action.",
		field:       enum(func(v *Values) *DtmTarget { return &v.DebugDtm.Target }, NoTarget, TargetProtocol, TargetSQL)},
	{name: "debug_dtm_action_protocol", initial: "none", privileged: true,
		description: "The protocol command that sets off debug_dtm_action.",
		field: enum(func(v *Values) *string { return &v.DebugDtm.Protocol },
			"none", "prepare", "commit_onephase", "commit_prepared", "abort_no_prepared", "abort_some_prepared",
			"abort_prepared", "retry_commit_prepared", "retry_abort_prepared", "recovery_commit_prepared",
			"recovery_abort_prepared", "subtransaction_begin_internal", "subtransaction_release_internal",
			"subtransaction_rollback_internal")},
	{name: "debug_dtm_action_segment", initial: "-2", privileged: true,
		description: "The content id of the segment that takes debug_dtm_action.",
		field:       integer(func(v *Values) *int32 { return &v.DebugDtm.Segment }, count, -2, 1000)},

	{name: "max_connections", initial: "500", scope: atNodeStart,
		description: "The most sessions that a node serves at once.",
		field:       integer(func(v *Values) *int { return &v.MaxConnections }, count, 1, 262143)},
	{name: "superuser_reserved_connections", initial: "3", scope: atNodeStart,
		description: "How many of max_connections only superusers may take.",
		field:       integer(func(v *Values) *int { return &v.ReservedConnections }, count, 0, 262143)},
	{name: "max_prepared_transactions", initial: "250", scope: atNodeStart,
		description: "The most transactions that may be prepared at once.",
		field:       integer(func(v *Values) *int { return &v.MaxPreparedTransactions }, count, 0, 262143)},
	{name: "gp_vmem_protect_limit", initial: "1GB", scope: atNodeStart,
		description: "The memory that all queries on a node may take together.",
		field:       integer(func(v *Values) *int64 { return &v.MemoryBytes }, megabytes, 16, math.MaxInt32)},
	{name: "gp_workfile_limit_per_segment", initial: "0", scope: atNodeStart,
		description: "The space that all temporary files on a node may take together; 0 for no limit.",
		field:       integer(func(v *Values) *int64 { return &v.TemporaryBytes }, kilobytes, 0, math.MaxInt32)},
	{name: "shared_buffers", scope: atNodeStart,
		description: "The size of a node's cache; a quarter of gp_vmem_protect_limit unless it is set.",
		field:       integer(func(v *Values) *int64 { return &v.SharedBuffersBytes }, blocks, 16, math.MaxInt32/2)},
	{name: "gp_dtx_recovery_interval", initial: "1min", scope: atNodeStart,
		description: "The time between sweeps for orphaned prepared transactions.",
		field:       integer(func(v *Values) *time.Duration { return &v.DtxRecoveryInterval }, seconds, 1, math.MaxInt32)},
	{name: "gp_dtx_recovery_prepared_period", initial: "2min", scope: atNodeStart,
		description: "The age at which a sweep looks at a prepared transaction.",
		field:       integer(func(v *Values) *time.Duration { return &v.DtxRecoveryPreparedPeriod }, seconds, 0, math.MaxInt32)},
	{name: "gp_dtx_commit_timeout", initial: "15s", scope: atNodeStart,
		description: "The longest that a commit waits for a segment.",
		field:       integer(func(v *Values) *time.Duration { return &v.DtxCommitTimeout }, milliseconds, 100, math.MaxInt32)},
	{name: "gp_segment_heartbeat_timeout", initial: "5s", scope: atNodeStart,
		description: "The silence after which a segment counts as down.",
		field:       integer(func(v *Values) *time.Duration { return &v.SegmentHeartbeatTimeout }, milliseconds, 100, math.MaxInt32)},

	{name: "gp_session_id", scope: never,
		description: "The session's number.",
		field:       integer(func(v *Values) *int32 { return &v.SessionID }, count, 0, math.MaxInt32)},
	constant("server_version", "15.0", true, "The version of PostgreSQL whose behaviour the server follows."),
	constant("server_version_num", "150000", false, "server_version as a number."),
	constant("server_encoding", "UTF8", true, "The encoding of stored text."),
	constant("lc_collate", "C", false, "The locale by which text sorts."),
	constant("lc_ctype", "C", false, "The locale that says which characters are letters."),
	constant("max_identifier_length", "63", false, "The most bytes in a name."),
	constant("max_index_keys", "32", false, "The most columns in an index."),
	constant("integer_datetimes", "on", true, "Whether timestamps are held as integers."),
	constant("ssl", "on", false, "Whether clients may use TLS."),
	constant("in_hot_standby", "off", true, "Whether the server is a standby."),
}...))

// byName finds a setting by its name in lower case.
var byName = func() map[string]*setting {
	index := make(map[string]*setting, len(table))
	for i := range table {
		index[strings.ToLower(table[i].name)] = &table[i]
	}
	return index
}()

func sortedByName(list []setting) []setting {
	slices.SortFunc(list, func(a, b setting) int {
		return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name))
	})
	return list
}

func constant(name, value string, reported bool, description string) setting {
	return setting{name: name, scope: never, reported: reported, description: description,
		field: field{show: func(*Values) string { return value }}}
}
