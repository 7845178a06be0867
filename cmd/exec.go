package cmd

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/cobra"
)

func (a *app) exec() *cobra.Command {
	c := &cobra.Command{
		Use:   "exec -- COMMAND [ARGUMENT...]",
		Short: "Run psql, pg_dump or another program against the database",
		Long: `Run a program with PGHOST, PGDATABASE and the other variables of PostgreSQL's clients set to
the database in use, and with its URL in IDOCDB_DB. The private server runs for as long as
the program does. The exit status is the program's.`,
		Example: `  idocdb exec -- psql
  idocdb exec -- pg_dump --format=custom --file=edi.dump`,
		Args: cobra.MinimumNArgs(1),
		RunE: a.steps(a.findServer, a.runClient),
	}
	c.Flags().SetInterspersed(false)
	return c
}

func (a *app) runClient(ctx context.Context) error {
	variables, err := clientVariables(a.db)
	if err != nil {
		return err
	}
	program := a.args[0]
	if a.private != nil && filepath.Base(program) == program { // pg_dump must not be older than the server
		folder, err := a.private.Programs(ctx)
		if err != nil {
			return err
		}
		if own, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
			program = own
		}
	}
	// Only SIGTERM is passed on. The terminal itself sends Ctrl-C to the program, and in psql that only cancels a query.
	_, stopIgnoring := signal.NotifyContext(ctx, os.Interrupt)
	defer stopIgnoring()
	terminated, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM)
	defer stop()
	command := exec.CommandContext(terminated, program, a.args[1:]...)
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.Stdin, command.Stdout, command.Stderr = a.stdin, a.rawStdout, a.stderr
	// libpq would prefer these two to the host that we give it.
	overridesHost := func(v string) bool { return strings.HasPrefix(v, "PGSERVICE=") || strings.HasPrefix(v, "PGHOSTADDR=") }
	command.Env = append(slices.DeleteFunc(os.Environ(), overridesHost), variables...)
	return runToEnd(command)
}

// clientVariables returns the environment in which libpq connects as pgx does. It keeps the password off the command line.
func clientVariables(address string) ([]string, error) {
	config, err := pgconn.ParseConfig(address)
	if err != nil {
		return nil, err
	}
	scheme, _, _ := strings.Cut(address, "://")
	_, query, _ := strings.Cut(address, "?")
	parameters, err := url.ParseQuery(query)
	if err != nil || scheme != "postgres" && scheme != "postgresql" {
		return nil, errors.New("exec needs the database as a URL, such as postgres://me@db.example.com/edi")
	}
	var hosts, ports []string
	for _, server := range append([]*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port}}, config.Fallbacks...) {
		// pgx lists a host again to try it without TLS.
		if port, last := strconv.Itoa(int(server.Port)), len(hosts)-1; last < 0 || hosts[last] != server.Host || ports[last] != port {
			hosts, ports = append(hosts, server.Host), append(ports, port)
		}
	}
	variables := []string{
		"IDOCDB_DB=" + address, "PGHOST=" + strings.Join(hosts, ","), "PGPORT=" + strings.Join(ports, ","),
		"PGUSER=" + config.User, "PGDATABASE=" + config.Database,
	}
	if config.Password != "" {
		variables = append(variables, "PGPASSWORD="+config.Password)
	}
	for name := range parameters {
		switch {
		case name == "connect_timeout":
			variables = append(variables, "PGCONNECT_TIMEOUT="+parameters.Get(name))
		case strings.HasPrefix(name, "ssl") || slices.Contains([]string{"options", "service", "channel_binding", "require_auth", "target_session_attrs"}, name):
			variables = append(variables, "PG"+strings.ToUpper(strings.ReplaceAll(name, "_", ""))+"="+parameters.Get(name))
		}
	}
	return variables, nil
}

// runToEnd returns the program's exit status, unless that is 0.
func runToEnd(command *exec.Cmd) error {
	switch err := command.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%w; install it, or put its folder on PATH", err)
	case command.ProcessState == nil:
		return err
	case command.ProcessState.Success():
		return nil
	}
	if status, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitStatus(128 + int(status.Signal())) // as a shell does
	}
	return exitStatus(command.ProcessState.ExitCode())
}
