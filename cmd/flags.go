package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// mappingFlags name the mappings of a command.
type mappingFlags struct {
	paths, params []string
}

func (f *mappingFlags) add(c *cobra.Command) {
	c.Flags().StringArrayVarP(&f.paths, "mapping", "m", nil, "a mapping `file`, or a folder of them; may repeat")
	c.Flags().StringArrayVar(&f.params, "param", nil, "`NAME=VALUE` for ${NAME} in the mappings; may repeat")
}

func (f *mappingFlags) addRequired(c *cobra.Command) {
	f.add(c)
	_ = c.MarkFlagRequired("mapping")
}

func (a *app) mappingOptions(f mappingFlags) (metadata.Options, error) {
	params, err := assignments("--param", f.params)
	return metadata.Options{Registry: a.registry, Params: params}, err
}

func (a *app) loadMappings(f mappingFlags) ([]*metadata.Mapping, error) {
	options, err := a.mappingOptions(f)
	if err != nil {
		return nil, err
	}
	return metadata.Load(f.paths, options)
}

func assignments(flag string, pairs []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("%s %s: write it as NAME=VALUE", flag, pair)
		}
		values[name] = value
	}
	return values, nil
}

// selectionFlags choose stored documents.
type selectionFlags struct {
	store.Selection
}

func (f *selectionFlags) add(c *cobra.Command) {
	flags := c.Flags()
	flags.BoolVar(&f.All, "all", false, "every stored document")
	flags.Int64SliceVar(&f.IDs, "id", nil, "the document with this `id`, its _doc; may repeat")
	flags.StringVar(&f.Type, "type", "", "the documents of this `mapping` or IDoc type")
	flags.StringVar(&f.Where, "where", "", "the documents whose row in the table document meets this SQL `condition`")
	for _, narrower := range []string{"id", "type", "where"} {
		c.MarkFlagsMutuallyExclusive("all", narrower)
	}
}

// required is an Args function for commands that must not act on everything by accident.
func (f *selectionFlags) required(c *cobra.Command, args []string) error {
	if err := cobra.NoArgs(c, args); err != nil {
		return err
	}
	if f.IsEmpty() {
		return errors.New("choose the documents with --all, --id, --type or --where")
	}
	return nil
}

// conflictFlag is --on-conflict.
type conflictFlag record.OnConflict

func (f *conflictFlag) add(c *cobra.Command) {
	c.Flags().Var(f, "on-conflict", "what to do with a document that has the same key as a stored one but different content")
}

func (f *conflictFlag) Type() string   { return "reject|keep|replace" }
func (f *conflictFlag) String() string { return cmp.Or(string(*f), "reject") }

func (f *conflictFlag) Set(name string) error {
	choice, err := record.ParseOnConflict(name)
	*f = conflictFlag(choice)
	return err
}

// maxJobs stays below the store's limit of connections.
const maxJobs = 32

func addJobs(c *cobra.Command, jobs *int) {
	c.Flags().IntVarP(jobs, "jobs", "j", 0, "how many batches to work on at once, each on a connection (default 4)")
	c.PreRunE = func(*cobra.Command, []string) error {
		if *jobs < 0 || *jobs > maxJobs {
			return usageError(c, fmt.Sprintf("--jobs must be from 0 to %d", maxJobs))
		}
		return nil
	}
}

// encodingFlag is --encoding.
type encodingFlag string

func (f *encodingFlag) Type() string   { return "encoding" }
func (f *encodingFlag) String() string { return string(*f) }

func (f *encodingFlag) Set(name string) error {
	*f = encodingFlag(name)
	_, err := charset.Lookup(name)
	return err
}

// formatFlag is --format.
type formatFlag outbound.Format

func (f *formatFlag) add(c *cobra.Command) {
	c.Flags().Var(f, "format", "convert IDocs (default the form that they came in)")
}

func (f *formatFlag) Type() string   { return "xml|flat" }
func (f *formatFlag) String() string { return string(*f) }

func (f *formatFlag) Set(name string) error {
	format, err := outbound.ParseFormat(name)
	*f = formatFlag(format)
	return err
}
