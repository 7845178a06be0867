package cmd

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/store"
)

func (a *app) rejects() *cobra.Command {
	var filter store.RejectFilter
	c := &cobra.Command{
		Use:   "rejects [ID]",
		Short: "List rejected input, or print the input of one reject",
		Long: `List what was rejected, and why. With an id, print the input itself: a malformed message as it
was received, or a document in its envelope. The reason then goes to stderr.`,
		Example: `  idocdb rejects
  idocdb rejects 7 > fix-me.xml`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.steps(a.open, func(ctx context.Context) error {
			if len(a.args) == 1 {
				return a.showReject(ctx, a.args[0])
			}
			rejects, err := a.store.Rejects(ctx, filter)
			if err != nil {
				return err
			}
			if n := len(rejects); n > 0 && n == filter.Limit {
				defer a.notef("There may be more; continue with --after %d.", rejects[n-1].ID)
			}
			return a.result(map[string][]store.Reject{"rejects": rejects}, func() { a.printRejects(rejects) })
		}),
	}
	c.Flags().StringVar(&filter.Mapping, "type", "", "only the rejects of this `mapping` or IDoc type")
	c.Flags().Int64Var(&filter.After, "after", 0, "only the rejects after this `id`")
	c.Flags().IntVar(&filter.Limit, "limit", 1000, "list at most this `many`; 0 for all")
	refuse(c, "--type is empty", isBlank(c, "type"))
	refuse(c, "--limit cannot be negative", func() bool { return filter.Limit < 0 })
	return c
}

func (a *app) printRejects(rejects []store.Reject) {
	if len(rejects) == 0 {
		a.printf("Nothing is rejected.")
	}
	for _, r := range rejects {
		a.printf("%4d  %-9s  %v", r.ID, r.Reason, &r.Problem)
		if r.Superseded {
			a.printf("%17ssuperseded: document %d has its key, and arrived later", "", r.Stored)
		}
	}
}

func (a *app) showReject(ctx context.Context, argument string) error {
	id, err := strconv.ParseInt(argument, 10, 64)
	if err != nil {
		return fmt.Errorf("the id of a reject must be a number, not %q; `idocdb rejects` lists them", argument)
	}
	reject, err := a.store.Reject(ctx, id)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(reject)
	}
	a.notef("%v", &reject.Problem)
	return inbound.WriteRejected(ctx, a.store, id, a.data)
}

func (a *app) replay() *cobra.Command {
	var filter store.RejectFilter
	var encoding string
	l := &loading{app: a}
	c := &cobra.Command{
		Use:   "replay",
		Short: "Try rejected input again",
		Long: `Load the rejects again, each once, with the mappings in the database. A document that is
accepted goes back to its place in its message. The others stay rejected, with the current reason.

--on-conflict replace leaves a reject that arrived before the stored version, that was replaced
itself, or that lacks a part of its key, unless --id names it.`,
		Example: `  idocdb replay
  idocdb replay --id 7 --on-conflict replace
  idocdb replay --id 9 --encoding ISO-8859-1`,
		Args: cobra.NoArgs,
		RunE: a.steps(a.open, func(ctx context.Context) error {
			l.start("replaying", -1)
			if !l.evolves {
				return l.finish(inbound.Replay(ctx, a.store, filter, encoding, l.options))
			}
			report, result, err := evolve.New(a.store, l.evolving).Replay(ctx, filter, encoding, l.options)
			l.finishEvolving(ctx, result)
			return l.finish(report, err)
		}),
	}
	c.Flags().Int64SliceVar(&filter.IDs, "id", nil, "only the reject with this `id`; may repeat")
	c.Flags().StringVar(&filter.Mapping, "type", "", "only the rejects of this `mapping` or IDoc type")
	refuse(c, "--type is empty", isBlank(c, "type"))
	addEncoding(c, &encoding, "the `encoding` of the messages that were rejected whole")
	l.addFlags(c, "change the mappings as the rejects need, as ingest --evolve does")
	addJobs(c, &l.options.Jobs)
	return c
}
