package bind

import pg "github.com/pganalyze/pg_query_go/v6"

// Transaction is BEGIN, COMMIT, ROLLBACK or one of their kin.
type Transaction struct {
	Verb  TransactionVerb
	Tag   string       // the command tag, such as "START TRANSACTION"
	Modes []Assignment // of BEGIN: transaction_isolation and the like
	Chain bool
	Name  string // of a savepoint
	Gid   string // of a prepared transaction
}

// TransactionVerb says what a Transaction does.
type TransactionVerb uint8

// The verbs.
const (
	Begin TransactionVerb = iota
	Commit
	Rollback
	PrepareTransaction
	CommitPrepared
	RollbackPrepared
	Savepoint
	Release
	RollbackTo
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

func (*Transaction) statement() {}
func (*Set) statement()         {}
func (*Show) statement()        {}
func (*Checkpoint) statement()  {}
func (*LockTable) statement()   {}
func (*Vacuum) statement()      {}

// command binds the statements that the session runs itself, and refuses any other.
func (b *binder) command(tree *pg.Node) (Statement, error) {
	switch n := tree.Node.(type) {
	case *pg.Node_TransactionStmt:
		return transaction(n.TransactionStmt), nil
	case *pg.Node_VariableSetStmt:
		return b.set(n.VariableSetStmt)
	case *pg.Node_VariableShowStmt:
		return &Show{Name: n.VariableShowStmt.Name}, nil
	case *pg.Node_ConstraintsSetStmt:
		return b.setConstraints(n.ConstraintsSetStmt)
	case *pg.Node_CheckPointStmt:
		return &Checkpoint{}, nil
	case *pg.Node_LockStmt:
		return b.lockTable(n.LockStmt)
	case *pg.Node_VacuumStmt:
		return b.vacuum(n.VacuumStmt)
	case *pg.Node_DeclareCursorStmt:
		return b.declareCursor(n.DeclareCursorStmt)
	case *pg.Node_FetchStmt:
		return fetch(n.FetchStmt), nil
	case *pg.Node_ClosePortalStmt:
		return &CloseCursor{Name: n.ClosePortalStmt.Portalname}, nil
	case *pg.Node_PrepareStmt:
		return b.prepare(n.PrepareStmt)
	case *pg.Node_ExecuteStmt:
		return &Execute{n.ExecuteStmt.Name, b.parsed, n.ExecuteStmt.Params}, nil
	case *pg.Node_DiscardStmt:
		return discards[n.DiscardStmt.Target], nil
	case *pg.Node_UnlistenStmt:
		return &Nothing{"UNLISTEN"}, nil // there is no LISTEN, but pools send this to reset a session
	case *pg.Node_CreateExtensionStmt:
		return createExtension(n.CreateExtensionStmt)
	case *pg.Node_DeallocateStmt:
		return &Deallocate{Name: n.DeallocateStmt.Name}, nil
	}
	command := b.parsed.Command()
	return nil, refuseNode(tree, command.Text).At(command.Offset)
}
