package workload

import (
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"drupe/pkg/pgerror"
)

// The first accounts roam: their distribution key changes, so a statement must
// look for them on every segment. The key of the others is their id.
const roamers = 2

// Half of the transfers stay among so few accounts that some deadlock.
const busyAccounts = 4

func (a accountID) roams() bool { return a < roamers }

func (a accountID) where() string {
	if a.roams() {
		return fmt.Sprintf(" WHERE id = %d", a)
	}
	return fmt.Sprintf(" WHERE id = %d AND home = %[1]d", a)
}

// contending lets a writer lose to another. No other client may get these errors.
func contending(do step) step {
	return func(s *session) error {
		switch err := do(s); sqlState(err) {
		case pgerror.SerializationFailure:
			s.run.conflicts.Add(1)
		case pgerror.DeadlockDetected:
			s.run.deadlocks.Add(1)
		default:
			return err
		}
		return nil
	}
}

func (w *bank) relocate(s *session) error {
	s.pause(100 * time.Millisecond)
	move := s.changeOne(fmt.Sprintf("UPDATE accounts SET home = %d%s", s.Int32(), accountID(s.IntN(roamers)).where()))
	if s.IntN(2) == 0 {
		_, err := s.autocommit(move)
		return err
	}
	_, err := s.block(s.IntN(4) > 0, move)
	return err
}

// A leg is one account's side of a transfer.
type leg struct {
	account accountID
	gain    int
}

// transfer heeds commit only if it opens a block.
func (w *bank) transfer(s *session, commit bool) error {
	pair := s.Perm(pick(s, busyAccounts, accounts))
	f := flow{accountID(pair[0]), accountID(pair[1]), 1 + s.IntN(100)}
	first, second := leg{f.Source, -f.Amount}, leg{f.Target, f.Amount}
	// Those that go against the order of the ids can deadlock.
	if ascending := s.IntN(3) > 0; ascending != (first.account < second.account) {
		first, second = second, first
	}
	return w.write(1, func(id batchID) (outcome, error) {
		entry := fmt.Sprintf("INSERT INTO ledger VALUES (%d, %d, %d, %d)", id, f.Source, f.Target, f.Amount)
		if s.IntN(4) == 0 { // in one message, so that the commit can leave with the last write
			return s.autocommit(func() error { return s.exec(entry + "; " + first.update() + "; " + second.update()) })
		}
		enter := func() error { return w.takeReceipt(s, entry+" RETURNING receipt") }
		work := slices.Insert([]func() error{first.post(s), second.post(s)}, s.IntN(3), enter)
		statements := []func() error{s.statement("SET TRANSACTION ISOLATION LEVEL " + pick(s, "READ COMMITTED", "REPEATABLE READ"))}
		for _, do := range work {
			statements = append(statements, s.underSavepoint(do)...)
		}
		if s.IntN(8) == 0 {
			statements = append(statements, s.statement("SAVEPOINT twice"), s.duplicate(entry), s.statement("ROLLBACK TO twice"))
		}
		return s.block(commit, statements...)
	})
}

// underSavepoint returns statements that come to doing something once.
func (s *session) underSavepoint(do func() error) []func() error {
	savepoint, release, undo := s.statement("SAVEPOINT s"), s.statement("RELEASE s"), s.statement("ROLLBACK TO s")
	switch s.IntN(12) {
	case 0:
		return []func() error{savepoint, do, release}
	case 1:
		return []func() error{savepoint, do, undo, do}
	case 2:
		return []func() error{do, savepoint, s.statement("DELETE FROM accounts" + accountID(s.IntN(accounts)).where()), undo}
	}
	return []func() error{do}
}

func (w *bank) takeReceipt(s *session, sql string) error {
	var receipt int64
	if err := s.conn.QueryRow(s.ctx, sql, pgx.QueryExecModeExec).Scan(&receipt); err != nil {
		return err
	}
	return w.receipts.add(receipt)
}

// duplicate returns a statement that a unique key must refuse.
func (s *session) duplicate(sql string) func() error {
	return func() error {
		switch err := s.exec(sql); {
		case err == nil:
			return fmt.Errorf("a key was taken twice: %s", sql)
		case sqlState(err) != pgerror.UniqueViolation:
			return err
		}
		return nil
	}
}

func (l leg) update() string {
	return fmt.Sprintf("UPDATE accounts SET balance = balance + %d%s", l.gain, l.account.where())
}

// post picks a way to change the balance.
func (l leg) post(s *session) func() error {
	switch way := s.IntN(4); {
	case way == 0:
		return func() error { return l.lockAndSet(s) }
	case way == 1 && !l.account.roams():
		return s.changeOne(fmt.Sprintf(`INSERT INTO accounts VALUES (%d, %[1]d, %d)
			ON CONFLICT (id, home) DO UPDATE SET balance = accounts.balance + excluded.balance`, l.account, l.gain))
	}
	return s.changeOne(l.update())
}

// lockAndSet adds in the client, so it loses an update unless the lock holds.
func (l leg) lockAndSet(s *session) error {
	sql := "SELECT balance FROM accounts" + l.account.where() + " FOR UPDATE"
	balances, err := collect(s, pgx.RowTo[int], sql)
	if err != nil {
		return err
	}
	if len(balances) != 1 {
		return fmt.Errorf("%d rows for %s", len(balances), sql)
	}
	return s.changeOne(fmt.Sprintf("UPDATE accounts SET balance = %d%s", balances[0]+l.gain, l.account.where()))()
}

// changeOne returns a statement that must write exactly one row.
func (s *session) changeOne(sql string) func() error {
	return func() error {
		tag, err := s.conn.Exec(s.ctx, sql)
		if err == nil && tag.RowsAffected() != 1 {
			return fmt.Errorf("%d rows for %s", tag.RowsAffected(), sql)
		}
		return err
	}
}
