package cmd

import (
	"github.com/spf13/cobra"

	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/outbound"
)

func (a *app) export() *cobra.Command {
	var selection selectionFlags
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
		Args: selection.required,
		RunE: func(c *cobra.Command, _ []string) (err error) {
			if a.json && out == "" {
				return usageError(c, "--json needs --out, since the documents would go to stdout too")
			}
			s, err := a.open(c.Context())
			if err != nil {
				return err
			}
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
			report, err := write(c.Context(), s, selection.Selection, to, options)
			if err != nil {
				return err
			}
			a.printFailures(report.Failures)
			return a.conclude(report, len(report.Failures) > 0, func() { a.printExport(report, out) })
		},
	}
	selection.add(c)
	c.Flags().StringVarP(&out, "out", "o", "", "write a file for each message into this `folder`, not to stdout")
	c.Flags().BoolVar(&original, "original", false, "write the messages as they were received")
	addFormat(c, &options.Format)
	c.MarkFlagsMutuallyExclusive("original", "format")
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
	for _, p := range report.Partial[:min(len(report.Partial), shown)] {
		a.notef("%s has only %d of the %d documents that its message had.", p.File, p.Documents, p.Had)
	}
	if more := report.PartialCount - shown; more > 0 {
		a.notef("The same is true of %s.", phrase.Count(more, "more file"))
	}
	if report.PartialCount > 0 {
		a.notef("The missing documents are duplicates, rejected, replaced, deleted or not selected; --original writes whole messages.")
	}
}

func (a *app) printFailures(failures []outbound.Failure) {
	for _, failure := range failures[:min(len(failures), shown)] {
		a.notef("%v", failure)
	}
	if len(failures) > shown {
		a.notef("and more; --json lists more of them")
	}
}
