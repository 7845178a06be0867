package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// usageError is a mistake in the arguments. It points to the command's help.
func usageError(c *cobra.Command, message string) error {
	return fmt.Errorf("%s; see `%s --help`", message, c.CommandPath())
}

// refuse adds a mistake to those that a command looks for in its arguments and flags.
func refuse(c *cobra.Command, message string, isWrong func() bool) {
	c.Args = cobra.MatchAll(c.Args, func(*cobra.Command, []string) error {
		if isWrong() {
			return errors.New(message)
		}
		return nil
	})
}

// isBlank tests for an empty value, as from a shell variable that is not set. It would select or accept everything.
func isBlank(c *cobra.Command, name string) func() bool {
	flag := c.Flags().Lookup(name)
	return func() bool { return flag.Changed && strings.TrimSpace(flag.Value.String()) == "" }
}

// checkUsage adds cobra's checks of flags to a command's Args, and makes a usageError of whatever fails.
// So a mistake reads the same whether we or cobra find it, and ends the command before it starts a database.
func checkUsage(c *cobra.Command) {
	checkArgs := c.Args
	c.Args = func(c *cobra.Command, args []string) error {
		if err := cmp.Or(checkArgs(c, args), c.ValidateRequiredFlags(), c.ValidateFlagGroups()); err != nil {
			return usageError(c, err.Error())
		}
		return nil
	}
}
