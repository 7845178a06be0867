package pg

import (
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/idocdb/record"
)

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
	failure, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok || failure.SeverityUnlocalized != "ERROR":
		return false
	case isRaised(err):
		return true
	case hasCode(err, "08", "25", "40", "53", "55P03", "57", "58", "XX"): // connections, read-only, deadlocks, resources, locks, timeouts, damage
		return false
	}
	// A missing table, right or feature stops every document alike, unless a trigger meets it for some of them.
	return !hasCode(err, "0A", "3F", "42", "55") || failure.InternalQuery != "" || strings.Contains(failure.Where, "PL/pgSQL")
}

func refused(a *record.Arrival, refusal error) *record.Problem {
	problem := &record.Problem{Reason: record.Refused, File: a.Message.Name, Line: a.FirstLine(), Cause: refusal.Error()}
	if failure, ok := errors.AsType[*pgconn.PgError](refusal); ok {
		problem.Path = failure.TableName
		problem.Cause = "PostgreSQL refused its rows: " + failure.Message + "; change the table or the mapping"
		problem.Hint = record.HintReplay
	}
	return problem
}
