package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"drupe/regress/cluster"
	"drupe/regress/compare"
	"drupe/regress/postgres"
	"drupe/regress/sqlgen"
)

// lane runs rounds on a cluster of its own.
type lane struct {
	options
	report   *report
	name     string
	segments int

	pg, subject *compare.Client
	workMem     string
}

// workMems are taken in turn. With the last, even small tables spill.
var workMems = []string{"64MB", "64kB", "64MB", "4kB"}

const (
	postgresTimeout = 5 * time.Second // a statement that takes longer counts as rejected
	subjectTimeout  = 30 * time.Second
)

func (l *lane) run(ctx context.Context, pg *postgres.Server, rounds []int) (err error) {
	if l.pg, err = compare.Postgres(ctx, pg, l.name, fmt.Sprint("statement_timeout=", postgresTimeout)); err != nil {
		return err
	}
	defer l.pg.Close()
	connect := func(setting string) (*compare.Client, error) {
		return compare.Postgres(ctx, pg, l.name+"_subject", setting, "enable_hashagg=off", "enable_hashjoin=off", "enable_seqscan=off")
	}
	if !l.selfCheck {
		var c *cluster.Cluster
		if c, err = cluster.NewSized(ctx, l.segments); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, c.Destroy()) }()
		connect = func(setting string) (*compare.Client, error) { return compare.Drupe(c, setting) }
	}
	for _, n := range rounds {
		if l.report.full() {
			break
		}
		if l.workMem = workMems[n%len(workMems)]; l.selfCheck {
			l.workMem = "64kB" // PostgreSQL's least
		}
		if l.subject, err = connect("work_mem=" + l.workMem); err != nil {
			return err
		}
		l.subject.Timeout = subjectTimeout
		err = l.runRound(ctx, n)
		l.subject.Close()
		if err != nil {
			return fmt.Errorf("seed %d, round %d: %w", l.seed, n, err)
		}
	}
	return nil
}

func (l *lane) runRound(ctx context.Context, round int) error {
	rng := rand.New(rand.NewPCG(l.seed, uint64(round)))
	schema := sqlgen.NewSchema(rng)
	if err := l.load(ctx, schema.All()); err != nil {
		return err
	}
	count := l.perRound
	if l.round < 0 {
		count = min(count, l.queries-round*l.perRound)
	}
	var q *sqlgen.Query
	for i := 0; i < count && !l.report.full(); i++ {
		if q != nil && rng.IntN(12) == 0 {
			q = q.Vary(rng)
		} else {
			q = schema.Query(rng)
		}
		// Half of all statements find no row, which proves little. Most of those are replaced.
		want := ask(ctx, l.pg, q)
		for want.empty() && rng.IntN(5) > 0 {
			q = schema.Query(rng)
			want = ask(ctx, l.pg, q)
		}
		got, difference := l.compare(ctx, q, want)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if l.report.count(q, want, got, difference) {
			l.report.print(l.reproduce(ctx, q, difference), round, i)
			if err := l.load(ctx, schema.All()); err != nil {
				return err
			}
		}
	}
	return nil
}

// load replaces tables on both servers.
func (l *lane) load(ctx context.Context, tables []*sqlgen.Table) error {
	for _, t := range tables {
		drop := []compare.Statement{{SQL: "DROP TABLE IF EXISTS " + t.Name}}
		// Without statistics PostgreSQL would take some slow plans.
		onPostgres := slices.Concat(drop, t.Statements(false), []compare.Statement{{SQL: "ANALYZE " + t.Name}})
		onSubject := slices.Concat(drop, t.Statements(!l.selfCheck))
		if l.selfCheck {
			onSubject = append(onSubject, compare.Statement{SQL: fmt.Sprintf(
				"WITH gone AS (DELETE FROM %[1]s RETURNING *) INSERT INTO %[1]s SELECT * FROM gone ORDER BY md5(gone::text); ANALYZE %[1]s", t.Name)})
		}
		for client, statements := range map[*compare.Client][]compare.Statement{l.pg: onPostgres, l.subject: onSubject} {
			for _, s := range statements {
				if err := client.Run(ctx, s).Err; err != nil {
					return fmt.Errorf("%.300s: %w", s.SQL, err)
				}
			}
		}
	}
	return nil
}

// reply is what a server made of a statement.
type reply struct {
	answer, after compare.Answer
	took          time.Duration
}

func (r reply) err() error  { return errors.Join(r.answer.Err, r.after.Err) }
func (r reply) empty() bool { return strings.HasSuffix(r.answer.Tag, " 0") }

// compare asks the subject, unless PostgreSQL has rejected the statement.
func (l *lane) compare(ctx context.Context, q *sqlgen.Query, want reply) (got reply, d *compare.Difference) {
	if want.err() != nil {
		return got, nil
	}
	got = ask(ctx, l.subject, q)
	if d = q.Diff(got.answer, want.answer); d == nil && q.After != nil {
		if d = q.After.Diff(got.after, want.after); d != nil {
			d.Kind += " after the write"
		}
	}
	return got, d
}

// ask runs a statement. After a write it reads the table, and rolls back.
func ask(ctx context.Context, c *compare.Client, q *sqlgen.Query) (r reply) {
	defer func(start time.Time) { r.took = time.Since(start) }(time.Now())
	if q.After == nil {
		return reply{answer: c.Run(ctx, q.Statement)}
	}
	if r.answer = c.Exec(ctx, "BEGIN"); r.answer.Err != nil {
		return r
	}
	if r.answer = c.Run(ctx, q.Statement); r.answer.Err == nil {
		r.after = c.Run(ctx, q.After.Statement)
	}
	r.after.Err = errors.Join(r.after.Err, c.Exec(ctx, "ROLLBACK").Err)
	return r
}
