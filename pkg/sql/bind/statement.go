package bind

import (
	"drupe/pkg/sql/copyfmt"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// Statement is a statement whose names and types are resolved: a *Query or a
// pointer to one of the structs in this file.
type Statement interface{ statement() }

// Insert adds rows to a table.
type Insert struct {
	Table *table.Descriptor
	Rows  Source // a *Values or a *Query
	// Targets make a row of the table from one of Rows, with defaults and
	// assignment casts. It is nil if Rows gives rows of the table already.
	Targets []*expr.Expr
}

// CopyFrom is COPY FROM STDIN.
type CopyFrom struct {
	Table   *table.Descriptor
	Columns []int // the table's columns that the data holds, in its order
	// Targets make a row of the table from a row of the data.
	Targets []*expr.Expr
	Options copyfmt.Options
}

// CopyTo is COPY TO STDOUT.
type CopyTo struct {
	Query   *Query
	Options copyfmt.Options
}

// Explain shows the plan of a *Query or an *Insert.
type Explain struct {
	Statement Statement
	Verbose   bool
}

// CreateTable holds a descriptor that lacks only its OID and storage id.
type CreateTable struct {
	Table       table.Descriptor
	IfNotExists bool
	// PolicyDefaulted is set if the statement had no DISTRIBUTED clause.
	PolicyDefaulted bool
}

// DropTable names tables that have not been looked up yet.
type DropTable struct {
	Names    []string
	IfExists bool
}

// Truncate names tables that have not been looked up yet.
type Truncate struct{ Names []string }

// Transaction is BEGIN, COMMIT, ROLLBACK or one of their kin.
type Transaction struct {
	Verb  TransactionVerb
	Tag   string       // the command tag, such as "START TRANSACTION"
	Modes []Assignment // of BEGIN: transaction_isolation and the like
	Chain bool
}

// TransactionVerb says what a Transaction does.
type TransactionVerb uint8

// The verbs.
const (
	Begin TransactionVerb = iota
	Commit
	Rollback
	PrepareTransaction
)

// Set is SET or RESET in any spelling, SET TRANSACTION included.
type Set struct {
	Tag         string // "SET" or "RESET"
	Assignments []Assignment
	Local       bool
	// Transaction is set for SET TRANSACTION.
	Transaction bool
	ResetAll    bool
}

// Assignment gives a setting a value, or its default.
type Assignment struct {
	Name, Value string
	Default     bool
}

// Show reads one setting, or all of them if Name is "all".
type Show struct{ Name string }

// Checkpoint is CHECKPOINT.
type Checkpoint struct{}

// Deallocate drops one prepared statement, or all of them if Name is empty.
type Deallocate struct{ Name string }

func (*Query) statement()       {}
func (*Insert) statement()      {}
func (*CopyFrom) statement()    {}
func (*CopyTo) statement()      {}
func (*Explain) statement()     {}
func (*CreateTable) statement() {}
func (*DropTable) statement()   {}
func (*Truncate) statement()    {}
func (*Transaction) statement() {}
func (*Set) statement()         {}
func (*Show) statement()        {}
func (*Checkpoint) statement()  {}
func (*Deallocate) statement()  {}
