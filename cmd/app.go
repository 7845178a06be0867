package cmd

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/localdb"
	"example.com/idocdb/internal/report"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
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
