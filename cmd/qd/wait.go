package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/pflag"

	"drupe/cmd/internal/program"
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
			if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.Detail != "" {
				return fmt.Errorf("%s: %s", e.Message, e.Detail)
			}
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func queryAllSegments(ctx context.Context) error {
	conn, err := pgconn.Connect(ctx, "sslmode=disable")
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, "SELECT count(*) FROM gp_distributed_log").ReadAll()
	return err
}
