package cmd

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) distribute() *cobra.Command {
	return &cobra.Command{
		Use:   "distribute TYPE",
		Short: "Spread a type's tables over the workers of a Citus cluster",
		Long: `Spread a type's tables over the workers of a Citus cluster, with the stored documents.
All rows of a document are on one worker. It is one transaction; the type's loads and
queries wait while it works. From then on, only idocdb can add and delete its documents.`,
		Example: `  idocdb distribute orders05 --db postgres://coordinator/idocs`,
		Args:    cobra.ExactArgs(1),
		RunE: a.steps(a.open, func(ctx context.Context) error {
			if err := a.store.Distribute(ctx, a.args[0], a.noteWaiting); err != nil {
				return err
			}
			return a.result(map[string]string{"distributed": a.args[0]}, func() { a.printf("%s is distributed.", a.args[0]) })
		}),
	}
}
