package tune

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/internal/standard"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

const (
	// rowBytes is the room for values in a row of PostgreSQL: 8,160 bytes, minus
	// the header, the NULL bitmap and our own columns.
	rowBytes = 7800
	// valueBytes is the most that one value takes of it. A longer one is moved out of line.
	valueBytes = 24
)

// columnBytes returns the most that a column takes of a row, with the padding
// before it. The width is 0 if it is unknown. Every result is a multiple of 4,
// so only a type that is aligned to 8 bytes can need padding beyond it.
func columnBytes(columnType formatter.Type, width int) int {
	switch columnType {
	case formatter.Boolean, formatter.Date:
		return 8 // twice what they need, so that no table has too many columns
	case formatter.Bigint, formatter.Time, formatter.Timestamp, formatter.Timestamptz:
		return 8 + 4
	case formatter.Timetz:
		return 12 + 4
	case formatter.Text:
		if width > 0 {
			return min(4+width*utf8.UTFMax, valueBytes)
		}
	}
	return valueBytes
}

// entryBytes returns the most that an entry's own columns take of a row.
func (f *formats) entryBytes(e *element) int {
	size := len(e.entry.Derive) * valueBytes
	if e.isField() {
		size += columnBytes(f.typeOf(e.entry.Format), e.entry.Width)
	}
	return size
}

// bytesInRow adds up the sizes of e and of what is below it in the same row.
func (f *formats) bytesInRow(e *element) (size int) {
	for _, part := range e.inRow() {
		size += f.entryBytes(part)
	}
	return size
}

// splitRows makes every row small enough for PostgreSQL, even if all its columns are filled. It gives tables to the largest
// parts of each row that may not fit, and returns those parts. What is new and can have no table is left unmapped, with a warning.
func (d *drafter) splitRows(mayMove func(*element) bool) (moved []*element) {
	tables := len(slice.Filter(d.root.all(), (*element).isTable))
	var split func(e *element)
	split = func(e *element) {
		// It goes from the inside out, so that a wrapper fits a row before it may become one.
		for _, child := range e.children {
			split(child)
		}
		size := d.formats.bytesInRow(e)
		if size <= rowBytes {
			return
		}
		parts := d.partsOf(e, mayMove)
		slices.Reverse(parts) // among equals, the last one goes first
		slices.SortStableFunc(parts, func(a, b *element) int { return d.formats.bytesInRow(b) - d.formats.bytesInRow(a) })
		for _, p := range parts {
			if size > rowBytes && !p.isAttribute() && tables+len(moved) < metadata.MaxTables {
				p.entry.Table, moved = p.defaultName(), append(moved, p)
				size -= d.formats.bytesInRow(p)
			}
		}
		d.drop(e, slices.DeleteFunc(parts, func(p *element) bool { return p.isTable() || p.mapped != nil }), size)
	}
	split(d.root)
	return moved
}

// drop removes parts of e, which has the given size, until it fits a row.
func (d *drafter) drop(e *element, parts []*element, size int) {
	dropped := 0
	for ; dropped < len(parts) && size > rowBytes; dropped++ {
		parts[dropped].remove()
		size -= d.formats.bytesInRow(parts[dropped])
	}
	if dropped > 0 {
		e.warnings = append(e.warnings, d.problem(record.Unmapped, fmt.Sprintf(
			"a row of PostgreSQL may be too small for all its fields, so the mapping leaves %d of them to the residue, "+
				"such as %s; add those that you need, and remove others", dropped, parts[dropped-1].entry.Name)))
	}
}

// partsOf returns the outermost movable wrappers and fields of the row below e.
func (d *drafter) partsOf(e *element, mayMove func(*element) bool) (parts []*element) {
	for _, child := range e.children {
		switch {
		case child.isTable() || d.formats.bytesInRow(child) == 0:
		case mayMove(child) && !child.isRead && (!d.sap || !idoc.IsControl(child.entry.Name)):
			parts = append(parts, child)
		default:
			parts = append(parts, d.partsOf(child, mayMove)...)
		}
	}
	return parts
}

var (
	// repeatingWords end the names of elements that usually repeat.
	repeatingWords = listOf(`line item entry ntry row record position`)
	// repeatingNames repeat in cXML and in direct debits, which have no standard here.
	repeatingNames = listOf(`DrctDbtTxInf ItemIn ItemOut InvoiceDetailOrder Credential Extrinsic Classification`)
)

// mayRepeat reports whether an element's name shows that it may repeat, even if no sample does.
func mayRepeat(name, parent string) bool {
	singular, container := sqlname.Default(name), sqlname.Default(parent)
	plurals := []string{singular + "s", singular + "es", strings.TrimSuffix(singular, "y") + "ies", singular + "_list"}
	// An InvoiceLine has one Item, and an AddressLine one Line.
	isPart := repeatingWords.has(singular) && lastWord(parent) == "line"
	return standard.Repeats(name) || repeatingNames.has(name) || slices.Contains(plurals, container) || repeatingWords.has(lastWord(name)) && !isPart
}
