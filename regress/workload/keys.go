package workload

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"drupe/pkg/pgerror"
)

// keys has writers race for a few values of unique keys that need global indexes.
type keys struct{}

const (
	keyValues = 8

	createMembers = `DROP TABLE IF EXISTS members;
		CREATE TABLE members (id int PRIMARY KEY, name text UNIQUE, nick text, active bool) DISTRIBUTED BY (id);
		CREATE UNIQUE INDEX ON members (lower(nick)) WHERE active`
)

// globalKeys give each row's value in a global index, or NULL, and find the row with one.
var globalKeys = []struct{ value, condition, row string }{
	{"name", "name = '%s'", "(-1, '%s', NULL, NULL)"},
	{"CASE WHEN active THEN lower(nick) END", "lower(nick) = '%s' AND active", "(-1, NULL, '%s', true)"},
}

func keyValue(i int) string { return fmt.Sprint("k", i) }

func (keys) setUp(s *session) error { return s.exec(createMembers) }
func (w keys) clients() []step      { return []step{w.write, w.write, w.write, w.read} }
func (keys) check() error           { return nil }

// keyStatement returns a write, and whether a unique key may refuse it.
func keyStatement(s *session) (sql string, refusable bool) {
	id := func() int { return s.IntN(2 * keyValues) }
	value := func() string { return "'" + keyValue(s.IntN(keyValues)) + "'" }
	nick := func() string { return pick(s, value(), strings.ToUpper(value()), "NULL") }
	row := func() string { return fmt.Sprintf("(%d, %s, %s, %t)", id(), value(), nick(), s.IntN(2) == 0) }
	where := pick(s, fmt.Sprint(" WHERE id = ", id()), " WHERE name = "+value(), " WHERE active AND lower(nick) = "+value())
	switch s.IntN(9) {
	case 0:
		return "INSERT INTO members VALUES " + row(), true
	case 1:
		return "INSERT INTO members VALUES " + pick(s, row(), row()+", "+row()+", "+row()) + " ON CONFLICT DO NOTHING", false
	case 2:
		return fmt.Sprintf("INSERT INTO members VALUES (%d, %s) ON CONFLICT (name) DO UPDATE SET nick = NULL", 100+s.Int32N(1<<30), value()), false
	case 3:
		return "INSERT INTO members VALUES " + row() + " ON CONFLICT " + pick(s, "(id)", "(name)", "(lower(nick)) WHERE active") +
			" DO UPDATE SET " + pick(s, "id = excluded.id", "id = members.id + 1", "name = excluded.name", "nick = excluded.nick"), true
	case 4:
		return fmt.Sprint("UPDATE members SET id = ", id(), where), true
	case 5:
		return "UPDATE members SET name = " + value() + where, true
	case 6:
		return "UPDATE members SET active = active IS NOT TRUE, nick = " + nick() + where, true
	default:
		return "DELETE FROM members" + where, false
	}
}

func (keys) write(s *session) error {
	return race(s, func() error {
		sql, refusable := keyStatement(s)
		err := s.exec(sql)
		if sqlState(err) == pgerror.UniqueViolation && !refusable {
			return fmt.Errorf("%s: %s", sql, err.Error())
		}
		return err
	}, pgerror.UniqueViolation)
}

// race runs a transaction of one or two statements, which others may hold up and a key may refuse.
func race(s *session, statement func() error, refusals ...pgerror.Code) (err error) {
	undone := func() error {
		if err := s.exec("SAVEPOINT s"); err != nil {
			return err
		}
		if err := statement(); err != nil && !slices.Contains(refusals, sqlState(err)) {
			return err
		}
		return s.exec("ROLLBACK TO s")
	}
	if s.IntN(3) > 0 {
		_, err = s.autocommit(statement)
	} else {
		level := s.statement("SET TRANSACTION ISOLATION LEVEL " + pick(s, "READ COMMITTED", "REPEATABLE READ"))
		_, err = s.block(s.IntN(4) > 0, level, pick(s, statement, undone), statement)
	}
	switch code := sqlState(err); {
	case code == pgerror.SerializationFailure:
		s.run.conflicts.Add(1)
	case code == pgerror.DeadlockDetected:
		s.run.deadlocks.Add(1)
	case !slices.Contains(refusals, code):
		return err
	}
	return nil
}

// read checks one snapshot: no key is there twice, and its index finds what a scan does.
func (w keys) read(s *session) error {
	err := s.exec("BEGIN ISOLATION LEVEL REPEATABLE READ")
	for key := 0; key < len(globalKeys) && err == nil; key++ {
		_, err = w.holders(s, key)
	}
	return s.rollback(err)
}

// holders returns the row that has each value of a key.
func (keys) holders(s *session, key int) (map[string][]int32, error) {
	type member struct {
		ID    int32
		Value *string
	}
	k := globalKeys[key]
	members, err := collect(s, pgx.RowToStructByPos[member], "SELECT id, "+k.value+" FROM members")
	holders := map[string][]int32{}
	for _, m := range members {
		if m.Value != nil {
			holders[*m.Value] = append(holders[*m.Value], m.ID)
		}
	}
	for i := 0; i < keyValues && err == nil; i++ {
		var found []int32
		condition, scanned := fmt.Sprintf(k.condition, keyValue(i)), holders[keyValue(i)]
		found, err = collect(s, pgx.RowTo[int32], "SELECT id FROM members WHERE "+condition)
		if err == nil && (len(scanned) > 1 || !slices.Equal(found, scanned)) {
			return nil, fmt.Errorf("where %s, a scan finds the rows %v, and the global index %v", condition, scanned, found)
		}
	}
	s.run.reads.Add(1)
	return holders, err
}

// audit also checks that each index has no more entries than its table has keys.
func (w keys) audit(s *session) error {
	for key, k := range globalKeys {
		holders, err := w.holders(s, key)
		for i := 0; i < keyValues && err == nil; i++ {
			row := fmt.Sprintf(k.row, keyValue(i))
			err = s.rollback(s.exec("BEGIN; INSERT INTO members VALUES " + row))
			refused := sqlState(err) == pgerror.UniqueViolation
			if (refused || err == nil) && refused != (holders[keyValue(i)] != nil) {
				return fmt.Errorf("the rows %v have the key of %s, whose insert gave SQLSTATE %q", holders[keyValue(i)], row, sqlState(err))
			} else if refused {
				err = nil
			}
		}
		if err != nil {
			return err
		}
	}
	return w.write(s)
}
