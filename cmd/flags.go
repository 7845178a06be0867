package cmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/outbound"
)

func (a *app) addMappings(c *cobra.Command) {
	c.Flags().StringArrayVarP(&a.mappingPaths, "mapping", "m", nil, "a mapping `file`, or a folder of them; may repeat")
	c.Flags().Func("param", "`NAME=VALUE` for ${NAME} in the mappings; may repeat", func(pair string) error {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return errors.New("write it as NAME=VALUE")
		}
		a.params[name] = value
		return nil
	})
}

func (a *app) requireMappings(c *cobra.Command) {
	a.addMappings(c)
	_ = c.MarkFlagRequired("mapping")
}

// addSelection adds the flags that choose stored documents.
func (a *app) addSelection(c *cobra.Command) {
	flags := c.Flags()
	flags.BoolVar(&a.selection.All, "all", false, "every stored document")
	flags.Int64SliceVar(&a.selection.IDs, "id", nil, "the document with this `id`, its _doc; may repeat")
	flags.StringVar(&a.selection.Type, "type", "", "the documents of this `mapping` or IDoc type")
	flags.StringVar(&a.selection.Where, "where", "", "the documents whose row in the table document meets this SQL `condition`")
	refuse(c, "--type is empty", isBlank(c, "type"))
	refuse(c, "--where is empty", isBlank(c, "where"))
	for _, narrower := range []string{"id", "type", "where"} {
		c.MarkFlagsMutuallyExclusive("all", narrower)
	}
}

const chooseDocuments = "choose the documents with --all, --id, --type or --where"

// requireSelection is for commands that must not act on everything by accident.
func (a *app) requireSelection(c *cobra.Command) {
	a.addSelection(c)
	refuse(c, chooseDocuments, func() bool { return a.selection.IsEmpty() })
}

// into returns the function of a flag whose text is checked at once, and goes straight to where its value is used.
func into[T any](value *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*value, err = parse(text)
		return err
	}
}

// maxJobs stays below the store's limit of connections.
const maxJobs = 32

func addJobs(c *cobra.Command, jobs *int) {
	c.Flags().IntVarP(jobs, "jobs", "j", 0, "how many batches to work on at once, each on a connection (default 4)")
	refuse(c, fmt.Sprintf("--jobs must be from 0 to %d", maxJobs), func() bool { return *jobs < 0 || *jobs > maxJobs })
}

func addEncoding(c *cobra.Command, encoding *string, usage string) {
	c.Flags().Func("encoding", usage, func(name string) error {
		*encoding = name
		_, err := charset.Lookup(name)
		return err
	})
}

func addFormat(c *cobra.Command, format *outbound.Format) {
	c.Flags().Func("format", "convert IDocs to `xml|flat` (default the form that they came in)", into(format, outbound.ParseFormat))
}
