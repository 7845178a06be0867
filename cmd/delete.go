package cmd

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/store"
)

func (a *app) delete() *cobra.Command {
	var flags eraseFlags
	var rejects bool
	var before time.Time
	c := &cobra.Command{
		Use:   "delete (--all | --id N | --type T | --where SQL)",
		Short: "Erase documents or rejects, with their stored copies",
		Long: `Remove the documents' rows, their copies in the outbox, the rejects that have their keys, and
every original that holds them. Other documents of those messages stay, without an original.
A log's records stay deleted when it is loaded again, unless all of its type were deleted at once.

With --rejects, the flags select rejects, and --id is the id of a reject. --older-than then
selects by the time of their first arrival, alone or with the other flags.`,
		Example: `  idocdb delete --id 42
  idocdb delete --type orders05 --where "credat < '2016-01-01'" --dry-run
  idocdb delete --rejects --id 7
  idocdb delete --rejects --older-than 180d`,
		Args: cobra.NoArgs,
		RunE: a.steps(a.open, func(ctx context.Context) error {
			return a.erase(ctx, flags, func(confirm store.Confirm) (store.Erased, error) {
				if !rejects {
					return a.store.Delete(ctx, a.selection, confirm)
				}
				filter := store.RejectFilter{All: a.selection.All, IDs: a.selection.IDs, Mapping: a.selection.Type, Before: before}
				return a.store.DeleteRejects(ctx, filter, confirm)
			})
		}),
	}
	a.addSelection(c)
	flags.add(c)
	c.Flags().BoolVar(&rejects, "rejects", false, "delete rejects, not documents")
	c.Flags().Func("older-than", "with --rejects: the minimum `age`, such as 180d", into(&before, timeAgo))
	c.MarkFlagsMutuallyExclusive("rejects", "where")
	refuse(c, chooseDocuments, func() bool { return a.selection.IsEmpty() && before.IsZero() })
	refuse(c, "--older-than goes with --rejects; choose old documents with --where", func() bool { return !rejects && !before.IsZero() })
	return c
}

// eraseFlags are those of the commands that destroy data.
type eraseFlags struct{ dryRun, yes bool }

func (f *eraseFlags) add(c *cobra.Command) {
	c.Flags().BoolVar(&f.dryRun, "dry-run", false, "say what would be removed, and remove nothing")
	c.Flags().BoolVarP(&f.yes, "yes", "y", false, "do not ask, even on a terminal")
}

// erase runs a deletion. On a terminal it asks first, and then removes no more than it showed.
func (a *app) erase(ctx context.Context, f eraseFlags, run func(store.Confirm) (store.Erased, error)) error {
	var confirm store.Confirm
	agreed := true
	if f.dryRun || !f.yes && isTerminal(a.stdin) {
		planned, err := run(func(store.Erased) bool { return false })
		if err != nil {
			return err
		}
		if f.dryRun {
			return a.conclude(planned, len(planned.KeptInvalid) > 0, func() { a.printf("%s", erasedText("Would remove", "would lose", planned)) })
		}
		a.notef("%s\nContinue? [y/N]", erasedText("This removes", "will lose", planned))
		answer, _ := bufio.NewReader(pipeline.Interruptible(ctx, a.stdin)).ReadString('\n')
		if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
			return errors.New("nothing was removed")
		}
		confirm = func(now store.Erased) bool {
			agreed = now.Documents <= planned.Documents && now.Rejects <= planned.Rejects && now.Originals <= planned.Originals
			return agreed
		}
	}
	erased, err := run(confirm)
	if err != nil {
		return err
	}
	if !agreed {
		return errors.New("the selection has grown meanwhile, so nothing was removed; run the command again")
	}
	return a.conclude(erased, len(erased.KeptInvalid) > 0, func() { a.printf("%s", erasedText("Removed", "lost", erased)) })
}

func erasedText(removes, loses string, e store.Erased) string {
	var parts []string
	for _, part := range []struct {
		n    int64
		noun string
	}{
		{e.Documents, "document"}, {e.Rejects, "reject"}, {e.Originals, "original"}, {e.OutboxEntries, "outbox entry"},
		{e.Bodies, "outbox message"}, {e.Residues, "outdated residue"}, {e.Changes, "feed entry"}, {e.IntakeRows, "arrival count"},
	} {
		if part.n > 0 {
			parts = append(parts, phrase.Count(part.n, part.noun))
		}
	}
	var text strings.Builder
	text.WriteString(removes + " " + cmp.Or(strings.Join(parts, ", "), "nothing") + ".")
	if e.Neighbours > 0 {
		ids := phrase.IDs(firstShown(e.NeighbourIDs), e.Neighbours)
		fmt.Fprintf(&text, "\nThese documents stay, and %s their original: %s.", loses, ids)
	}
	if len(e.KeptRejects) > 0 {
		fmt.Fprintf(&text, "\nThese rejects hold other versions, and stay until `idocdb delete --rejects` removes them: %s.",
			phrase.IDs(firstShown(e.KeptRejects), int64(len(e.KeptRejects))))
	}
	for _, kept := range firstShown(e.KeptInvalid) {
		fmt.Fprintf(&text, "\n%s %s has an invalid text in %s, which stays although its column is NULL. To remove it, add --invalid %[2]s.",
			kept.Mapping, cmp.Or(kept.Path, "."), phrase.Count(kept.Documents, "document"))
	}
	if e.LeftRejects > 0 {
		fmt.Fprintf(&text, "\nThis leaves %s and any originals of theirs. `idocdb rejects` lists them, and `idocdb delete --rejects` removes them.",
			phrase.Count(e.LeftRejects, "reject"))
	}
	if e.LeftOriginals > 0 {
		fmt.Fprintf(&text, "\nThis leaves %s without a document. `idocdb prune --older-than 0s` removes them.", phrase.Count(e.LeftOriginals, "original"))
	}
	return text.String()
}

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
