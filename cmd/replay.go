package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/store"
)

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
