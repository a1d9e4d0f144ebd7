package workload

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// What the bank's books can show to have gone wrong.
var (
	errAccounts = errors.New("a read did not see each account once")
	errTotal    = errors.New("the total is wrong")
	errLedger   = errors.New("the balances do not match the ledger")
	errReissued = errors.New("a sequence repeated a value")
)

const (
	accounts       = 12
	openingBalance = 1000
)

type accountID int

// account is a row of the table, as one snapshot shows it.
type account struct {
	ID      accountID
	Balance int
}

// flow is money that goes from one account to another.
type flow struct {
	Source, Target accountID
	Amount         int
}

// checkTotal judges the accounts of one snapshot, which it sorts.
func checkTotal(seen []account) error {
	slices.SortFunc(seen, func(a, b account) int { return int(a.ID - b.ID) })
	total, complete := 0, len(seen) == accounts
	for i, a := range seen {
		total, complete = total+a.Balance, complete && a.ID == accountID(i)
	}
	switch {
	case !complete:
		return fmt.Errorf("%w: %v", errAccounts, seen)
	case total != accounts*openingBalance:
		return fmt.Errorf("%w by %+d: %v", errTotal, total-accounts*openingBalance, seen)
	}
	return nil
}

// checkLedger judges the accounts and the whole ledger of one snapshot.
func checkLedger(seen []account, ledger []flow) error {
	if err := checkTotal(seen); err != nil {
		return err
	}
	gains := map[accountID]int{}
	for _, f := range ledger {
		gains[f.Source] -= f.Amount
		gains[f.Target] += f.Amount
	}
	for _, a := range seen {
		if want := openingBalance + gains[a.ID]; a.Balance != want {
			return fmt.Errorf("%w: account %d has %d, and should have %d", errLedger, a.ID, a.Balance, want)
		}
	}
	return nil
}

// receipts are the sequence values that clients have seen, whether or not they went on to commit.
type receipts struct{ issued sync.Map }

func (r *receipts) add(value int64) error {
	if _, taken := r.issued.LoadOrStore(value, true); taken {
		return fmt.Errorf("%w: %d", errReissued, value)
	}
	return nil
}
