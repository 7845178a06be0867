package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/store"
)

func (a *app) ddl() *cobra.Command {
	var flags mappingFlags
	c := &cobra.Command{
		Use:     "ddl -m MAPPING",
		Short:   "Print the tables that a mapping makes",
		Long:    "Print the SQL that ingest runs for a new mapping. It needs no database.",
		Example: "  idocdb ddl -m mappings/orders05.yaml",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			mappings, err := a.loadMappings(flags)
			if err != nil {
				return err
			}
			var schemas []string
			for _, m := range mappings {
				schemas = append(schemas, store.DDL(m))
			}
			ddl := strings.Join(schemas, "\n")
			return a.result(map[string]string{"ddl": ddl}, func() { a.printf("%s", strings.TrimSuffix(ddl, "\n")) })
		},
	}
	flags.addRequired(c)
	return c
}
