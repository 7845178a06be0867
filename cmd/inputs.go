package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/record"
)

// inputFlags say how to read the INPUT arguments.
type inputFlags struct {
	encoding encodingFlag
	start    startFlag
	inspect  string
}

func (f *inputFlags) addEncoding(c *cobra.Command) {
	c.Flags().Var(&f.encoding, "encoding", "the inputs' encoding, such as ISO-8859-1 (default what they declare, else UTF-8)")
}

func (f *inputFlags) add(c *cobra.Command) {
	f.addEncoding(c)
	c.Flags().Var(&f.start, "start", "cut each input into records, at the lines that match this `regexp`, which begins with ^")
	c.Flags().StringVar(&f.inspect, "inspect", "none", "log what enters and leaves the record splitter to stderr: `none|input|output|both`")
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

// inspector returns what --inspect asks for.
func (a *app) inspector(f inputFlags) (inspect record.Inspector, err error) {
	if !slices.Contains([]string{"", "none", "input", "output", "both"}, f.inspect) {
		return inspect, fmt.Errorf("--inspect %s: it is none, input, output or both", f.inspect)
	}
	log := func(side string) func(string, int, string) {
		if f.inspect != side && f.inspect != "both" {
			return nil
		}
		return func(file string, line int, text string) { a.notef("%-6s %s:%d %q", side, file, line, text) }
	}
	return record.Inspector{Line: log("input"), Record: log("output")}, nil
}

// inputs returns the messages that the arguments name, and their size.
func (a *app) inputs(ctx context.Context, f inputFlags, paths []string) (record.Inputs, int64, error) {
	inspect, err := a.inspector(f)
	if err != nil {
		return nil, 0, err
	}
	files, err := inbound.Find(ctx, paths, a.stdin)
	if err != nil {
		return nil, 0, err
	}
	a.closers = append(a.closers, files.Close)
	if files.Len() == 0 && len(paths) > 0 {
		a.notef("There is no file in %s.", strings.Join(paths, ", "))
	}
	files.Encoding, files.Inspect = string(f.encoding), inspect
	inputs := pipeline.InterruptibleInputs(ctx, files.Inputs())
	if f.start.splitter != nil {
		inputs = f.start.splitter.Messages(inputs)
	}
	return inputs, files.Size, nil
}

func needsInputs(c *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usageError(c, "name the input: files, folders, or - for stdin")
	}
	return nil
}
