package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/localdb"
	"example.com/idocdb/internal/report"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// app is one run of a command: the flags that several commands have, and what the steps of this one have prepared so far.
type app struct {
	*streams
	stdin    io.Reader
	registry *formatter.Registry

	args         []string
	db, dataDir  string
	json         bool
	mappingPaths []string
	params       map[string]string
	input        inputFlags
	selection    store.Selection
	junit, html  string

	mappings  []*metadata.Mapping // from loadMappings
	inputs    record.Inputs       // from findInputs
	inputSize int64
	store     *store.Store   // from open or connect
	reports   *report.Writer // from startReports
	private   *localdb.Server
	closers   []func()
}

// A step is a part of a command. The steps that can do without a database come first, so that their errors start no server.
type step func(context.Context) error

// inOrder ends at the first step that fails.
func inOrder(ctx context.Context, steps ...step) error {
	return slice.Each(steps, func(s step) error { return s(ctx) })
}

// steps returns the RunE of a command.
func (a *app) steps(steps ...step) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		a.args = args
		return inOrder(c.Context(), steps...)
	}
}

func (a *app) mappingOptions() metadata.Options {
	return metadata.Options{Registry: a.registry, Params: a.params}
}

func (a *app) loadMappings(context.Context) (err error) {
	a.mappings, err = metadata.Load(a.mappingPaths, a.mappingOptions())
	return err
}

// open opens the database, with its catalog.
func (a *app) open(ctx context.Context) error { return a.dial(ctx, store.Open) }

// connect opens the database, without creating or upgrading its catalog.
func (a *app) connect(ctx context.Context) error { return a.dial(ctx, store.Connect) }

func (a *app) dial(ctx context.Context, dial func(context.Context, string, store.Options) (*store.Store, error)) error {
	err := a.findServer(ctx)
	if err == nil {
		a.store, err = dial(ctx, a.db, store.Options{Registry: a.registry})
	}
	if err == nil {
		a.closers = append(a.closers, a.store.Close)
	}
	return err
}

// findServer makes db the URL of the database in use. It prefers a flag to the environment, whichever kind of server it names.
func (a *app) findServer(ctx context.Context) (err error) {
	if a.dataDir == "" {
		a.db = cmp.Or(a.db, os.Getenv("IDOCDB_DB"))
	}
	if a.db != "" {
		return nil
	}
	dir := cmp.Or(a.dataDir, os.Getenv("IDOCDB_DATA_DIR"))
	if dir == "" {
		if dir, err = localdb.DefaultDir(); err != nil {
			return err
		}
	}
	a.notef("Using the private PostgreSQL in %s (--db names another).", dir)
	if a.private, err = localdb.Start(ctx, dir); err == nil {
		a.db = a.private.URL()
	}
	return err
}

func (a *app) close() error {
	a.endProgress()
	for _, closer := range a.closers {
		closer()
	}
	if a.private != nil {
		return a.private.Close()
	}
	return nil
}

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
