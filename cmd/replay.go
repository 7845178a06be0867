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
	var load inbound.Options
	var encoding string
	var evolves bool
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
		RunE: a.withStore(func(ctx context.Context, s *store.Store) error {
			e := &evolution{app: a, files: &mappingFiles{store: s}}
			return a.load(load, &e.evolved, func(load inbound.Options) (inbound.Report, error) {
				load.Progress = a.bytesProgress("replaying", -1)
				if !evolves {
					return inbound.Replay(ctx, s, filter, encoding, load)
				}
				report, result, err := evolve.New(s, e.reporting(evolve.Options{})).Replay(ctx, filter, encoding, load)
				e.finish(ctx, result, false)
				return report, err
			})
		}),
	}
	c.Flags().Int64SliceVar(&filter.IDs, "id", nil, "only the reject with this `id`; may repeat")
	c.Flags().StringVar(&filter.Mapping, "type", "", "only the rejects of this `mapping` or IDoc type")
	c.Flags().BoolVar(&evolves, "evolve", false, "change the mappings as the rejects need, as ingest --evolve does")
	addEncoding(c, &encoding, "the encoding of the messages that were rejected whole")
	addLoadPolicy(c, &load)
	addJobs(c, &load.Jobs)
	return c
}
