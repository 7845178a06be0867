package cmd

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

type statusResult struct {
	store.Counts
	Fields []record.NoteCount `json:"fields"`
}

func (a *app) status() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Count the documents and rejects of each type",
		Long:    "Count the documents and rejects of each type, and list the fields that only the residue holds in full.",
		Example: "  idocdb status",
		Args:    cobra.NoArgs,
		RunE: a.steps(a.open, func(ctx context.Context) (err error) {
			var status statusResult
			if status.Counts, err = a.store.CountAll(ctx); err != nil {
				return err
			}
			if status.Fields, err = outbound.ResidueNotes(ctx, a.store, store.Selection{}); err != nil {
				return err
			}
			return a.result(status, func() { a.printStatus(status) })
		}),
	}
}

func (a *app) printStatus(s statusResult) {
	if len(s.Types) == 0 {
		a.printf("The database has no mapping yet. Start with `idocdb infer`, then `idocdb ingest`.")
		if s.Rejects > 0 {
			a.printf("It has %s; see `idocdb rejects`.", phrase.Count(s.Rejects, "reject"))
		}
		return
	}
	a.printf("TYPE\tVERSION\tDOCUMENTS\tREJECTS\tLAST RECEIVED")
	for _, t := range s.Types {
		last := "never"
		if t.LastReceived != nil {
			last = t.LastReceived.Local().Format(time.DateTime)
		}
		a.printf("%s\t%d\t%d\t%d\t%s", t.Mapping, t.Version, t.Documents, t.Rejects, last)
	}
	a.printf("\nIn all: %s, %s, %s, %.1f MB of originals",
		phrase.Count(s.Documents, "document"), phrase.Count(s.Rejects, "reject"), phrase.Count(s.Messages, "message"), float64(s.OriginalBytes)/1e6)
	if len(s.Outbox) > 0 {
		a.printf("\nOutbox:")
		for _, o := range s.Outbox {
			a.printf("  %s\t%s\t%s", o.Destination, o.State, phrase.Count(o.Documents, "document"))
		}
	}
	a.printNoteCounts("Fields that need the residue:", s.Fields)
}
