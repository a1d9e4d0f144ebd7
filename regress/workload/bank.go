package workload

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// bank moves money among a few accounts, so that writers often meet. A transfer
// is a batch of the history, whose one row is in the ledger.
//
// A query of the accounts is judged at once, by books.go. The writers are in transfer.go.
type bank struct {
	history
	receipts receipts
}

const createBank = `DROP TABLE IF EXISTS accounts, ledger;
	CREATE TABLE accounts (id int, home int, balance int NOT NULL, PRIMARY KEY (id, home)) DISTRIBUTED BY (home);
	CREATE INDEX accounts_balance ON accounts (balance);
	CREATE TABLE ledger (id int PRIMARY KEY, source int, target int, amount int, receipt bigserial) DISTRIBUTED BY (id);
	INSERT INTO accounts VALUES `

// A route is a query, and the scan that its plan must have.
type route struct{ sql, scan string }

var (
	accountRoutes = []route{
		{"SELECT id, balance FROM accounts", "Seq Scan"},
		{"SELECT id, balance FROM accounts WHERE id >= 0", "using accounts_pkey"},
		{"SELECT id, balance FROM accounts WHERE balance > -1000000000", "using accounts_balance"},
	}
	ledgerRoutes = []route{
		{"SELECT id, 1, 1 FROM ledger WHERE id + 0 >= $1 AND id + 0 < $2", "Seq Scan"},
		{"SELECT id, 1, 1 FROM ledger WHERE id >= $1 AND id < $2", "using ledger_pkey"},
	}
)

func (w *bank) setUp(s *session) error {
	var rows []string
	for id := range accounts {
		rows = append(rows, fmt.Sprintf("(%d, %[1]d, %d)", id, openingBalance))
	}
	err := s.exec(createBank + strings.Join(rows, ", "))
	for _, r := range accountRoutes {
		err = cmp.Or(err, r.verify(s))
	}
	for _, r := range ledgerRoutes {
		err = cmp.Or(err, r.verify(s, 0, window))
	}
	return err
}

// verify keeps a change in the planner from leaving an index unchecked.
func (r route) verify(s *session, args ...any) error {
	lines, err := collect(s, pgx.RowTo[string], "EXPLAIN "+r.sql, args...)
	if plan := strings.Join(lines, "\n"); err == nil && !strings.Contains(plan, r.scan) {
		return fmt.Errorf("the plan of %q lacks %q:\n%s", r.sql, r.scan, plan)
	}
	return err
}

func (w *bank) clients() []step {
	transfer := contending(func(s *session) error { return w.transfer(s, s.IntN(8) > 0) })
	return []step{transfer, transfer, transfer, contending(w.relocate), w.readTotal, w.readBooks, w.vacuum, w.draw}
}

func (w *bank) vacuum(s *session) error {
	s.pause(3 * maxPause)
	return s.exec(pick(s, "VACUUM accounts", "VACUUM accounts", "VACUUM ledger"))
}

// draw uses the sequence outside any write, whose forces would cover the sequence's own.
func (w *bank) draw(s *session) error {
	s.pause(3 * maxPause)
	return w.takeReceipt(s, "SELECT nextval('ledger_receipt_seq')")
}

func (w *bank) readTotal(s *session) error {
	return pick(s, accountRoutes...).judge(s, checkTotal)
}

func (r route) judge(s *session, check func([]account) error) error {
	seen, err := collect(s, pgx.RowToStructByPos[account], r.sql)
	if err != nil {
		return err
	}
	s.run.reads.Add(1)
	if err := check(seen); err != nil {
		return fmt.Errorf("%s: %w", r.sql, err)
	}
	return nil
}

// readBooks sometimes holds its snapshot through many vacuums, or a segment's restart.
func (w *bank) readBooks(s *session) error {
	s.pause(3 * maxPause)
	return w.reconcile(s, w.newRead(s), pick(s, maxPause, maxPause, 50*maxPause))
}

// reconcile reads the ledger and then the accounts, by every route and under one snapshot.
func (w *bank) reconcile(s *session, r *read, hold time.Duration) error {
	var ledger []flow
	err := s.exec("BEGIN ISOLATION LEVEL REPEATABLE READ")
	if err == nil {
		ledger, err = collect(s, pgx.RowToStructByPos[flow], "SELECT source, target, sum(amount) FROM ledger GROUP BY source, target")
	}
	if err == nil {
		err = w.look(s, ledgerRoutes[0].sql, r)
	}
	if err == nil {
		s.pause(hold)
		err = w.look(s, ledgerRoutes[1].sql, r.again())
	}
	for _, route := range accountRoutes {
		if err == nil {
			err = route.judge(s, func(seen []account) error { return checkLedger(seen, ledger) })
		}
	}
	return s.rollback(err)
}

func (w *bank) audit(s *session) error {
	w.settle()
	if err := w.reconcile(s, &read{to: w.size(), start: w.now()}, maxPause); err != nil {
		return err
	}
	// No lock may be left, so this does not wait.
	if err := s.exec("SELECT id FROM accounts FOR UPDATE"); err != nil {
		return err
	}
	return w.transfer(s, true)
}

func (w *bank) check() error {
	if err := w.history.check(); err != nil {
		return fmt.Errorf("in the ledger: %w", err)
	}
	return nil
}
