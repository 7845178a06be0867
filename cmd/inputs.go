package cmd

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/record"
)

// inputFlags say how to read the INPUT arguments.
type inputFlags struct {
	encoding encodingFlag
	start    startFlag
	inspect  inspectFlag
}

func (f *inputFlags) addEncoding(c *cobra.Command) {
	c.Flags().Var(&f.encoding, "encoding", "the inputs' encoding, such as ISO-8859-1 (default what they declare, else UTF-8)")
}

func (f *inputFlags) add(c *cobra.Command) {
	f.addEncoding(c)
	c.Flags().Var(&f.start, "start", "split each input into records, at the lines that match this `regexp`, which begins with ^")
	c.Flags().Var(&f.inspect, "inspect", "log what enters and leaves the record splitter to stderr")
}

// startFlag is --start.
type startFlag struct {
	expression string
	splitter   *inbound.Splitter
}

func (f *startFlag) Type() string   { return "regexp" }
func (f *startFlag) String() string { return f.expression }

func (f *startFlag) Set(expression string) (err error) {
	if f.splitter != nil {
		return errors.New("an input takes one pattern; join the alternatives with |")
	}
	f.expression = expression
	f.splitter, err = inbound.NewSplitter(expression)
	return err
}

// inspectFlag is --inspect. Empty is none.
type inspectFlag string

var inspectChoices = []string{"none", "input", "output", "both"}

func (f *inspectFlag) Type() string   { return strings.Join(inspectChoices, "|") }
func (f *inspectFlag) String() string { return cmp.Or(string(*f), "none") }

func (f *inspectFlag) Set(value string) error {
	if value != "" && !slices.Contains(inspectChoices, value) {
		return errors.New("must be none, input, output or both")
	}
	*f = inspectFlag(value)
	return nil
}

// inspector returns what --inspect asks for.
func (a *app) inspector(f inputFlags) record.Inspector {
	log := func(side inspectFlag) func(string, int, string) {
		if f.inspect != side && f.inspect != "both" {
			return nil
		}
		return func(file string, line int, text string) { a.notef("%-6s %s:%d %q", side, file, line, text) }
	}
	var warned sync.Map // some commands read their inputs several times
	warn := func(file string, line int, text string) {
		if _, isKnown := warned.LoadOrStore(file, true); !isKnown {
			a.notef("warning: %s:%d: %s", file, line, text)
		}
	}
	return record.Inspector{Line: log("input"), Record: log("output"), Warning: warn}
}

// inputs returns the messages that the arguments name, and their size.
func (a *app) inputs(ctx context.Context, f inputFlags, paths []string) (record.Inputs, int64, error) {
	files, err := inbound.Find(ctx, paths, a.stdin)
	if err != nil {
		return nil, 0, err
	}
	a.closers = append(a.closers, files.Close)
	if files.Len() == 0 {
		a.notef("There is no file in %s.", strings.Join(paths, ", "))
	}
	files.Encoding, files.Inspect = string(f.encoding), a.inspector(f)
	inputs := files.Inputs()
	if f.start.splitter != nil {
		inputs = f.start.splitter.Messages(files.Members())
	}
	return pipeline.InterruptibleInputs(ctx, inputs), files.Size, nil
}

func needsInputs(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name the input: files, folders, or - for stdin")
	}
	return nil
}
