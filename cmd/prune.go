package cmd

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/idocdb/store"
)

func (a *app) prune() *cobra.Command {
	var flags eraseFlags
	var before time.Time
	var invalid []string
	c := &cobra.Command{
		Use:   "prune (--older-than AGE | --all | --id N | --type T | --where SQL)",
		Short: "Remove old originals and history, or data that is no longer in the documents' columns",
		Long: `With --older-than alone, remove what is older: the originals of messages, the bodies of sent outbox
entries, the change feed and the counts of arrivals.

With a selection, remove all data that is no longer in those documents' columns: the originals,
text that an edit replaced, and what the outbox keeps of them. To remove one personal detail,
change it in SQL, then prune its document. --older-than narrows the selection.

Documents and rejects stay, export writes the same afterwards, and dispatch sends nothing again.
A retry of a pruned document does not store its original again.

A text that "invalid: keep" holds is in no column, and only --invalid removes it, from the export
too. If one stays, its field is named and the exit status is 1.`,
		Example: `  idocdb prune --older-than 90d
  idocdb prune --id 42`,
		Args: cobra.NoArgs,
		RunE: a.steps(a.open, func(ctx context.Context) error {
			return a.erase(ctx, flags, func(confirm store.Confirm) (store.Erased, error) {
				if !a.selection.IsEmpty() {
					return a.store.PruneDocuments(ctx, a.selection, before, confirm, invalid...)
				}
				return a.store.Prune(ctx, before, confirm)
			})
		}),
	}
	a.addSelection(c)
	flags.add(c)
	c.Flags().Func("older-than", "the minimum `age`, such as 90d or 12h", into(&before, timeAgo))
	c.Flags().StringArrayVar(&invalid, "invalid", nil, "also remove the invalid texts that are kept for the field with this `path`; may repeat")
	refuse(c, "give --older-than, or choose documents with --all, --id, --type or --where", func() bool { return a.selection.IsEmpty() && before.IsZero() })
	refuse(c, "--invalid needs documents; "+chooseDocuments, func() bool { return a.selection.IsEmpty() && invalid != nil })
	return c
}

// timeAgo takes a duration, also in days.
func timeAgo(text string) (time.Time, error) {
	age, err := time.ParseDuration(text)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		var n uint64
		n, err = strconv.ParseUint(days, 10, 16)
		age = time.Duration(n) * 24 * time.Hour
	}
	// Someone who types 6m means months, and would lose nearly all originals.
	if err != nil || age < 0 || strings.HasSuffix(text, "m") && !strings.Contains(text, "h") {
		return time.Time{}, errors.New("must be in days, hours or seconds, such as 90d or 12h")
	}
	return time.Now().Add(-age), nil
}
