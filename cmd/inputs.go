package cmd

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/split"
	"example.com/idocdb/internal/unpack"
	"example.com/idocdb/record"
)

// inputFlags say how to read the INPUT arguments.
type inputFlags struct {
	encoding string
	splitter unpack.Splitter
	inspect  string
}

func (f *inputFlags) addEncoding(c *cobra.Command) {
	addEncoding(c, &f.encoding, "the inputs' `encoding`, such as ISO-8859-1 (default what they declare, else UTF-8)")
}

func (f *inputFlags) add(c *cobra.Command) {
	f.addEncoding(c)
	c.Flags().Func("start", "split each input into records, at the lines that match this `regexp`, which begins with ^", f.setStart)
	c.Flags().Func("inspect", "`input|output|both`: log what enters and leaves the record splitter to stderr (default none)", into(&f.inspect, parseInspect))
}

func (f *inputFlags) setStart(expression string) (err error) {
	if f.splitter.Start != nil {
		return errors.New("an input takes one pattern; join the alternatives with |")
	}
	f.splitter.Start, err = split.Compile(expression)
	return err
}

var inspectChoices = []string{"none", "input", "output", "both"}

func parseInspect(side string) (string, error) {
	if side != "" && !slices.Contains(inspectChoices, side) {
		return "", errors.New("must be none, input, output or both")
	}
	return side, nil
}

// inspector returns what --inspect asks for.
func (a *app) inspector() record.Inspector {
	log := func(side string) func(string, int, string) {
		if a.input.inspect != side && a.input.inspect != "both" {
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

func (a *app) findInputs(ctx context.Context) (err error) {
	a.inputs, a.inputSize, err = a.messagesIn(ctx, a.args...)
	return err
}

// messagesIn returns the messages that paths name, and their size.
func (a *app) messagesIn(ctx context.Context, paths ...string) (record.Inputs, int64, error) {
	files, err := inbound.Find(ctx, paths, a.stdin)
	if err != nil {
		return nil, 0, err
	}
	a.closers = append(a.closers, files.Close)
	if files.Len() == 0 {
		a.notef("There is no file in %s.", strings.Join(paths, ", "))
	}
	files.Encoding, files.Inspect = a.input.encoding, a.inspector()
	if a.input.splitter.Start != nil {
		return files.CutBy(a.input.splitter.Messages), files.Size, nil
	}
	return files.Inputs(), files.Size, nil
}

func needsInputs(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name the input: files, folders, or - for stdin")
	}
	return nil
}
