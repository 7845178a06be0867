package cmd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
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
		RunE: func(c *cobra.Command, args []string) (err error) {
			ctx := c.Context()
			s, err := a.connect(ctx)
			if err != nil {
				return err
			}
			console, err := pg.Of(s).Console(ctx)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, console.Close(ctx)) }()
			switch {
			case len(args) == 1:
				return a.runSQL(ctx, console, args[0])
			case isTerminal(a.stdin):
				return a.promptSQL(ctx, console)
			}
			script, err := io.ReadAll(pipeline.Interruptible(ctx, a.stdin))
			if err != nil {
				return err
			}
			return a.runSQL(ctx, console, strings.TrimPrefix(string(script), charset.BOM))
		},
	}
}

func (a *app) runSQL(ctx context.Context, console *pg.Console, script string) error {
	if !a.json {
		return console.Run(ctx, script, &sqlTable{out: a.text})
	}
	result := sqlJSON{Names: []string{}, Rows: [][]*string{}}
	if err := console.Run(ctx, script, &result); err != nil {
		return err
	}
	return a.printJSON(result)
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

// sqlTable prints results in aligned columns.
type sqlTable struct {
	out   io.Writer
	table *tabwriter.Writer // nil if the statement returns no rows
	rows  int
}

var oneCell = strings.NewReplacer("\t", `\t`, "\n", `\n`, "\v", `\v`, "\f", `\f`)

func (t *sqlTable) Columns(names []string) error {
	t.table = tabwriter.NewWriter(t.out, 0, 0, 2, ' ', 0)
	return t.line(names)
}

func (t *sqlTable) Row(values []formatter.Value) error {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = value.Text
		if !value.Valid {
			cells[i] = "NULL"
		}
	}
	return t.line(cells)
}

func (t *sqlTable) line(cells []string) error {
	for i := range cells {
		cells[i] = oneCell.Replace(cells[i])
	}
	_, err := fmt.Fprintln(t.table, strings.Join(cells, "\t"))
	const alignedTogether = 10_000 // so that memory use does not grow with the size of the result
	t.rows++
	if err == nil && t.rows%alignedTogether == 0 {
		err = t.table.Flush()
	}
	return err
}

func (t *sqlTable) Done(tag string) (err error) {
	if t.table == nil {
		_, err = fmt.Fprintln(t.out, tag)
		return err
	}
	err, t.table = t.table.Flush(), nil
	return err
}

// sqlJSON is the last rows that a script returned, as PostgreSQL prints them, and its last statement's tag.
type sqlJSON struct {
	Names []string    `json:"columns"`
	Rows  [][]*string `json:"rows"`
	Tag   string      `json:"tag"`
}

func (j *sqlJSON) Columns(names []string) error {
	j.Names, j.Rows = names, j.Rows[:0]
	return nil
}

func (j *sqlJSON) Row(values []formatter.Value) error {
	row := make([]*string, len(values))
	for i, value := range values {
		row[i] = nullable(value)
	}
	j.Rows = append(j.Rows, row)
	return nil
}

func (j *sqlJSON) Done(tag string) error {
	j.Tag = tag
	return nil
}

func nullable(v formatter.Value) *string {
	if !v.Valid {
		return nil
	}
	return &v.Text
}
