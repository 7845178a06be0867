// Package cmd is the command line of idocdb: flags and printing.
//
// A program with formatters of its own calls [Main] with its registry, and so gets all the commands.
package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/idocdb/formatter"
)

// Options is what a program may add to the commands.
type Options struct {
	// Registry holds the steps that formats may use. Nil has the built-in ones.
	Registry *formatter.Registry
}

// An exitStatus ends a command that has said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

const (
	exitFindings exitStatus = 1 // differences or rejections
	exitFailure  exitStatus = 2 // it could not run
)

// version is set by the linker in release builds.
var version string

// Main runs the command in os.Args, and exits.
func Main(options Options) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)                            // a second Ctrl-C ends the program at once
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe is an error like any other
	// Batches allocate very fast. The collector runs when the heap has grown by half. This
	// unused block counts as heap, so it runs seldom for a small heap and early for a large one.
	ballast := make([]byte, 64<<20)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	status := Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr, options)
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

// Run runs one command, and returns its exit status: 0 for success, 1 for
// differences or rejections, 2 if it could not run.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer, options Options) int {
	a := &app{registry: cmp.Or(options.Registry, formatter.NewRegistry()), stdin: stdin, streams: newStreams(stdout, stderr), params: map[string]string{}}
	root := a.root()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if cleanup := errors.Join(a.close(), a.flush()); cleanup != nil && (err == nil || errors.Is(err, exitFindings)) {
		err = cleanup
	}
	var status exitStatus
	switch {
	case err == nil, errors.As(err, &status):
		return int(status)
	case ctx.Err() != nil:
		err = errors.New("interrupted; what was committed stays, and nothing is left half done")
	}
	a.notef("idocdb: %v", err)
	// A mistake in the arguments may have ended their parsing before --json.
	if (a.json || slices.Contains(args, "--json")) && !a.printedJSON {
		_ = a.printJSON(map[string]string{"error": err.Error()})
		_ = a.flush()
	}
	return int(exitFailure)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "idocdb",
		Short: "Load IDocs and other business documents into typed PostgreSQL tables, and get the same bytes back",
		Long: `idocdb loads IDocs and other business documents into typed PostgreSQL tables, and
writes them back out byte for byte. Without --db it runs a private PostgreSQL.

Exit status: 0 success, 1 differences or rejections, 2 it could not run.`,
		Example: `  idocdb infer samples/ --out mappings/
  idocdb reselect -m mappings/ samples/
  idocdb ingest -m mappings/ inbox/
  idocdb sql 'select docnum, credat from orders05.document'
  idocdb export --all --out outbox/`,
		Version:       versionText(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.data)
	root.SetErr(a.messages)
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error { return usageError(c, err.Error()) })
	flags := root.PersistentFlags()
	flags.StringVar(&a.db, "db", "", "`URL` of a PostgreSQL server (default $IDOCDB_DB, else a private server)")
	flags.StringVar(&a.dataDir, "data-dir", "", "`folder` of the private server (default $IDOCDB_DATA_DIR, else the user's data folder)")
	flags.BoolVar(&a.json, "json", false, "print the result as one JSON object")

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, c := range commands {
			c.GroupID = title
			checkUsage(c)
			root.AddCommand(c)
		}
	}
	group("Make and test mappings", a.infer(), a.reselect(), a.tune(), a.apply(), a.diff(), a.format(), a.split(), a.ddl(), a.schema())
	group("Move documents", a.ingest(), a.replay(), a.export(), a.dispatch(), a.serve())
	group("Ask the database", a.status(), a.find(), a.changes(), a.rejects(), a.sql())
	group("Manage the database", a.verify(), a.delete(), a.prune(), a.distribute(), a.exec())
	addCompletion(root)
	return root
}

// addCompletion offers the words that flags take. An unknown shell is an error; cobra would print help instead of a script.
func addCompletion(root *cobra.Command) {
	words := map[string][]string{
		"format": {"xml", "flat"}, "on-conflict": {"reject", "keep", "replace", "skip"}, "envelope": {"each", "none"}, "inspect": inspectChoices,
	}
	root.InitDefaultCompletionCmd()
	for _, c := range root.Commands() {
		if c.Name() == "completion" {
			c.Args = cobra.ArbitraryArgs
			c.RunE = func(c *cobra.Command, _ []string) error {
				return usageError(c, "name the shell: bash, zsh, fish or powershell")
			}
		}
		for flag, choices := range words {
			_ = c.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // if it has the flag
		}
	}
}

func versionText() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "" {
		return info.Main.Version
	}
	return version
}

// usageError is a mistake in the arguments. It points to the command's help.
func usageError(c *cobra.Command, message string) error {
	return fmt.Errorf("%s; see `%s --help`", message, c.CommandPath())
}

// refuse adds a mistake to those that a command looks for in its arguments and flags.
func refuse(c *cobra.Command, message string, isWrong func() bool) {
	c.Args = cobra.MatchAll(c.Args, func(*cobra.Command, []string) error {
		if isWrong() {
			return errors.New(message)
		}
		return nil
	})
}

// isBlank tests for an empty value, as from a shell variable that is not set. It would select or accept everything.
func isBlank(c *cobra.Command, name string) func() bool {
	flag := c.Flags().Lookup(name)
	return func() bool { return flag.Changed && strings.TrimSpace(flag.Value.String()) == "" }
}

// checkUsage adds cobra's checks of flags to a command's Args, and makes a usageError of whatever fails.
// So a mistake reads the same whether we or cobra find it, and ends the command before it starts a database.
func checkUsage(c *cobra.Command) {
	checkArgs := c.Args
	c.Args = func(c *cobra.Command, args []string) error {
		if err := cmp.Or(checkArgs(c, args), c.ValidateRequiredFlags(), c.ValidateFlagGroups()); err != nil {
			return usageError(c, err.Error())
		}
		return nil
	}
}
