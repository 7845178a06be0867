package cmd

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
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

// Mermaid has no way to escape these: the first in a word, the second between quotes.
var (
	notInMermaidWord   = regexp.MustCompile(`[^\pL\pN_]`)
	notInMermaidQuotes = regexp.MustCompile(`["%\\<>&#~\r\n]`)
)

// mermaid draws the tables of mappings as an entity relationship diagram.
func mermaid(mappings []*metadata.Mapping) string {
	var b strings.Builder
	b.WriteString("erDiagram\n")
	quoted := func(text string) string { return `"` + notInMermaidQuotes.ReplaceAllString(text, "_") + `"` }
	for _, m := range mappings {
		entity := func(t *metadata.Table) string { return quoted(m.Name + "." + t.Name) }
		for _, t := range m.Tables {
			fmt.Fprintf(&b, "    %s {\n        bigint _doc PK\n", entity(t))
			if t.Parent != nil {
				b.WriteString("        integer _seq PK\n        integer _parent FK\n")
			}
			for _, c := range t.Columns {
				fmt.Fprintf(&b, "        %s %s\n", c.Type, mermaidWord(c.Name))
			}
			b.WriteString("    }\n")
		}
		for _, t := range m.Tables[1:] {
			children := "o{"
			if t.Element.Required && t.Element.Parent == t.Parent.Element {
				children = "|{"
			}
			fmt.Fprintf(&b, "    %s ||--%s %s : %s\n", entity(t.Parent), children, entity(t), quoted(t.Element.Name))
		}
	}
	return b.String()
}

// mermaidWord keeps a column's name from being read as a number or a key.
func mermaidWord(name string) string {
	word := notInMermaidWord.ReplaceAllString(name, "_")
	if upper := strings.ToUpper(word); upper == "PK" || upper == "FK" || upper == "UK" || word[0] <= '9' {
		return "_" + word
	}
	return word
}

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
