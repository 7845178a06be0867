package cmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/store"
)

func (a *app) ddl() *cobra.Command {
	var draw bool
	c := &cobra.Command{
		Use:     "ddl -m MAPPING",
		Short:   "Print the tables that a mapping makes",
		Long:    "Print the SQL that ingest runs for a new mapping, or a diagram of its tables. It needs no database.",
		Example: "  idocdb ddl -m mappings/orders05.yaml\n  idocdb ddl -m mappings/ --mermaid",
		Args:    cobra.NoArgs,
		RunE: a.steps(a.loadMappings, func(context.Context) error {
			kind, text := "ddl", strings.Join(slice.Map(a.mappings, store.DDL), "\n")
			if draw {
				kind, text = "mermaid", mermaid(a.mappings)
			}
			return a.result(map[string]string{kind: text}, func() { a.printf("%s", strings.TrimSuffix(text, "\n")) })
		}),
	}
	a.requireMappings(c)
	c.Flags().BoolVar(&draw, "mermaid", false, "draw the tables as a Mermaid diagram")
	return c
}
