package cmd

import (
	"strconv"

	"github.com/spf13/cobra"

	"example.com/idocdb/inbound"
	"example.com/idocdb/store"
)

func (a *app) rejects() *cobra.Command {
	var filter store.RejectFilter
	c := &cobra.Command{
		Use:   "rejects [ID]",
		Short: "List rejected input, or print the input of one reject",
		Long: `List what was rejected, and why. With an id, print the input itself: a malformed message as it
was received, or a document in its envelope. The reason then goes to stderr.`,
		Example: `  idocdb rejects
  idocdb rejects 7 > fix-me.xml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if filter.Limit < 0 {
				return usageError(c, "--limit cannot be negative")
			}
			s, err := a.open(c.Context())
			if err != nil {
				return err
			}
			if len(args) == 1 {
				return a.showReject(c, s, args[0])
			}
			rejects, err := s.Rejects(c.Context(), filter)
			if err != nil {
				return err
			}
			if n := len(rejects); n > 0 && n == filter.Limit {
				defer a.notef("There may be more; continue with --after %d.", rejects[n-1].ID)
			}
			return a.result(map[string][]store.Reject{"rejects": rejects}, func() { a.printRejects(rejects) })
		},
	}
	c.Flags().StringVar(&filter.Mapping, "type", "", "only the rejects of this `mapping` or IDoc type")
	c.Flags().Int64Var(&filter.After, "after", 0, "only the rejects after this `id`")
	c.Flags().IntVar(&filter.Limit, "limit", 1000, "list at most this `many`; 0 for all")
	return c
}

func (a *app) printRejects(rejects []store.Reject) {
	if len(rejects) == 0 {
		a.printf("Nothing is rejected.")
	}
	for _, r := range rejects {
		a.printf("%4d  %-9s  %v", r.ID, r.Reason, &r.Problem)
		if r.Superseded {
			a.printf("%17ssuperseded: document %d has its key, and arrived later", "", r.Stored)
		}
	}
}

func (a *app) showReject(c *cobra.Command, s *store.Store, argument string) error {
	id, err := strconv.ParseInt(argument, 10, 64)
	if err != nil {
		return usageError(c, "the id of a reject must be a number, not "+strconv.Quote(argument))
	}
	reject, err := s.Reject(c.Context(), id)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(reject)
	}
	a.notef("%v", &reject.Problem)
	return inbound.WriteRejected(c.Context(), s, id, a.data)
}
