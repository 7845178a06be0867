package pg

import (
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// identifier quotes the parts of an SQL name, and joins them with dots.
func identifier(parts ...string) string { return pgx.Identifier(parts).Sanitize() }

// literal quotes text for the statements that take no parameters.
func literal(text string) string {
	quoted := "'" + strings.ReplaceAll(storable(text), "'", "''") + "'"
	if strings.Contains(text, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}

// asBlock makes one statement of several.
func asBlock(statements string) string { return "do " + literal("begin "+statements+"; end") + ";\n" }

// storable makes a name or a message fit a text column.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// uuid is NULL for the zero digest.
func uuid(d record.Digest) pgtype.UUID { return pgtype.UUID{Bytes: d, Valid: d != record.Digest{}} }

// fromUUID returns the target that scans a uuid into a digest, and NULL as zero.
func fromUUID(d *record.Digest) pgtype.UUIDScanner { return (*digestScanner)(d) }

type digestScanner record.Digest

func (d *digestScanner) ScanUUID(v pgtype.UUID) error {
	*d = v.Bytes
	return nil
}

// timestamp is NULL for the zero time.
func timestamp(t time.Time) pgtype.Timestamptz {
	return pgtype.Timestamptz{Time: t, Valid: !t.IsZero()}
}

// tableNamer says where a mapping's tables are.
type tableNamer func(*metadata.Mapping, *metadata.Table) string

// inSchema returns the quoted name of a mapped table, with its schema.
func inSchema(m *metadata.Mapping, t *metadata.Table) string { return identifier(m.Name, t.Name) }

// exportedColumns are those of t that export needs, quoted, in the order that rows are read in.
func exportedColumns(t *metadata.Table) []string {
	return append([]string{"_doc", "_seq", "_parent", "_residue"}, each(t.Columns, func(c *metadata.Column) string { return identifier(c.Name) })...)
}

// columnNames are all the columns of t, in the order that rows are copied in.
func columnNames(t *metadata.Table) []string {
	if t.NoData {
		return append(exportedColumns(t), noDataColumn)
	}
	return exportedColumns(t)
}

// each and filter have short names, because most statements are made from lists.
func each[T, V any](rows []T, column func(T) V) []V { return slice.Map(rows, column) }
func filter[T any](rows []T, test func(T) bool) []T { return slice.Filter(rows, test) }
