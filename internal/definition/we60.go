package definition

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/phrase"
)

// dataStart is where a segment's fields start in its record, counted from one.
const dataStart = idoc.HeaderLength + 1

// An export is a parser export of WE60 being read: one keyword a line, with its value.
//
// The first error ends the reading: no keyword is seen after it, so that the
// grammar's methods need not check for one.
type export struct {
	name           string // of the file
	rest           string
	line           int
	keyword, value string // of that line; the keyword is empty at the end
	depth          int    // of groups
	err            *Error
}

func parseExport(found *Definitions, name, text string) {
	x := &export{name: name, rest: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)}
	x.advance()
	var control []Field
	for x.keyword != "" {
		if x.accept("BEGIN_RECORD_SECTION") {
			control = x.records()
		}
		x.expect("BEGIN_SEGMENT_SECTION")
		for more := true; more; more = x.keyword == "BEGIN_IDOC" {
			x.idoc(found, control)
		}
		x.expect("END_SEGMENT_SECTION")
	}
	if x.err != nil {
		found.Errors = append(found.Errors, x.err)
	}
}

// records returns the fields of the control record. The other two are the same for all types.
func (x *export) records() (control []Field) {
	for _, record := range []string{"CONTROL_RECORD", "DATA_RECORD", "STATUS_RECORD"} {
		if !x.accept("BEGIN_" + record) {
			continue
		}
		if fields := x.fields(1); record == "CONTROL_RECORD" {
			control = fields
		}
		x.expect("END_" + record)
	}
	x.expect("END_RECORD_SECTION")
	return control
}

func (x *export) idoc(found *Definitions, control []Field) {
	line := x.line
	idocType := x.expect("BEGIN_IDOC")
	x.accept("EXTENSION")
	root := &Segment{Name: idoc.Element, Segments: append([]*Segment{{Name: idoc.ControlRecord, Fields: control}}, x.nodes()...)}
	if x.expect("END_IDOC"); x.err == nil {
		found.add(&IDoc{Type: idocType, File: x.name, Line: line, Root: root})
	}
}

func (x *export) nodes() (segments []*Segment) {
	for {
		switch x.keyword {
		case "BEGIN_SEGMENT":
			segments = append(segments, x.segment())
		case "BEGIN_GROUP":
			segments = append(segments, x.group())
		default:
			return segments
		}
	}
}

// group returns a group's first segment, which is the parent of the rest.
func (x *export) group() *Segment {
	if x.depth++; x.depth > maxSegments {
		x.fail(x.line, "the groups are nested more than %d deep", maxSegments)
	}
	x.expect("BEGIN_GROUP")
	required := x.occurrence()
	parent := x.segment()
	parent.Required = required // its own status is that within the group
	parent.Segments = x.nodes()
	x.expect("END_GROUP")
	x.depth--
	return parent
}

func (x *export) segment() *Segment {
	line := x.line
	definition := x.expect("BEGIN_SEGMENT")
	if definition == "" || strings.ContainsFunc(definition, isBlank) {
		x.fail(line, "%q is not the name of a segment definition", definition)
	}
	s := &Segment{Name: idoc.EscapedXMLName(x.expect("SEGMENTTYPE")), Definitions: []string{definition}}
	s.Required = x.occurrence()
	s.Fields = x.fields(dataStart)
	x.expect("END_SEGMENT")
	return s
}

// occurrence reports whether a segment or group is mandatory. Only STATUS tells: LOOPMIN is 1 for optional ones too.
func (x *export) occurrence() (required bool) {
	for slices.Contains([]string{"QUALIFIED", "LEVEL", "STATUS", "LOOPMIN", "LOOPMAX"}, x.keyword) {
		required = required || x.keyword == "STATUS" && x.value == "MANDATORY"
		x.advance()
	}
	return required
}

// fields reads fields that must follow each other without a gap, from position on.
func (x *export) fields(position int) (fields []Field) {
	x.expect("BEGIN_FIELDS")
	for x.keyword == "NAME" {
		f := x.field(position)
		fields = append(fields, f)
		position += f.Width
	}
	x.expect("END_FIELDS")
	return fields
}

func (x *export) field(position int) Field {
	line := x.line
	name := x.expect("NAME")
	f := Field{Name: idoc.EscapedXMLName(name)}
	var first, last int
	for ; x.keyword != "NAME" && x.keyword != "END_FIELDS" && x.keyword != ""; x.advance() {
		switch x.keyword {
		case "TEXT":
			f.Description = phrase.OneLine(x.value)
		case "LENGTH":
			f.Width = x.number()
		case "CHARACTER_FIRST":
			first = x.number()
		case "CHARACTER_LAST":
			last = x.number()
		case "BYTE_FIRST":
			first = cmp.Or(first, x.number())
		case "BYTE_LAST":
			last = cmp.Or(last, x.number())
		case "TYPE", "FIELD_POS", "VALUE", "VALUE_TEXT": // a record holds only characters, whatever they stand for
		default:
			x.unexpected("a keyword of a field, or END_FIELDS")
		}
	}
	if f.Width == 0 && last >= position {
		f.Width = last - position + 1
	}
	switch end := position + f.Width - 1; {
	case first != 0 && first != position:
		x.fail(line, "%s starts at %d and not at %d, so the fields have a gap or overlap; export the type again, with the record types of release 4", name, first, position)
	case f.Width == 0:
		x.fail(line, "%s has no LENGTH; export the type again", name)
	case last != 0 && last != end:
		x.fail(line, "%s ends at %d, but its LENGTH ends it at %d; export the type again", name, last, end)
	}
	return f
}

func (x *export) number() int {
	n, err := strconv.Atoi(x.value)
	if err != nil || n < 1 || n > maxWidth {
		x.fail(x.line, "%s must be a number from 1 to %d", x.keyword, maxWidth)
	}
	return n
}

// advance goes to the next line that is not blank.
func (x *export) advance() {
	x.keyword, x.value = "", ""
	for x.keyword == "" && x.rest != "" {
		var line string
		line, x.rest, _ = strings.Cut(x.rest, "\n")
		x.keyword, x.value, _ = strings.Cut(phrase.OneLine(line), " ")
		x.line++
	}
}

func (x *export) accept(keyword string) bool {
	found := x.keyword == keyword
	if found {
		x.advance()
	}
	return found
}

// expect takes a line that must have this keyword, and returns its value.
func (x *export) expect(keyword string) string {
	value := x.value
	if !x.accept(keyword) {
		x.unexpected(keyword)
	}
	return value
}

func (x *export) unexpected(wanted string) {
	if x.keyword == "" {
		x.fail(x.line, "the export ends before %s; export the type again", wanted)
	} else {
		x.fail(x.line, "the keyword %.40q is not allowed here; expected %s", x.keyword, wanted)
	}
}

func (x *export) fail(line int, format string, args ...any) {
	x.err = cmp.Or(x.err, &Error{File: x.name, Line: line, Cause: fmt.Sprintf(format, args...)})
	x.rest, x.keyword = "", ""
}
