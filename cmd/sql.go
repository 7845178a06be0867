package cmd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/slice"
)

func (a *app) sql() *cobra.Command {
	return &cobra.Command{
		Use:   "sql [QUERY]",
		Short: "Run SQL in the database",
		Long: `Run the SQL that is given, or read from stdin, as one transaction. On a terminal, prompt
for statements. Changes to the tables show in the next export.`,
		Example: `  idocdb sql 'select posex, sum(menge) from orders05.e1edp01 group by 1'
  idocdb sql --json 'select credat from orders05.document'
  idocdb sql < corrections.sql`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.steps(a.connect, func(ctx context.Context) (err error) {
			console, err := pg.Of(a.store).Console(ctx)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, console.Close(ctx)) }()
			switch {
			case len(a.args) == 1:
				return a.runSQL(ctx, console, a.args[0])
			case isTerminal(a.stdin):
				return a.promptSQL(ctx, console)
			}
			script, err := io.ReadAll(pipeline.Interruptible(ctx, a.stdin))
			if err != nil {
				return err
			}
			return a.runSQL(ctx, console, strings.TrimPrefix(string(script), charset.BOM))
		}),
	}
}

func (a *app) runSQL(ctx context.Context, console *pg.Console, script string) error {
	if !a.json {
		return console.Run(ctx, script, a.printStatement)
	}
	last := sqlJSON{Columns: []string{}, Rows: [][]*string{}}
	err := console.Run(ctx, script, func(r pg.Result) (err error) {
		if len(r.Columns) > 0 {
			last.Columns, last.Rows = r.Columns, slices.AppendSeq(last.Rows[:0], r.Rows)
		}
		last.Tag, err = r.Tag()
		return err
	})
	if err != nil {
		return err
	}
	return a.printJSON(last)
}

func (a *app) promptSQL(ctx context.Context, console *pg.Console) error {
	a.notef("End a statement with a semicolon, and the session with Ctrl-D.")
	lines, script := bufio.NewScanner(pipeline.Interruptible(ctx, a.stdin)), ""
	for fmt.Fprint(a.messages, "sql> "); lines.Scan(); fmt.Fprint(a.messages, "sql> ") {
		script += lines.Text() + "\n"
		if strings.HasSuffix(strings.TrimSpace(script), ";") {
			if err := a.runSQL(ctx, console, script); err != nil {
				a.notef("%v", err)
			}
			if err := a.flush(); err != nil {
				return err
			}
			script = ""
		}
	}
	return lines.Err()
}

var oneCell = strings.NewReplacer("\t", `\t`, "\n", `\n`, "\v", `\v`, "\f", `\f`)

// printStatement prints rows in aligned columns, or else the statement's tag.
func (a *app) printStatement(r pg.Result) error {
	if len(r.Columns) == 0 {
		tag, err := r.Tag()
		if err == nil {
			a.printf("%s", tag)
		}
		return err
	}
	const alignedTogether = 10_000 // so that memory use does not grow with the size of the result
	table, lines := tabwriter.NewWriter(a.text, 0, 0, 2, ' ', 0), 1
	fmt.Fprintln(table, strings.Join(slice.Map(r.Columns, oneCell.Replace), "\t"))
	for row := range r.Rows {
		fmt.Fprintln(table, strings.Join(slice.Map(row, cellText), "\t"))
		if lines++; lines%alignedTogether == 0 {
			if err := table.Flush(); err != nil {
				return err
			}
		}
	}
	if _, err := r.Tag(); err != nil {
		return err
	}
	return table.Flush()
}

func cellText(value *string) string {
	if value == nil {
		return "NULL"
	}
	return oneCell.Replace(*value)
}

// sqlJSON is the last rows that a script returned, as PostgreSQL prints them, and its last statement's tag.
type sqlJSON struct {
	Columns []string    `json:"columns"`
	Rows    [][]*string `json:"rows"`
	Tag     string      `json:"tag"`
}
