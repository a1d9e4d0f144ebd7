package workload

import (
	"fmt"

	"github.com/jackc/pgx/v5"

	"drupe/pkg/pgerror"
)

// families has writers race to give a few parents children, and to take those parents away.
// The foreign keys refer to a local key, a global one and a replicated table.
type families struct{}

const (
	createFamilies = `DROP TABLE IF EXISTS children, parents, towns;
		CREATE TABLE towns (id int PRIMARY KEY) DISTRIBUTED REPLICATED;
		CREATE TABLE parents (id int PRIMARY KEY, name text UNIQUE, n int) DISTRIBUTED BY (id);
		CREATE TABLE children (
			id int PRIMARY KEY,
			mother int REFERENCES parents ON DELETE CASCADE ON UPDATE CASCADE,
			father text REFERENCES parents (name) ON UPDATE SET NULL DEFERRABLE INITIALLY DEFERRED,
			town int REFERENCES towns ON DELETE SET NULL ON UPDATE RESTRICT
		) DISTRIBUTED BY (id)`

	findOrphans = `SELECT id FROM children c
		WHERE mother IS NOT NULL AND NOT EXISTS (SELECT FROM parents WHERE id = c.mother)
		OR father IS NOT NULL AND NOT EXISTS (SELECT FROM parents WHERE name = c.father)
		OR town IS NOT NULL AND NOT EXISTS (SELECT FROM towns WHERE id = c.town)`
)

func (families) setUp(s *session) error { return s.exec(createFamilies) }
func (w families) clients() []step      { return []step{w.write, w.write, w.write, w.read} }
func (families) check() error           { return nil }

func familyStatement(s *session) string {
	const parents = 4
	id, child := func() int { return s.IntN(parents) }, s.IntN(4*parents)
	name := func() string { return "'" + keyValue(id()) + "'" }
	column, key := "father", name()
	if s.IntN(3) > 0 {
		column, key = pick(s, "mother", "town"), fmt.Sprint(id())
	}
	switch s.IntN(12) {
	case 0, 1:
		return fmt.Sprintf("INSERT INTO parents VALUES (%d, %s) ON CONFLICT DO NOTHING", id(), name())
	case 2:
		return fmt.Sprintf("INSERT INTO towns VALUES (%d) ON CONFLICT DO NOTHING", id())
	case 3:
		return fmt.Sprintf("UPDATE parents SET %s WHERE id = %d", pick(s, fmt.Sprint("id = ", id()), "name = "+name(), "n = 1"), id())
	case 4:
		return fmt.Sprintf("%s WHERE id = %d", pick(s, "DELETE FROM towns", fmt.Sprint("UPDATE towns SET id = ", id())), id())
	case 5:
		return fmt.Sprintf("DELETE FROM parents WHERE id IN (%d, %d)", id(), id())
	case 6:
		return fmt.Sprintf("DELETE FROM children WHERE %s = %s", column, key)
	case 7:
		return fmt.Sprintf("UPDATE children SET id = %d WHERE id = %d", s.IntN(4*parents), child)
	default:
		return fmt.Sprintf("INSERT INTO children (id, %s) VALUES (%d, %s) ON CONFLICT (id) DO UPDATE SET %[1]s = excluded.%[1]s", column, child, key)
	}
}

func (families) write(s *session) error {
	return race(s, func() error { return s.exec(familyStatement(s)) }, pgerror.UniqueViolation, pgerror.ForeignKeyViolation)
}

func (families) read(s *session) error {
	orphans, err := collect(s, pgx.RowTo[int32], findOrphans)
	if s.run.reads.Add(1); len(orphans) > 0 {
		return fmt.Errorf("a snapshot shows the children %v without a row that they refer to", orphans)
	}
	return err
}

func (w families) audit(s *session) error {
	if err := w.read(s); err != nil {
		return err
	}
	return w.write(s)
}
