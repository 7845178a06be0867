package cmd

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/idocdb/store"
)

func (a *app) prune() *cobra.Command {
	var flags eraseFlags
	var age ageFlag
	c := &cobra.Command{
		Use:   "prune --older-than AGE",
		Short: "Remove old originals",
		Long: `Remove the originals of the messages that were received longer ago than the given age.
Documents and rejects stay, and export does not need the originals.`,
		Example: "  idocdb prune --older-than 90d",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			ctx := c.Context()
			s, err := a.open(ctx)
			if err != nil {
				return err
			}
			before := time.Now().Add(-time.Duration(age))
			return a.erase(ctx, flags, func(confirm store.Confirm) (store.Erased, error) { return s.Prune(ctx, before, confirm) })
		},
	}
	flags.add(c)
	c.Flags().Var(&age, "older-than", "such as 90d or 12h")
	_ = c.MarkFlagRequired("older-than")
	return c
}

// ageFlag is a duration that may be given in days.
type ageFlag time.Duration

func (f *ageFlag) Type() string   { return "age" }
func (f *ageFlag) String() string { return "" }

func (f *ageFlag) Set(text string) error {
	age, err := time.ParseDuration(text)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		var n uint64
		n, err = strconv.ParseUint(days, 10, 16)
		age = time.Duration(n) * 24 * time.Hour
	}
	// Someone who types 6m means months, and would lose nearly all originals.
	if err != nil || age < 0 || strings.HasSuffix(text, "m") && !strings.Contains(text, "h") {
		return errors.New("give it in days, hours or seconds, such as 90d or 12h")
	}
	*f = ageFlag(age)
	return nil
}
