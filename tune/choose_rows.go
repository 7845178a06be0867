package tune

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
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
func (f *formats) entryBytes(e *metadata.ElementSpec) int {
	size := len(e.Derive) * valueBytes
	if e.Format != "" || e.Column != "" {
		size += columnBytes(f.compile(e.Format).Type(), e.Width)
	}
	return size
}

// sumInRow adds up the sizes of e and of what is below it in the same row.
func sumInRow(e *metadata.ElementSpec, size func(*metadata.ElementSpec) int) int {
	sum := size(e)
	for _, child := range e.Children {
		if !isTable(child) {
			sum += sumInRow(child, size)
		}
	}
	return sum
}

// A mobility says what may be done to an entry to make room in its row.
type mobility int

const (
	mustStay mobility = iota
	mayMove           // to a table of its own
	mayDrop           // as mayMove, or out of the mapping if it can have no table
)

// A splitter makes every row small enough for PostgreSQL, even if all its columns are filled.
type splitter struct {
	*drafter
	mobilities func(*metadata.ElementSpec) mobility
	at         origin // for warnings
	tables     int
	moved      []*metadata.ElementSpec
}

// splitRows gives tables to the largest parts of each row that may not fit, and
// returns those parts. What can have no table is left unmapped, with a warning.
func (d *drafter) splitRows(o *observation, mobilities func(*metadata.ElementSpec) mobility) (moved []*metadata.ElementSpec) {
	s := &splitter{drafter: d, mobilities: mobilities, at: origin{o.file, o.line}}
	walk(&d.spec.Root, nil, "", func(e, parent *metadata.ElementSpec, _ string) {
		if parent == nil || isTable(e) {
			s.tables++
		}
	})
	s.split(&d.spec.Root)
	return s.moved
}

// A rowPart is a wrapper or a field, with all that it adds to its row.
type rowPart struct {
	spec, parent *metadata.ElementSpec
	size         int
}

// split goes from the inside out, so that a wrapper fits a row before it may become one.
func (s *splitter) split(e *metadata.ElementSpec) {
	for _, child := range e.Children {
		s.split(child)
	}
	size := sumInRow(e, s.formats.entryBytes)
	if size <= rowBytes {
		return
	}
	parts := s.partsOf(e)
	slices.Reverse(parts) // among equals, the last one goes first
	slices.SortStableFunc(parts, func(a, b rowPart) int { return cmp.Compare(b.size, a.size) })
	for _, p := range parts {
		if size > rowBytes && !isAttribute(p.spec) && s.tables < metadata.MaxTables {
			p.spec.Table = defaultName(p.spec.Name)
			s.moved = append(s.moved, p.spec)
			s.tables++
			size -= p.size
		}
	}
	var dropped []string
	for _, p := range parts {
		if size > rowBytes && !isTable(p.spec) && s.mobilities(p.spec) == mayDrop {
			p.parent.Children = slices.DeleteFunc(p.parent.Children, func(child *metadata.ElementSpec) bool { return child == p.spec })
			dropped = append(dropped, p.spec.Name)
			size -= p.size
		}
	}
	if len(dropped) > 0 {
		s.warnings[e] = append(s.warnings[e], &record.Problem{
			Reason: record.Unmapped, File: s.at.file, Line: s.at.line,
			Cause: fmt.Sprintf("a row of PostgreSQL may be too small for all its fields, so the mapping leaves %d of them to the residue, "+
				"such as %s; add those that you need, and remove others", len(dropped), dropped[len(dropped)-1]),
		})
	}
}

// partsOf returns the outermost movable parts of the row below e.
func (s *splitter) partsOf(e *metadata.ElementSpec) (parts []rowPart) {
	for _, child := range e.Children {
		switch size := sumInRow(child, s.formats.entryBytes); {
		case isTable(child) || size == 0:
		case s.mobilities(child) != mustStay && (!s.sap || !idoc.IsControl(child.Name)):
			parts = append(parts, rowPart{child, e, size})
		default:
			parts = append(parts, s.partsOf(child)...)
		}
	}
	return parts
}
