package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/pflag"

	"drupe/cmd/internal/program"
	"drupe/pkg/pgerror"
)

// wait connects as any client would, by the PG* variables.
func wait(ctx context.Context, flags *pflag.FlagSet, args []string) error {
	timeout := flags.Duration("timeout", 30*time.Second, "how long to go on trying")
	if err := program.Parse(flags, args); err != nil {
		return err
	}
	deadline := time.Now().Add(*timeout)
	ctx, cancel := context.WithDeadline(ctx, deadline.Add(time.Second)) // for the last attempt
	defer cancel()
	for {
		err := queryAllSegments(ctx)
		if err == nil || time.Now().After(deadline) || ctx.Err() != nil {
			return explain(err)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// explain is for the last attempt only: an earlier one may hear of a mismatch
// that was put right a moment ago.
func explain(err error) error {
	e, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok:
	case pgerror.Code(e.Code) == pgerror.InvalidPassword:
		return program.Lasting("the password is refused: it and the node's data directory belong to different clusters")
	case pgerror.Code(e.Code) == pgerror.ObjectNotInPrerequisiteState:
		return program.Lasting(e.Message + ": " + e.Detail)
	case e.Detail != "":
		return fmt.Errorf("%s: %s", e.Message, e.Detail)
	}
	return err
}

func queryAllSegments(ctx context.Context) error {
	conn, err := pgconn.Connect(ctx, "")
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, "SELECT count(*) FROM gp_distributed_log").ReadAll()
	return err
}
