package pg

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/idocdb/record"
)

// NoDocument returns the error for an id that no document has.
func NoDocument(id int64) error { return &record.NotFoundError{What: "document", ID: id} }

// NoReject returns the error for an id that no reject has.
func NoReject(id int64) error { return &record.NotFoundError{What: "reject", ID: id} }

const deadlock = "40P01"

// IsMissingTable reports whether err says that a table or its schema is gone, as when a mapping has been retired.
func IsMissingTable(err error) bool {
	const undefinedTable, invalidSchemaName = "42P01", "3F000"
	return hasCode(err, undefinedTable, invalidSchemaName)
}

// serverError returns what the server has said in err. All its fields are empty if err has another source.
func serverError(err error) *pgconn.PgError {
	failure, _ := errors.AsType[*pgconn.PgError](err)
	return cmp.Or(failure, &pgconn.PgError{})
}

// hasCode reports whether err is from the server, with an SQLSTATE that starts with one of the prefixes.
func hasCode(err error, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(serverError(err).Code, prefix) })
}

// withDetail adds to a server's error its detail, which names the blocking object.
func withDetail(err error) error {
	if failure := serverError(err); failure.Code == refusedByUs {
		return blocked("%s", failure.Message)
	} else if failure.Detail != "" {
		return fmt.Errorf("%w: %s", err, failure.Detail)
	}
	return err
}

// isRaised reports whether err comes from a RAISE, as in a user's trigger, which may choose any code.
// Unlike a message, the name of the server's routine is never translated.
func isRaised(err error) bool { return serverError(err).Routine == "exec_stmt_raise" }

// explainRowSecurity replaces the advice that COPY gives, which is to use INSERT.
func explainRowSecurity(err error) error {
	const featureNotSupported = "0A000"
	if hasCode(err, featureNotSupported) && serverError(err).Routine == "DoCopy" {
		return fmt.Errorf("a table has row-level security, under which PostgreSQL cannot load rows; %s: %w", bypassRowSecurity, err)
	}
	return err
}

// bisect calls try on the range from up to to. Where PostgreSQL refuses some
// document's data, it halves the range until only that document is left, and calls reject for it.
func bisect(from, to int, try func(from, to int) error, reject func(at int, refusal error) error) error {
	err := try(from, to)
	if from == to || !isRefusal(err) {
		return err
	}
	if to-from == 1 {
		return reject(from, err)
	}
	middle := (from + to) / 2
	if err := bisect(from, middle, try, reject); err != nil {
		return err
	}
	return bisect(middle, to, try, reject)
}

// isRefusal reports whether some document's rows may have caused an error, and not the state of the server or its tables.
func isRefusal(err error) bool {
	failure := serverError(err)
	switch {
	case failure.SeverityUnlocalized != "ERROR":
		return false
	case isRaised(err):
		return true
	case hasCode(err, "08", "25", "40", "53", "55P03", "57", "58", "XX"): // connections, read-only, deadlocks, resources, locks, timeouts, damage
		return false
	}
	// A missing table, right or feature stops every document alike, unless a trigger meets it for some of them.
	return !hasCode(err, "0A", "3F", "42", "55") || failure.InternalQuery != "" || strings.Contains(failure.Where, "PL/pgSQL")
}

// refused turns a refusal (see isRefusal) into the problem of a reject.
func refused(a *record.Arrival, refusal error) *record.Problem {
	failure := serverError(refusal)
	problem := &record.Problem{Reason: record.Refused, File: a.Message.Name, Line: a.FirstLine(), Path: failure.TableName, Cause: failure.Message, Hint: record.HintReplay}
	if failure.Code == doesNotFit {
		problem.Path, problem.Value = failure.ColumnName, record.Excerpt(failure.Detail)
		problem.Cause += "; change the column or the mapping"
	} else if failure.Code != refusedByUs {
		problem.Cause = "PostgreSQL refused its rows: " + failure.Message + "; change the table or the mapping"
	}
	return problem
}
