package pg

import (
	"context"
	"errors"
	"regexp"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Result is what one statement of a script returns.
type Result struct {
	Columns []string // none unless it returns rows
	rows    *pgconn.ResultReader
}

// Rows yields the values of each row as text, and NULL as nil.
func (r Result) Rows(yield func([]*string) bool) {
	text := func(value []byte) *string {
		if value == nil {
			return nil
		}
		return new(string(value))
	}
	for r.rows.NextRow() {
		if !yield(each(r.rows.Values(), text)) {
			return
		}
	}
}

// Tag ends the statement, and returns a text such as "UPDATE 2".
func (r Result) Tag() (string, error) {
	tag, err := r.rows.Close()
	return tag.String(), err
}

// Console is a connection for a user's own SQL.
type Console struct{ conn *pgx.Conn }

// Console takes a connection out of the pool permanently, since users change settings that we rely on.
func (db *DB) Console(ctx context.Context) (*Console, error) {
	pooled, err := db.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	c := &Console{pooled.Hijack()}
	// For a role named idocdb, the default search path starts at the catalog, where users' objects do not belong.
	const settings = `set datestyle = 'ISO'; set timezone = 'UTC'; select set_config('search_path', 'public', false) where current_schema() = 'idocdb'`
	if _, err := c.conn.Exec(ctx, settings); err != nil {
		return nil, errors.Join(err, c.Close(ctx))
	}
	return c, nil
}

// Close ends the connection. It is an error if that rolls back a transaction.
func (c *Console) Close(ctx context.Context) error {
	open := c.conn.PgConn().TxStatus() == 'T'
	if err := c.conn.Close(ctx); err != nil || !open {
		return err
	}
	return errors.New("a transaction was left open, so it was rolled back; end it with COMMIT")
}

// In a plain query, pgx waits for ever on COPY FROM STDIN, and drops the rows of COPY TO STDOUT.
var (
	clientCopy      = regexp.MustCompile(`(?i)(^|;)\s*copy\b[^;]*\b(from\s+stdin|to\s+stdout)\b`)
	quotedOrComment = regexp.MustCompile(`(?s)'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/`)
)

// Run runs a script as one query, so as one transaction unless it says otherwise.
func (c *Console) Run(ctx context.Context, script string, visit func(Result) error) error {
	if clientCopy.MatchString(quotedOrComment.ReplaceAllString(script, " ")) {
		return errors.New("COPY from stdin or to stdout is not supported here, and nothing was run; use psql, or SELECT with --json")
	}
	statements := c.conn.PgConn().Exec(ctx, script)
	defer statements.Close()
	for statements.NextResult() {
		rows := statements.ResultReader()
		if err := visit(Result{each(rows.FieldDescriptions(), func(f pgconn.FieldDescription) string { return f.Name }), rows}); err != nil {
			return err
		}
	}
	return statements.Close()
}
