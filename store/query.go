package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/idocdb/formatter"
)

// Results receives what the statements of a script return.
type Results interface {
	// Columns starts the result of a statement that returns rows.
	Columns(names []string) error
	// Row is one of its rows. The slice is the receiver's to keep.
	Row(values []formatter.Value) error
	// Done ends any statement, with a tag such as "UPDATE 2".
	Done(tag string) error
}

// Query runs a user's SQL script as one query, so as one transaction unless it says otherwise.
func (s *Store) Query(ctx context.Context, script string, results Results) error {
	pooled, err := s.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	conn := pooled.Hijack() // the script may change settings that we rely on
	defer conn.Close(ctx)
	if err := runScript(ctx, conn, script, results); err != nil {
		return err
	}
	if conn.PgConn().TxStatus() != 'I' {
		return errors.New("the script left a transaction open, so it was rolled back; end it with COMMIT")
	}
	return nil
}

func runScript(ctx context.Context, conn *pgx.Conn, script string, results Results) error {
	statements := conn.PgConn().Exec(ctx, script)
	for statements.NextResult() {
		rows := statements.ResultReader()
		if fields := rows.FieldDescriptions(); len(fields) > 0 {
			if err := results.Columns(each(fields, func(f pgconn.FieldDescription) string { return f.Name })); err != nil {
				return err
			}
		}
		for rows.NextRow() {
			values := each(rows.Values(), func(v []byte) formatter.Value { return formatter.Value{Text: string(v), Valid: v != nil} })
			if err := results.Row(values); err != nil {
				return err
			}
		}
		tag, err := rows.Close()
		if err != nil {
			return err
		}
		if err := results.Done(tag.String()); err != nil {
			return err
		}
	}
	return statements.Close()
}
