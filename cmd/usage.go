package cmd

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// usageError is a mistake in the arguments. It points to the command's help.
func usageError(c *cobra.Command, message string) error {
	return fmt.Errorf("%s; see `%s --help`", message, c.CommandPath())
}

// checkUsage adds the checks of flags to a command's Args, and makes a usageError of whatever fails.
// So a mistake reads the same whether we or cobra find it, and ends the command before it starts a database.
func checkUsage(c *cobra.Command) {
	checkArgs := c.Args
	c.Args = func(c *cobra.Command, args []string) error {
		if err := cmp.Or(checkFilters(c), checkArgs(c, args), c.ValidateRequiredFlags(), c.ValidateFlagGroups()); err != nil {
			return usageError(c, err.Error())
		}
		return nil
	}
}

// checkFilters refuses an empty filter, as from an unset shell variable, which would select everything.
func checkFilters(c *cobra.Command) error {
	for _, name := range []string{"type", "where"} {
		if flag := c.Flags().Lookup(name); flag != nil && flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	return nil
}
