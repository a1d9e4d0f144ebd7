package workload

import (
	"errors"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestBooks(t *testing.T) {
	// after returns the accounts, out of order, once the legs are posted.
	after := func(legs ...leg) (all []account) {
		for id := range accountID(accounts) {
			all = append(all, account{id, openingBalance})
		}
		for _, l := range legs {
			all[l.account].Balance += l.gain
		}
		slices.Reverse(all)
		return all
	}
	debit, credit, entry := leg{1, -7}, leg{2, 7}, flow{1, 2, 7}
	for name, c := range map[string]struct {
		seen   []account
		ledger []flow
		want   error
	}{
		"no transfer":    {after(), nil, nil},
		"a transfer":     {after(debit, credit), []flow{entry}, nil},
		"there and back": {after(), []flow{entry, {2, 1, 7}}, nil},

		"an account that is lost":        {after()[1:], nil, errAccounts},
		"two versions of an account":     {append(after(), account{3, 0}), nil, errAccounts},
		"one account in another's place": {append(after()[1:], account{3, openingBalance}), nil, errAccounts},
		"half a transfer":                {after(debit), []flow{entry}, errTotal},
		"a leg that was not rolled back": {after(debit, credit, credit), []flow{entry}, errTotal},
		"a transfer without its entry":   {after(debit, credit), nil, errLedger},
		"an entry without its transfer":  {after(), []flow{entry}, errLedger},
		"an entry that is doubled":       {after(debit, credit), []flow{entry, entry}, errLedger},
		"a credit to the wrong account":  {after(debit, leg{3, 7}), []flow{entry}, errLedger},
	} {
		if err := checkLedger(c.seen, c.ledger); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestLedgerHistory(t *testing.T) {
	for _, c := range []struct {
		told outcome
		seen map[batchID]digest
		want error
	}{
		{committed, map[batchID]digest{0: whole(1)}, nil},
		{aborted, nil, nil},
		{committed, nil, errLostCommit},
		{aborted, map[batchID]digest{0: whole(1)}, errAbortedSeen},
		{committed, map[batchID]digest{0: {2, 2}}, errTorn},
	} {
		var w bank
		_ = w.write(1, func(batchID) (outcome, error) { return c.told, nil })
		w.record(&read{to: 1, seen: c.seen, start: w.now()})
		if err := w.check(); !errors.Is(err, c.want) {
			t.Errorf("%s, and then %v: got %v, want %v", c.told, c.seen, err, c.want)
		}
	}
}

func TestReceipts(t *testing.T) {
	var r receipts
	if err := errors.Join(r.add(1), r.add(33), r.add(2)); err != nil {
		t.Errorf("gaps and any order are fine, but: %v", err)
	}
	if err := r.add(33); !errors.Is(err, errReissued) {
		t.Errorf("got %v, want %v", err, errReissued)
	}
}

func TestOnlyWritersMayLose(t *testing.T) {
	for code, lost := range map[string]bool{"40001": true, "40P01": true, "23505": false} {
		cause := &pgconn.PgError{Code: code}
		err := contending(func(*session) error { return cause })(&session{run: new(Run)})
		if (err == nil) != lost || excused(cause) {
			t.Errorf("%s: a writer gets %v, and for others excused = %t", code, err, excused(cause))
		}
	}
}
