package cmd

import (
	"cmp"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/idocdb/server"
)

func (a *app) serve() *cobra.Command {
	var mappings mappingFlags
	var config server.Config
	var maxBodyMiB, memoryMiB int64
	c := &cobra.Command{
		Use:   "serve",
		Short: "Run the service: HTTP intake, a watched folder, the API and the workbench",
		Long: `Take messages at POST /inbound and from a watched folder, and serve the JSON API at /api
and the workbench at /. It logs to stderr, as JSON with --json, and on SIGTERM
finishes the work in progress before it exits.

It listens on loopback unless there are credentials:
  IDOCDB_TOKEN         protects everything but the health checks, as a Bearer token or a Basic password
  IDOCDB_INTAKE_TOKEN  may only post to /inbound
  IDOCDB_READ_TOKEN    may only look and download`,
		Example: `  idocdb serve -m mappings/ --watch inbox/
  IDOCDB_TOKEN=... idocdb serve --listen :8443 --tls-cert cert.pem --tls-key key.pem`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			ctx := c.Context()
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
			s, err := a.openWith(ctx, mappings)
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
	c.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return c
}
