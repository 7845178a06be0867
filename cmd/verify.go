package cmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/outbound"
)

func (a *app) verify() *cobra.Command {
	c := &cobra.Command{
		Use:   "verify",
		Short: "Check that stored documents still come back as they were loaded",
		Long: `Regenerate the stored documents, check them against the digests taken at load, and show
how the edited ones differ from their originals. Also list orphans: rows whose parent row
is gone. Without a selection it checks all.`,
		Example: `  idocdb verify
  idocdb verify --type orders05 --json`,
		Args: cobra.NoArgs,
		RunE: a.steps(a.open, func(ctx context.Context) error {
			v, err := outbound.Verify(ctx, a.store, a.selection, outbound.Options{Progress: a.documentProgress("verifying")})
			if err != nil {
				return err
			}
			return a.conclude(v, !v.Clean(), func() { a.printVerification(v) })
		}),
	}
	a.addSelection(c)
	return c
}

func (a *app) printVerification(v outbound.Verification) {
	a.printf("%s: %d intact, %d edited, %d missing", phrase.Count(v.Documents, "document"), v.Intact, v.Edited, v.Missing)
	if v.Unchecked > 0 {
		a.printf("%s cannot be checked, because this program lacks a custom step; use the program that has it", phrase.Count(v.Unchecked, "document"))
	}
	if v.Authored > 0 {
		a.printf("%s written in SQL, with nothing to check against", phrase.Count(v.Authored, "more document"))
	}
	printEach(a.printf, "\n%v", v.Orphans)
	for _, d := range v.Changed {
		name := fmt.Sprintf("\ndocument %d (%s", d.ID, d.Mapping)
		if d.Key != "" {
			name += " " + d.Key
		}
		switch {
		case d.Missing:
			a.printf("%s) is missing: its row in %s.document was deleted", name, d.Mapping)
		case d.Note != "":
			a.printf("%s) is edited; %s", name, d.Note)
		default:
			a.printf("%s) is edited:", name)
			a.printFindings(d.Changes, "was", "is now")
		}
	}
	if more := v.Edited + v.Missing - len(v.Changed); more > 0 {
		a.printf("\nand %d more; narrow them with --type or --where", more)
	}
}
