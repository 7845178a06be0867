package cmd

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/unpack"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
)

func (a *app) split() *cobra.Command {
	printer := recordPrinter{app: a}
	c := &cobra.Command{
		Use:   "split --start REGEXP INPUT...",
		Short: "Split a stream into records",
		Long: `Split text into records. A line that matches the pattern starts a record, other lines continue
it, and text before the first match is a record of its own. It needs no database.`,
		Example: `  idocdb split --start '^\d{4}-\d\d-\d\d ' server.log
  idocdb split --start '^<\?xml' --out messages/ concatenated.xml
  tail -f server.log | idocdb split --start '^\S' --null - | xargs -0 -n 1 logger`,
		Args: needsInputs,
		RunE: a.steps(func(ctx context.Context) (err error) {
			if printer.folder != "" {
				err = os.MkdirAll(printer.folder, 0o777)
			}
			for i := 0; err == nil && i < len(a.args); i++ {
				err = a.splitPath(ctx, a.args[i], printer.print)
			}
			return printer.finish(err)
		}),
	}
	a.input.add(c)
	c.Flags().StringVarP(&printer.folder, "out", "o", "", "write a file for each record into this `folder`")
	c.Flags().BoolVarP(&printer.null, "null", "0", false, "end each record with a NUL, and print no headings")
	c.MarkFlagsMutuallyExclusive("out", "null")
	_ = c.MarkFlagRequired("start")
	return c
}

// splitPath reads stdin as it comes, where other commands first read it to its end.
func (a *app) splitPath(ctx context.Context, path string, print func(string, unpack.Record) error) error {
	inspect := a.inspector()
	stream := func(name string, r io.Reader) error {
		input := record.Input{Name: name, Encoding: a.input.encoding, Inspect: inspect}
		return a.input.splitter.Each(input, r, func(r unpack.Record) error { return print(name, r) })
	}
	if path == "-" {
		err := stream("stdin", hookedReader{pipeline.Interruptible(ctx, a.stdin), a.flush})
		return cmp.Or(a.flush(), err) // a failure to write is not the input's
	}
	files, err := inbound.Find(ctx, []string{path}, nil)
	if err != nil {
		return err
	}
	defer files.Close()
	damaged := files.CutBy(func(file record.Input, _ func(record.Input) error) error { return stream(file.Name, file.Reader()) })
	return series.Each(damaged, func(archive record.Input) error { return fmt.Errorf("%s: %s", archive.Name, archive.Problem.Cause) })
}

// hookedReader calls the function before at the start of each read, since the read may block.
type hookedReader struct {
	io.Reader
	before func() error
}

func (r hookedReader) Read(p []byte) (int, error) {
	if err := r.before(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// recordPrinter prints records as they come, also as JSON, so that memory use does not grow with the size of the input.
type recordPrinter struct {
	*app
	null   bool
	folder string
	count  int64
}

func (p *recordPrinter) print(file string, r unpack.Record) error {
	p.count++
	if p.folder != "" {
		name := outbound.FileName(&record.Message{ID: p.count, Name: file})
		if err := atomicfile.Write(filepath.Join(p.folder, name), r.Bytes()); err != nil {
			return err
		}
	}
	var err error
	switch {
	case p.json && !utf8.ValidString(r.Text):
		err = fmt.Errorf("%s:%d: the record is not UTF-8, as JSON must be; name its encoding with --encoding", file, r.Line)
	case p.json:
		text, _ := json.Marshal(r.Text)
		before := ","
		if !p.printedJSON {
			before, p.printedJSON = `{"records": [`, true
		}
		_, err = fmt.Fprintf(p.data, "%s\n  %s", before, text)
	case p.null:
		_, err = io.WriteString(p.data, r.Text+"\x00")
	case p.folder == "":
		p.printf("--- record %d, %s:%d", p.count, file, r.Line)
		_, err = io.WriteString(p.data, strings.TrimSuffix(r.Text, "\n")+"\n")
	}
	return err
}

// finish leaves stdout one JSON object, also after a failure.
func (p *recordPrinter) finish(err error) error {
	switch {
	case p.printedJSON && err != nil:
		message, _ := json.Marshal(err.Error())
		p.printf("\n], \"error\": %s}", message)
	case p.printedJSON:
		p.printf("\n]}")
	case err != nil:
	case p.json:
		return p.printJSON(map[string][]string{"records": {}})
	case p.folder != "":
		p.printf("%s written to %s", phrase.Count(p.count, "record"), p.folder)
	}
	return err
}
