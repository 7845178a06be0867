package cmd

import (
	"io"

	"github.com/spf13/cobra"

	"example.com/idocdb/metadata"
)

func (a *app) schema() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a mapping file, for editors",
		Long: `Print the JSON Schema of a mapping file. With a YAML language server, this first line in a
mapping gives completion and checks:

  # yaml-language-server: $schema=mapping.schema.json`,
		Example: "  idocdb schema > mappings/mapping.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := io.WriteString(a.data, metadata.JSONSchema)
			return err
		},
	}
}
