package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
	"example.com/idocdb/tune"
)

type inferResult struct {
	Mappings []inferredMapping `json:"mappings"`
	Problems []*record.Problem `json:"problems"`
	Warnings []*record.Problem `json:"warnings"`
	Untyped  []*record.Problem `json:"untyped"`
}

type inferredMapping struct {
	Name        string `json:"name"`
	File        string `json:"file"`
	Documents   int    `json:"documents"`
	Definitions int    `json:"definitions"`
	Tables      int    `json:"tables"`
	Columns     int    `json:"columns"`

	isIDoc bool
	source string
}

func (m inferredMapping) sources() string {
	kind := "schema"
	if m.isIDoc {
		kind = "definition"
	}
	switch {
	case m.Definitions == 0:
		return phrase.Count(m.Documents, "document")
	case m.Documents == 0:
		return phrase.Count(m.Definitions, kind)
	}
	return phrase.Count(m.Definitions, kind) + " and " + phrase.Count(m.Documents, "document")
}

func (a *app) infer() *cobra.Command {
	var out string
	var force bool
	var options tune.Options
	c := &cobra.Command{
		Use:   "infer INPUT... --out DIR",
		Short: "Write mappings from sample documents, XML schemas and IDoc definitions",
		Long: `Write a mapping for each document type among the inputs. Dates, times, amounts and item
numbers get their types, and identifiers stay text. More samples give a better mapping.

An input may also be an XML schema. Its mapping also takes what no sample shows. Samples choose
which optional paths get columns; without samples, or with --all, every path does.

An IDoc definition is an XSD, a WSDL or a parser export of WE60. It gives every segment and
field, their descriptions, and the widths that flat files need.`,
		Example: `  idocdb infer samples/ --out mappings/
  idocdb infer UBL-Invoice-2.1.xsd samples/ --out mappings/
  idocdb infer statements/ --document Ntry --out mappings/
  idocdb infer camt.053.001.02.xsd --zone Europe/Berlin --out mappings/`,
		Args: needsInputs,
		RunE: a.steps(a.findInputs, func(ctx context.Context) error {
			inference, err := a.inferWith(ctx, options)
			if err != nil {
				return err
			}
			printEach(a.notef, "%v", inference.Problems)
			if len(inference.Mappings) == 0 {
				return errors.New("the input holds no document, schema or definition that gives a mapping")
			}
			a.printUntyped(inference.Untyped)
			result, err := writeMappings(inference, out, force)
			if err != nil {
				return err
			}
			return a.conclude(result, len(result.Problems) > 0, func() { a.printInferred(result) })
		}),
	}
	a.input.add(c)
	c.Flags().StringVarP(&out, "out", "o", "", "the `folder` for the mappings")
	c.Flags().BoolVar(&force, "force", false, "replace existing mapping files")
	c.Flags().StringArrayVar(&options.Documents, "document", nil, "the `path` of the element that is the document, such as /Document/Stmt/Ntry; may repeat")
	c.Flags().StringVar(&options.Root, "root", "", "the `name` of the document element, where a schema has several")
	addAll(c, &options)
	addZone(c, &options)
	_ = c.MarkFlagRequired("out")
	return c
}

func addAll(c *cobra.Command, options *tune.Options) {
	c.Flags().BoolVar(&options.All, "all", false, "map every path of a schema, and not only those of the samples")
}

func addZone(c *cobra.Command, options *tune.Options) {
	c.Flags().StringVar(&options.Zone, "zone", "", "the time `zone` of timestamps without an offset (default the mapping's, else the samples' commonest offset, else UTC)")
}

func (a *app) inferWith(ctx context.Context, options tune.Options) (*tune.Inference, error) {
	options.Registry, options.Progress = a.registry, a.bytesProgress("inferring", a.inputSize)
	inference, err := tune.Infer(ctx, a.inputs, options)
	if err == nil {
		printEach(a.notef, "warning: %v", inference.Warnings)
	}
	return inference, err
}

func (a *app) printUntyped(fields []*record.Problem) {
	printEach(a.notef, "stays text: %v", firstShown(fields))
	endList(a.notef, len(fields))
}

// writeMappings writes none if one would replace a file, which may have been tuned by hand.
func writeMappings(inference *tune.Inference, folder string, force bool) (inferResult, error) {
	result := inferResult{
		Problems: append([]*record.Problem{}, inference.Problems...),
		Warnings: append([]*record.Problem{}, inference.Warnings...),
		Untyped:  append([]*record.Problem{}, inference.Untyped...),
	}
	for _, m := range inference.Mappings {
		written := inferredMapping{
			Name: m.Name, File: filepath.Join(folder, m.File), Tables: len(m.Tables),
			Documents: inference.Documents[m.Name], Definitions: inference.Definitions[m.Name], isIDoc: m.IDoc != "", source: m.Source,
		}
		if present, err := os.ReadFile(written.File); err == nil && string(present) != m.Source && !force {
			return result, fmt.Errorf("%s exists; fix it with `idocdb tune`, or replace it with --force", written.File)
		}
		for _, t := range m.Tables {
			written.Columns += len(t.Columns)
		}
		result.Mappings = append(result.Mappings, written)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return result, err
	}
	return result, slice.Each(result.Mappings, func(m inferredMapping) error { return atomicfile.Write(m.File, []byte(m.source)) })
}

func (a *app) printInferred(r inferResult) {
	for _, m := range r.Mappings {
		a.printf("%s\t%s, %s, from %s", m.File, phrase.Count(m.Tables, "table"), phrase.Count(m.Columns, "column"), m.sources())
	}
}
