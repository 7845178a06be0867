package pg

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/idocdb/record"
)

// NoDocument returns the error for an id that no document has.
func NoDocument(id int64) error { return &record.NotFoundError{What: "document", ID: id} }

const deadlock = "40P01"

// IsMissingTable reports whether err says that a table or its schema is gone, as when a mapping has been retired.
func IsMissingTable(err error) bool {
	const undefinedTable, invalidSchemaName = "42P01", "3F000"
	return hasCode(err, undefinedTable, invalidSchemaName)
}

// hasCode reports whether err is from the server, with an SQLSTATE that starts with one of the prefixes.
func hasCode(err error, prefixes ...string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(failure.Code, prefix) })
}

// WithDetail adds to a server's error its detail, which names the blocking object.
func WithDetail(err error) error {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Detail != "" {
		return fmt.Errorf("%w: %s", err, failure.Detail)
	}
	return err
}

// isRaised reports whether err comes from a RAISE, as in a user's trigger, which may choose any code.
func isRaised(err error) bool { return comesFrom(err, "exec_stmt_raise") }

// comesFrom reports whether a function of the server raised err. Unlike the message, its name is never translated.
func comesFrom(err error, routine string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Routine == routine
}

// explainRowSecurity replaces the advice that COPY gives, which is to use INSERT.
func explainRowSecurity(err error) error {
	const featureNotSupported = "0A000"
	if hasCode(err, featureNotSupported) && comesFrom(err, "DoCopy") {
		return fmt.Errorf("a table has row-level security, under which PostgreSQL cannot load rows; %s: %w", bypassRowSecurity, err)
	}
	return err
}
