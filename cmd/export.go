package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/outbound"
)

func (a *app) export() *cobra.Command {
	var out string
	var options outbound.Options
	var original bool
	c := &cobra.Command{
		Use:   "export (--all | --id N | --type T | --where SQL)",
		Short: "Write stored documents out again",
		Long: `Write documents from their tables, each in the envelope of the message that it came in:
byte for byte as they arrived, except for what was changed in SQL or cut by the mapping.

--all --original writes every original that is kept, also of messages that held only
duplicates or rejects.`,
		Example: `  idocdb export --id 42
  idocdb export --all --out outbox/
  idocdb export --type orders05 --where "credat >= '2026-01-01'"
  idocdb export --id 42 --format flat
  idocdb export --id 42 --original`,
		Args: cobra.NoArgs,
		RunE: a.steps(a.open, func(ctx context.Context) (err error) {
			to := outbound.Stream(a.data)
			if out != "" {
				if to, err = outbound.Folder(out); err != nil {
					return err
				}
			}
			if out != "" || !a.toTerminal {
				options.Progress = a.documentProgress("exporting")
			}
			write := outbound.Export
			if original {
				write = outbound.Originals
			}
			report, err := write(ctx, a.store, a.selection, to, options)
			if err != nil {
				return err
			}
			a.printFailures(report.Failures)
			return a.conclude(report, len(report.Failures) > 0, func() { a.printExport(report, out) })
		}),
	}
	a.requireSelection(c)
	c.Flags().StringVarP(&out, "out", "o", "", "write a file for each message into this `folder`, not to stdout")
	c.Flags().BoolVar(&original, "original", false, "write the messages as they were received")
	addFormat(c, &options.Format)
	c.MarkFlagsMutuallyExclusive("original", "format")
	refuse(c, "--json needs --out, since the documents would go to stdout too", func() bool { return a.json && out == "" })
	return c
}

func (a *app) printExport(report outbound.Report, out string) {
	if out == "" {
		if report.Messages+len(report.Failures) == 0 {
			a.notef("No document was selected.")
		}
		return
	}
	a.printf("%s written to %s in %s", phrase.Count(report.Documents, "document"), phrase.Count(report.Messages, "file"), out)
	for _, p := range firstShown(report.Partial) {
		a.notef("%s has only %d of the %d documents that its message had.", p.File, p.Documents, p.Had)
	}
	endList(a.notef, report.PartialCount)
	if report.PartialCount > 0 {
		a.notef("The missing documents are duplicates, rejected, replaced, deleted or not selected; --original writes whole messages.")
	}
}

func (a *app) printFailures(failures []outbound.Failure) {
	printEach(a.notef, "%v", firstShown(failures))
	if len(failures) > shown {
		a.notef("and more; --json lists more of them")
	}
}
