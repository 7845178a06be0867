package cmd

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/store"
)

func (a *app) find() *cobra.Command {
	var limit int
	c := &cobra.Command{
		Use:   "find VALUE",
		Short: "Find the documents and rejects of all types that have a number",
		Long: `Look for a value in the fields that have "search: true", in keys and in file names, and list
the documents and rejects that have it, the oldest first. Only whole values match, and
leading zeros do not count.`,
		Example: `  idocdb find 4500018801
  idocdb find order-4711.xml --json`,
		Args: cobra.ExactArgs(1),
		RunE: a.steps(a.open, func(ctx context.Context) error {
			found, err := a.store.Find(ctx, a.args[0], limit)
			if err != nil {
				return err
			}
			if found.More {
				defer a.notef("There are later ones; raise --limit to see them.")
			}
			for _, g := range slices.Backward(found.Unsearched) {
				defer a.notef("Only file names and IDoc numbers were searched in %s: %s.",
					phrase.Count(g.Count, string(g.Reason)+" reject"), cmp.Or(g.Mapping, g.IDocType, g.Path, "no type"))
			}
			return a.result(found, func() { a.printFound(a.args[0], found) })
		}),
	}
	c.Flags().IntVar(&limit, "limit", 1000, "list at most this `many`")
	refuse(c, "the value is empty", func() bool { return strings.TrimSpace(c.Flags().Arg(0)) == "" })
	refuse(c, "--limit must be at least 1", func() bool { return limit < 1 })
	return c
}

func (a *app) printFound(value string, found store.Found) {
	if len(found.Matches) == 0 {
		a.printf("Nothing has the value %q. Keys and file names were searched, and these fields:", value)
		for _, mapping := range slices.Sorted(maps.Keys(found.Searched)) {
			a.printf("  %s: %s", mapping, cmp.Or(strings.Join(found.Searched[mapping], ", "), "none"))
		}
		a.printf("To search more, give a field `search: true` or run `idocdb tune --search`, and then `idocdb apply`.")
		return
	}
	a.printf("received\tstatus\tid\ttype\tfield\tvalue\tfile")
	for _, m := range found.Matches {
		received := "-"
		if m.ReceivedAt != nil {
			received = timeText(*m.ReceivedAt)
		}
		a.printf("%s\t%s\t%d\t%s\t%s\t%s\t%s",
			received, m.Status, m.ID, cmp.Or(m.Mapping, "-"), m.Path, oneCell.Replace(m.Value), cmp.Or(oneCell.Replace(m.File), "-"))
	}
}
