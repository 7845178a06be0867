package cmd

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/server"
	"example.com/idocdb/store"
)

func (a *app) serve() *cobra.Command {
	var mappings mappingFlags
	var config server.Config
	var maxBodyMiB, memoryMiB int64
	var evolves bool
	var options evolve.Options
	c := &cobra.Command{
		Use:   "serve [--evolve [SCHEMA...]]",
		Short: "Run the service: HTTP intake, a watched folder, the API and the workbench",
		Long: `Take messages at POST /inbound and from a watched folder, and serve the JSON API at /api
and the workbench at /. It logs to stderr, as JSON with --json, and on SIGTERM
finishes the work in progress before it exits.

With --evolve it changes the mappings as ingest --evolve does, within the limits below, and
answers once the documents are stored. The arguments are XML schemas and IDoc definitions.

It listens on loopback unless there are credentials:
  IDOCDB_TOKEN         protects everything but the health checks, as a Bearer token or a Basic password
  IDOCDB_INTAKE_TOKEN  may only post to /inbound
  IDOCDB_READ_TOKEN    may only look and download`,
		Example: `  idocdb serve -m mappings/ --watch inbox/
  IDOCDB_TOKEN=... idocdb serve --listen :8443 --tls-cert cert.pem --tls-key key.pem`,
		Args: cobra.ArbitraryArgs,
		RunE: func(c *cobra.Command, args []string) error {
			ctx := c.Context()
			if len(args) > 0 && !evolves {
				return usageError(c, "schemas are for --evolve; a folder to load files from is given with --watch")
			}
			config.Token, config.IntakeToken = strings.TrimSpace(os.Getenv("IDOCDB_TOKEN")), strings.TrimSpace(os.Getenv("IDOCDB_INTAKE_TOKEN"))
			config.ReadToken = strings.TrimSpace(os.Getenv("IDOCDB_READ_TOKEN"))
			if maxBodyMiB < 1 || maxBodyMiB > 1<<20 {
				return usageError(c, "--max-body must be a number of MiB, from 1 to 1048576")
			}
			if memoryMiB < 64 || memoryMiB > 1<<24 {
				return usageError(c, "--memory must be a number of MiB, from 64 to 16777216")
			}
			config.Settle = cmp.Or(config.Settle, time.Nanosecond) // to the server, zero means the default
			config.MaxBody = maxBodyMiB << 20
			config.Memory = memoryMiB << 20
			if os.Getenv("GOMEMLIMIT") == "" {
				// Otherwise garbage may grow as large as the memory in use. The limit leaves room for the program's code.
				defer debug.SetMemoryLimit(debug.SetMemoryLimit(config.Memory - config.Memory/8))
			}
			config.Registry = a.registry
			config.Log = slog.New(slog.NewTextHandler(a.stderr, nil))
			if a.json {
				config.Log = slog.New(slog.NewJSONHandler(a.stderr, nil))
			}
			listener, err := config.Listener()
			if err != nil {
				return err
			}
			defer listener.Close()
			var s *store.Store
			if evolves {
				config.Evolve = &options
				s, err = a.openForService(ctx, mappings, args, config)
			} else {
				s, err = a.openWith(ctx, mappings)
			}
			if err != nil {
				return err
			}
			service, err := server.New(ctx, s, config)
			if err != nil {
				return err
			}
			return service.Run(ctx, listener)
		},
	}
	mappings.add(c)
	addLoadPolicy(c, &config.Load)
	flags := c.Flags()
	flags.StringVar(&config.Listen, "listen", server.DefaultListen, "the `address` to listen on")
	flags.StringVar(&config.CertFile, "tls-cert", "", "serve HTTPS with the certificate in this `file`")
	flags.StringVar(&config.KeyFile, "tls-key", "", "the `file` with the certificate's key")
	flags.Int64Var(&maxBodyMiB, "max-body", server.DefaultMaxBody>>20, "the largest request, in `MiB`, also after decompression")
	flags.Int64Var(&memoryMiB, "memory", server.DefaultMemory>>20, "the memory that all work shares, in `MiB`; a larger job runs alone")
	flags.StringVar(&config.Watch, "watch", "", "load the files that appear in this `folder`")
	flags.DurationVar(&config.Settle, "settle", server.DefaultSettle, "how long a watched file must stay unchanged, unless it is well-formed XML")
	addEncoding(c, &config.WatchEncoding, "the encoding of the watched files (default what they declare, else UTF-8)")
	flags.BoolVar(&evolves, "evolve", false, "give the database the types, tables and columns that the messages need")
	flags.IntVar(&options.Limits.Types, "max-types", 100, "with --evolve, the `number` of types at which it adds no more; 0 for no limit")
	flags.IntVar(&options.Limits.Tables, "max-tables", 5000, "with --evolve, the `number` of tables at which it adds no more")
	flags.IntVar(&options.Limits.Changes, "max-changes", 600, "with --evolve, the `number` of changes that it may make in an hour")
	c.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return c
}

// openForService opens the database for serve --evolve, and completes the options with the schemas and the files that follow.
func (a *app) openForService(ctx context.Context, mappings mappingFlags, schemas []string, config server.Config) (*store.Store, error) {
	if len(schemas) > 0 {
		found, err := inbound.Find(context.WithoutCancel(ctx), schemas, a.stdin) // requests read them while it drains
		if err != nil {
			return nil, err
		}
		a.closers, config.Evolve.Schemas = append(a.closers, found.Close), found.Inputs()
		for input, err := range evolve.Documents(found.Inputs()) {
			return nil, cmp.Or(err, fmt.Errorf("%s is no XML schema or IDoc definition; load documents with `idocdb ingest --evolve`", input.Name))
		}
	}
	files, err := a.openToEvolve(ctx, mappings, false)
	if err != nil {
		return nil, err
	}
	follow := func(types ...string) {
		if _, err := files.follow(context.WithoutCancel(ctx), types); err != nil {
			config.Log.Warn("the files of the mappings could not be written; the database has the current ones", "error", err)
		}
	}
	config.Evolve.Done = func(step *evolve.Step) error {
		if step.Plan.Applied {
			follow(step.Mapping.Name)
		}
		return nil
	}
	follow()
	return files.store, nil
}
