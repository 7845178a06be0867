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
	"example.com/idocdb/server"
)

func (a *app) serve() *cobra.Command {
	l := &loading{app: a}
	var config server.Config
	var maxBodyMiB, memoryMiB int64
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
		RunE: a.steps(func(ctx context.Context) error {
			config.Token, config.IntakeToken = strings.TrimSpace(os.Getenv("IDOCDB_TOKEN")), strings.TrimSpace(os.Getenv("IDOCDB_INTAKE_TOKEN"))
			config.ReadToken = strings.TrimSpace(os.Getenv("IDOCDB_READ_TOKEN"))
			config.Settle = cmp.Or(config.Settle, time.Nanosecond) // to the server, zero means the default
			config.MaxBody = maxBodyMiB << 20
			config.Memory = memoryMiB << 20
			if os.Getenv("GOMEMLIMIT") == "" {
				// Otherwise garbage may grow as large as the memory in use. The limit leaves room for the program's code.
				defer debug.SetMemoryLimit(debug.SetMemoryLimit(config.Memory - config.Memory/8))
			}
			config.Registry, config.Load = a.registry, l.options
			config.Log = slog.New(slog.NewTextHandler(a.stderr, nil))
			if a.json {
				config.Log = slog.New(slog.NewJSONHandler(a.stderr, nil))
			}
			listener, err := config.Listener()
			if err != nil {
				return err
			}
			defer listener.Close()
			if err := inOrder(ctx, l.findSchemas, l.openWithMappings); err != nil {
				return err
			}
			if l.evolves {
				config.Evolve = l.keepFiles(ctx, config.Log)
			}
			service, err := server.New(ctx, a.store, config)
			if err != nil {
				return err
			}
			return service.Run(ctx, listener)
		}),
	}
	a.addMappings(c)
	l.addFlags(c, "give the database the types, tables and columns that the messages need")
	flags := c.Flags()
	flags.StringVar(&config.Listen, "listen", server.DefaultListen, "the `address` to listen on")
	flags.StringVar(&config.CertFile, "tls-cert", "", "serve HTTPS with the certificate in this `file`")
	flags.StringVar(&config.KeyFile, "tls-key", "", "the `file` with the certificate's key")
	flags.Int64Var(&maxBodyMiB, "max-body", server.DefaultMaxBody>>20, "the largest request, in `MiB`, also after decompression")
	flags.Int64Var(&memoryMiB, "memory", server.DefaultMemory>>20, "the memory that all work shares, in `MiB`; a larger job runs alone")
	flags.StringVar(&config.Watch, "watch", "", "load the files that appear in this `folder`")
	flags.DurationVar(&config.Settle, "settle", server.DefaultSettle, "how long a watched file must stay unchanged, unless it is well-formed XML")
	addEncoding(c, &config.WatchEncoding, "the `encoding` of the watched files (default what they declare, else UTF-8)")
	flags.IntVar(&l.evolving.Limits.Types, "max-types", 100, "with --evolve, the `number` of types at which it adds no more; 0 for no limit")
	flags.IntVar(&l.evolving.Limits.Tables, "max-tables", 5000, "with --evolve, the `number` of tables at which it adds no more")
	flags.IntVar(&l.evolving.Limits.Changes, "max-changes", 600, "with --evolve, the `number` of changes that it may make in an hour")
	c.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	refuse(c, "schemas are for --evolve; a folder to load files from is given with --watch", func() bool { return flags.NArg() > 0 && !l.evolves })
	refuse(c, "--max-body must be a number of MiB, from 1 to 1048576", func() bool { return maxBodyMiB < 1 || maxBodyMiB > 1<<20 })
	refuse(c, "--memory must be a number of MiB, from 64 to 16777216", func() bool { return memoryMiB < 64 || memoryMiB > 1<<24 })
	return c
}

func (l *loading) findSchemas(ctx context.Context) (err error) {
	if len(l.args) == 0 {
		return nil
	}
	if l.evolving.Schemas, _, err = l.messagesIn(context.WithoutCancel(ctx), l.args...); err != nil { // requests read them while it drains
		return err
	}
	for input, err := range evolve.Documents(l.evolving.Schemas) {
		return cmp.Or(err, fmt.Errorf("%s is no XML schema or IDoc definition; load documents with `idocdb ingest --evolve`", input.Name))
	}
	return nil
}

// keepFiles brings the files of the mappings up to date, and returns the options with which they stay so.
func (l *loading) keepFiles(ctx context.Context, log *slog.Logger) *evolve.Options {
	follow := func(types ...string) {
		if _, err := l.follow(context.WithoutCancel(ctx), types); err != nil {
			log.Warn("the files of the mappings could not be written; the database has the current ones", "error", err)
		}
	}
	l.evolving.Done = func(step *evolve.Step) error {
		if step.Plan.Applied {
			follow(step.Mapping.Name)
		}
		return nil
	}
	follow()
	return &l.evolving
}
