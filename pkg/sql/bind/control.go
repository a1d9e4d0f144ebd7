package bind

// Transaction control and SET.

import (
	"regexp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

var transactions = map[pg.TransactionStmtKind]Transaction{
	pg.TransactionStmtKind_TRANS_STMT_BEGIN:    {Verb: Begin, Tag: "BEGIN"},
	pg.TransactionStmtKind_TRANS_STMT_START:    {Verb: Begin, Tag: "START TRANSACTION"},
	pg.TransactionStmtKind_TRANS_STMT_COMMIT:   {Verb: Commit, Tag: "COMMIT"},
	pg.TransactionStmtKind_TRANS_STMT_ROLLBACK: {Verb: Rollback, Tag: "ROLLBACK"},
	pg.TransactionStmtKind_TRANS_STMT_PREPARE:  {Verb: PrepareTransaction, Tag: "PREPARE TRANSACTION"},

	pg.TransactionStmtKind_TRANS_STMT_COMMIT_PREPARED:   {Verb: CommitPrepared, Tag: "COMMIT PREPARED"},
	pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_PREPARED: {Verb: RollbackPrepared, Tag: "ROLLBACK PREPARED"},

	pg.TransactionStmtKind_TRANS_STMT_SAVEPOINT:   {Verb: Savepoint, Tag: "SAVEPOINT"},
	pg.TransactionStmtKind_TRANS_STMT_RELEASE:     {Verb: Release, Tag: "RELEASE"},
	pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_TO: {Verb: RollbackTo, Tag: "ROLLBACK"},
}

func transaction(n *pg.TransactionStmt) *Transaction {
	t := transactions[n.Kind]
	t.Modes, t.Chain, t.Name, t.Gid = transactionModes("", n.Options), n.Chain, n.SavepointName, n.Gid
	return &t
}

// transactionModes returns the settings that modes such as READ ONLY stand for.
func transactionModes(prefix string, modes []*pg.Node) []Assignment {
	var assignments []Assignment
	for _, item := range modes {
		mode := item.GetDefElem()
		value := mode.Arg.GetAConst().GetSval().GetSval()
		if flag := mode.Arg.GetAConst().GetIval(); flag != nil {
			value = [...]string{"off", "on"}[flag.Ival]
		}
		assignments = append(assignments, Assignment{Name: prefix + mode.Defname, Value: value})
	}
	return assignments
}

func (b *binder) set(n *pg.VariableSetStmt) (*Set, error) {
	s := &Set{Tag: "SET", Local: n.IsLocal}
	switch n.Kind {
	case pg.VariableSetKind_VAR_SET_VALUE:
		value, err := b.settingValue(n.Name, n.Args)
		s.Assignments = []Assignment{{Name: n.Name, Value: value}}
		return s, err
	case pg.VariableSetKind_VAR_SET_DEFAULT:
		s.Assignments = []Assignment{{Name: n.Name, Default: true}}
	case pg.VariableSetKind_VAR_RESET:
		s.Tag, s.Assignments = "RESET", []Assignment{{Name: n.Name, Default: true}}
	case pg.VariableSetKind_VAR_RESET_ALL:
		s.Tag, s.ResetAll = "RESET", true
	case pg.VariableSetKind_VAR_SET_MULTI:
		switch n.Name {
		case "TRANSACTION":
			s.Transaction, s.Assignments = true, transactionModes("", n.Args)
		case "SESSION CHARACTERISTICS":
			s.Assignments = transactionModes("default_", n.Args)
		default:
			return nil, pgerror.Unsupported("SET %s", n.Name)
		}
	default:
		return nil, pgerror.Unsupported("SET ... FROM CURRENT")
	}
	return s, nil
}

var bareName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

func (b *binder) settingValue(name string, args []*pg.Node) (string, error) {
	isPath := strings.EqualFold(name, "search_path")
	if len(args) > 1 && !isPath && !strings.EqualFold(name, "datestyle") {
		return "", pgerror.New(pgerror.InvalidParameterValue, "SET %s takes only one argument", name)
	}
	items := make([]string, len(args))
	for i, arg := range args {
		if cast := arg.GetTypeCast(); cast != nil {
			return b.zoneInterval(cast)
		}
		item, ok := constantText(arg.GetAConst())
		if !ok {
			return "", errorAt(location(arg), pgerror.SyntaxError, "SET takes only constants")
		}
		if isPath && !bareName.MatchString(item) {
			item = `"` + strings.ReplaceAll(item, `"`, `""`) + `"`
		}
		items[i] = item
	}
	return strings.Join(items, ", "), nil
}

// zoneInterval reads the argument of SET TIME ZONE INTERVAL '2' HOUR.
func (b *binder) zoneInterval(n *pg.TypeCast) (string, error) {
	t, err := b.namedType(n.TypeName)
	if err != nil {
		return "", err
	}
	text, _ := constantText(n.Arg.GetAConst())
	value, err := types.Parse(t, []byte(text), nil, nil)
	if err != nil {
		return "", err
	}
	return "INTERVAL '" + string(types.Append(nil, t.Kind, value, nil)) + "'", nil
}
