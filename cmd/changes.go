package cmd

import (
	"context"
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

func (a *app) changes() *cobra.Command {
	var after int64
	var limit int
	c := &cobra.Command{
		Use:   "changes",
		Short: "List the documents that were stored, replaced or deleted, in order",
		Long: `Print the change feed: seq, time, kind, mapping and document. Pass the last seq that you
have handled as --after, and you miss nothing. The table idocdb.changes has the same rows.

--follow waits for more until it is interrupted. With --json it prints one object a line.`,
		Example: `  idocdb changes --after 4200
  idocdb changes --after "$(cat position)" --follow --json`,
		Args: cobra.NoArgs,
		RunE: a.steps(a.open, func(ctx context.Context) error {
			if a.follows {
				return a.followChanges(ctx, after)
			}
			page, err := a.store.Changes(ctx, after, limit)
			if err != nil {
				return err
			}
			if page.Next != 0 {
				defer a.notef("There are more; continue with --after %d.", page.Next)
			}
			return a.result(page, func() { a.printFeed(page.Changes) })
		}),
	}
	c.Flags().Int64Var(&after, "after", 0, "only the changes after this `seq`; it fails if prune has removed some of them")
	after = store.Oldest // not the flag's default, which the help would show
	c.Flags().IntVar(&limit, "limit", 100_000, "list at most this `many`")
	c.Flags().BoolVarP(&a.follows, "follow", "f", false, "wait for more changes")
	c.MarkFlagsMutuallyExclusive("follow", "limit")
	refuse(c, "--after cannot be negative, and --limit must be at least 1", func() bool { return after < 0 && c.Flags().Changed("after") || limit < 1 })
	return c
}

func (a *app) printFeed(changes []record.Change) {
	for _, c := range changes {
		a.printf("%d  %s  %-8s  %s  %d", c.Seq, timeText(c.At), c.Kind, c.Mapping, c.Document)
	}
}

func timeText(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// followChanges succeeds when it is interrupted, since that is the only way to end it.
func (a *app) followChanges(ctx context.Context, after int64) error {
	lines := json.NewEncoder(a.data)
	for changes, err := range a.store.Follow(ctx, after) {
		if ctx.Err() != nil {
			break
		} else if err != nil {
			return err
		}
		if a.json {
			for _, change := range changes {
				_ = lines.Encode(change) // flush reports the error
			}
		} else {
			a.printFeed(changes)
		}
		if err := a.flush(); err != nil {
			return err
		}
	}
	return nil
}
