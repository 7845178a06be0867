package pg

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// CheckWritable says why a load could not write now, or returns nil. It changes nothing, and locks no mapped table.
func (db *DB) CheckWritable(ctx context.Context, timeout time.Duration) error {
	return db.probe(ctx, timeout, func(ctx context.Context, conn *pgx.Conn) error {
		catalog, err := db.readCatalog(ctx, conn)
		if err != nil {
			return err
		}
		tables := []string{
			"idocdb.messages", "idocdb.originals", "idocdb.documents", "idocdb.copies", "idocdb.replaced", "idocdb.rejects", "idocdb.intake", "idocdb.pending_changes",
		}
		for _, m := range catalog.Mappings {
			for _, t := range m.Tables {
				tables = append(tables, InSchema(m, t))
			}
		}
		// A table that does not exist gives NULL, and passes: an apply may just have dropped it.
		const query = `
			select current_setting('transaction_read_only')::boolean, coalesce(
				(select min(name) from unnest($1::text[]) name where not has_any_column_privilege(to_regclass(name), 'insert')),
				(select min(name) from unnest(array['idocdb.message_ids', 'idocdb.document_ids']) name where not has_sequence_privilege(name, 'usage, update')),
				'')`
		var readOnly bool
		var denied string
		switch err := conn.QueryRow(ctx, query, pgx.QueryExecModeExec, tables).Scan(&readOnly, &denied); {
		case err != nil:
			return err
		case readOnly:
			return errors.New("the database is read-only; connect to the primary server, with default_transaction_read_only off")
		case denied != "":
			return fmt.Errorf("the role may not write to %s; grant it INSERT on the tables and USAGE on the sequences", denied)
		}
		return nil
	})
}
