package cmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
)

// mappingFlags name the mappings of a command.
type mappingFlags struct {
	paths  []string
	params map[string]string
}

func (f *mappingFlags) add(c *cobra.Command) {
	c.Flags().StringArrayVarP(&f.paths, "mapping", "m", nil, "a mapping `file`, or a folder of them; may repeat")
	f.params = map[string]string{}
	c.Flags().Func("param", "`NAME=VALUE` for ${NAME} in the mappings; may repeat", func(pair string) error {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return errors.New("write it as NAME=VALUE")
		}
		f.params[name] = value
		return nil
	})
}

func (f *mappingFlags) addRequired(c *cobra.Command) {
	f.add(c)
	_ = c.MarkFlagRequired("mapping")
}

func (a *app) mappingOptions(f mappingFlags) metadata.Options {
	return metadata.Options{Registry: a.registry, Params: f.params}
}

func (a *app) loadMappings(f mappingFlags) ([]*metadata.Mapping, error) {
	return metadata.Load(f.paths, a.mappingOptions(f))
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

// A parsedFlag is a flag whose text is checked at once, and goes straight to where its value is used.
type parsedFlag[T any] struct {
	kind, text string // as the help shows them: what it takes, and its default
	value      *T
	parse      func(string) (T, error)
}

func parsed[T any](value *T, kind, usual string, parse func(string) (T, error)) *parsedFlag[T] {
	return &parsedFlag[T]{kind, usual, value, parse}
}

func (f *parsedFlag[T]) Type() string   { return f.kind }
func (f *parsedFlag[T]) String() string { return f.text }

func (f *parsedFlag[T]) Set(text string) (err error) {
	f.text = text
	*f.value, err = f.parse(text)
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

func addEncoding(c *cobra.Command, encoding *string, usage string) {
	c.Flags().Var(parsed(encoding, "encoding", "", func(name string) (string, error) {
		_, err := charset.Lookup(name)
		return name, err
	}), "encoding", usage)
}

func addFormat(c *cobra.Command, format *outbound.Format) {
	c.Flags().Var(parsed(format, "xml|flat", "", outbound.ParseFormat), "format", "convert IDocs (default the form that they came in)")
}
