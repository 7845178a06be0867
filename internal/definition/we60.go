package definition

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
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
	err            *record.Problem
}

func (r *reader) parseExport(name, text string) {
	x := &export{name: name, rest: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)}
	x.advance()
	var control []*Part
	for x.keyword != "" {
		if x.accept("BEGIN_RECORD_SECTION") {
			control = x.records()
		}
		x.expect("BEGIN_SEGMENT_SECTION")
		for more := true; more; more = x.keyword == "BEGIN_IDOC" {
			x.idoc(r, control)
		}
		x.expect("END_SEGMENT_SECTION")
	}
	if x.err != nil {
		r.Problems = append(r.Problems, x.err)
	}
}

// records returns the fields of the control record. The other two are the same for all types.
func (x *export) records() (control []*Part) {
	for _, kind := range []string{"CONTROL_RECORD", "DATA_RECORD", "STATUS_RECORD"} {
		if !x.accept("BEGIN_" + kind) {
			continue
		}
		if fields := x.fields(1); kind == "CONTROL_RECORD" {
			control = fields
		}
		x.expect("END_" + kind)
	}
	x.expect("END_RECORD_SECTION")
	return control
}

func (x *export) idoc(r *reader, control []*Part) {
	line := x.line
	idocType := x.expect("BEGIN_IDOC")
	x.accept("EXTENSION")
	control = slice.Map(control, func(f *Part) *Part { return new(*f) }) // each type may change its own
	root := &Part{Name: idoc.Element, IsSegment: true, Parts: append([]*Part{{Name: idoc.ControlRecord, IsSegment: true, Parts: control}}, x.nodes()...)}
	if x.expect("END_IDOC"); x.err == nil {
		r.addIDoc(&IDoc{Type: idocType, File: x.name, Line: line, Root: root})
	}
}

func (x *export) nodes() (segments []*Part) {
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
func (x *export) group() *Part {
	if x.depth++; x.depth > maxSegments {
		x.fail(x.line, "the groups are nested more than %d deep", maxSegments)
	}
	x.expect("BEGIN_GROUP")
	presence := x.occurrence()
	parent := x.segment()
	parent.Presence = presence // its own status is that within the group
	parent.Parts = append(parent.Parts, x.nodes()...)
	x.expect("END_GROUP")
	x.depth--
	return parent
}

func (x *export) segment() *Part {
	line := x.line
	definition := x.expect("BEGIN_SEGMENT")
	if definition == "" || strings.ContainsFunc(definition, isBlank) {
		x.fail(line, "%q is not the name of a segment definition", definition)
	}
	s := &Part{IsSegment: true, Name: idoc.EscapedXMLName(x.expect("SEGMENTTYPE")), Definitions: []string{definition}}
	s.Presence = x.occurrence()
	s.Parts = x.fields(dataStart)
	x.expect("END_SEGMENT")
	return s
}

// occurrence reports whether a segment or group is mandatory. Only STATUS tells: LOOPMIN is 1 for optional ones too.
func (x *export) occurrence() Presence {
	required := false
	for slices.Contains([]string{"QUALIFIED", "LEVEL", "STATUS", "LOOPMIN", "LOOPMAX"}, x.keyword) {
		required = required || x.keyword == "STATUS" && x.value == "MANDATORY"
		x.advance()
	}
	return RequiredIf(required)
}

// fields reads fields that must follow each other without a gap, from position on.
func (x *export) fields(position int) (fields []*Part) {
	x.expect("BEGIN_FIELDS")
	for x.keyword == "NAME" {
		f := x.field(position)
		fields = append(fields, f)
		position += f.Width
	}
	x.expect("END_FIELDS")
	return fields
}

func (x *export) field(position int) *Part {
	line := x.line
	name := x.expect("NAME")
	f := &Part{Name: idoc.EscapedXMLName(name)}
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
	x.err = cmp.Or(x.err, &record.Problem{Reason: record.Unusable, File: x.name, Line: line, Cause: fmt.Sprintf(format, args...)})
	x.rest, x.keyword = "", ""
}
