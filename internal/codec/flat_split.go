package codec

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/record"
)

// preamble returns the length of the byte order mark and the blank lines that a text starts with.
func preamble(text string) int {
	n := len(text) - len(strings.TrimPrefix(text, charset.BOM))
	blank := len(text) - len(strings.TrimLeft(text[n:], blanks))
	return n + strings.LastIndexAny(text[n:blank], "\r\n") + 1
}

// flatSplitter reads records through a window that always holds the current document.
type flatSplitter struct {
	*pass    // its stream is nil once the window holds the rest
	detector flatDetector
	window   string
	next     int // in the window
	line     int // of the next record
}

func (flatForm) split(p *pass) error {
	s := flatSplitter{pass: p, window: p.whole, detector: flatDetector{byName: map[string]*segmentStats{}}}
	err := s.fill()
	skipped := s.window[:preamble(s.window)]
	s.window, s.line = s.window[len(skipped):], 1+lineEnds(skipped)
	s.outside(skipped)
	s.isKnownForm = true
	s.Style.findFraming(s.window, s.set)
	for err == nil && s.window != "" {
		err = s.document()
	}
	s.detector.finish(s.Style)
	return err
}

// findFraming tells from the first record whether there are line ends.
func (s *Style) findFraming(text string, set *Set) {
	s.Newline = "\n"
	first, _ := s.cutRecord(text, characters)
	m := s.measure(set.matchIDoc(idocTypeOf(first.text), first.text))
	if _, after := m.cut(first.text, controlLength); after == "" || first.end != "" && first.length(characters) <= dataLength {
		s.Newline = cmp.Or(first.end, "\n")
	} else {
		s.Newline, s.ControlLength = "", controlLength
		if strings.HasPrefix(after, spaces[:atData]) { // the control record is padded like the others
			s.ControlLength = dataLength
		}
	}
}

// fill makes sure that the window holds the next record. It grows by doubling, so a large document is not copied often.
func (s *flatSplitter) fill() error {
	if s.stream == nil || len(s.window)-s.next > maxFlatRecord+1 {
		return nil
	}
	grown := make([]byte, len(s.window)+max(len(s.window), 1<<20))
	kept := copy(grown, s.window)
	n, err := io.ReadFull(s.stream, grown[kept:])
	s.window = asString(grown[:kept+n])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		s.stream, err = nil, nil
	}
	return err
}

// document reads from a control record up to the next. If that lies beyond
// another IDoc, whose control record is missing, that IDoc's records are a document of their own.
func (s *flatSplitter) document() error {
	first, _ := s.Style.cutRecord(s.window, characters) // either measure finds its type and ids
	doc := RawDocument{Line: s.line, Type: cmp.Or(idocTypeOf(first.text), "(no IDOCTYP)")}
	doc.Mapping = s.set.matchIDoc(doc.Type, first.text)
	m, finder := s.Style.measure(doc.Mapping), foreignFinder{docnum: docnumOf(first.text)}
	for s.next < len(s.window) && (s.next == 0 || !startsControl(s.window[s.next:])) {
		r, rest := s.Style.cutRecord(s.window[s.next:], m)
		if s.next > 0 {
			finder.observe(&r, s.next)
		}
		if !s.isKnown {
			if cause := s.check(&r, rest, m); cause != "" {
				return &record.Problem{Reason: record.Malformed, Line: s.line, Value: record.Excerpt(r.name()), Cause: cause}
			}
			s.detector.observe(&r, first.text, m)
		}
		doc.Padding += r.pad
		s.next = len(s.window) - len(rest)
		if r.end != "" {
			s.line++
		}
		if s.line-doc.Line > MaxParts {
			return s.rejectOversized(doc, tooManyRecords)
		}
		if s.next > MaxDocument {
			return s.rejectOversized(doc, tooLarge)
		}
		if err := s.fill(); err != nil {
			return err
		}
	}
	doc.Text = s.window[:s.next]
	s.window = s.window[s.next:]
	s.next = 0
	if !s.isKnown {
		if at := firstInvalid(doc.Text); at >= 0 {
			return &record.Problem{
				Reason: record.Malformed, Line: doc.Line + lineEnds(doc.Text[:at]),
				Cause: fmt.Sprintf("the byte 0x%02X is not UTF-8", doc.Text[at]), Hint: record.HintEncoding,
			}
		}
	}
	if at := finder.start; at > 0 {
		own := doc
		own.Text, own.Padding = doc.Text[:at], 0
		if err := s.emit(own); err != nil {
			return err
		}
		doc = RawDocument{Text: doc.Text[at:], Line: doc.Line + lineEnds(own.Text), Type: doc.Type, Mapping: doc.Mapping}
		s.Style.HasForeignRecords = true
	}
	return s.emit(doc)
}

// startsControl is also true of a control record's first letters, if the file ends after them.
func startsControl(rest string) bool {
	return isControl(rest) || len(rest) > 1 && strings.HasPrefix(controlName, rest)
}

// foreignFinder finds where a document's records end, and all those of another IDoc follow.
// It finds nothing if the records are mixed or some are lost, since the document may then be incomplete.
type foreignFinder struct {
	docnum string
	start  int // of the other IDoc's first record
	hasOwn bool
	mixed  bool
}

func (f *foreignFinder) observe(r *flatRecord, at int) {
	switch foreign := r.isForeign(f.docnum); {
	case f.mixed || r.isBlank() || r.end == "" && len(r.text)+r.pad < atNumber: // the last is cut before the end of its DOCNUM
	case !foreign:
		f.hasOwn = true
		f.mixed = f.start > 0
		f.start = 0
	case f.start == 0:
		if number, _ := r.number(atNumber, atParent); f.hasOwn && number <= 1 {
			f.start = at
		} else {
			f.mixed = true
		}
	}
}

// check returns why a text is not a valid record, or "".
func (s *flatSplitter) check(r *flatRecord, rest string, m measure) string {
	header := r.text[:min(len(r.text), atData)]
	switch {
	case s.Style.Newline != "" && r.end == "" && rest != "":
		return "this line is far longer than an IDoc record, which has up to 1063 characters"
	case r.isBlank():
		return ""
	case strings.HasPrefix(header, charset.BOM):
		return "there is a byte order mark in the middle of the file, probably because two files were joined; load them separately"
	case s.containsControl(r.text):
		return "another IDoc's control record starts inside this record, probably because two files were joined; put a line end before " + controlName
	case s.Style.Newline == "" && m == characters && s.endsEarlierInBytes(r):
		return wrongMeasureCause(s.Style.bytes())
	case idoc.IsControl(header) && !startsControl(s.window[s.next:]):
		return "this is the EDI_DC layout of SAP releases before 4.0, which is not supported; " +
			"in the file port (WE21), choose the record types of release 4.x"
	case isASCII(header) && (isControl(header) || isSegmentName(r.name())):
		return ""
	case s.Style.Newline == "":
		return "no segment name starts here; " +
			"without line ends, a control record must have 524 " + m.String() + " and a data record 1063, in the right encoding; " +
			"if the file counts differently, give the mapping `widths: " + s.Style.otherMeasure(m).String() + "`"
	}
	return "the line does not start with a segment's name and header, as a record of a flat IDoc does; remove it, or join it to the line before"
}

// endsEarlierInBytes reports whether the next record starts where this one would end if it counted bytes.
func (s *flatSplitter) endsEarlierInBytes(r *flatRecord) bool {
	if isASCII(r.text) {
		return false
	}
	early, rest := s.Style.cutRecord(s.window[s.next:], s.Style.bytes())
	if len(early.text) >= len(r.text) || early.pad == 0 {
		return false
	}
	next, _ := s.Style.cutRecord(rest, s.Style.bytes())
	return isControl(next.text) || isSegmentName(next.name()) && (isControl(r.text) || columns(next.text, atIDs, atNumber) == columns(r.text, atIDs, atNumber))
}

// containsControl reports whether the control record of a known IDoc type starts after the start of a record.
func (s *flatSplitter) containsControl(text string) bool {
	for {
		at := strings.Index(text[1:], controlName)
		if at < 0 {
			return false
		}
		if text = text[1+at:]; s.set.idocs[idocTypeOf(text)] != nil {
			return true
		}
	}
}

func idocTypeOf(control string) string {
	_, fromType := characters.cut(control, controlType)
	idocType, _ := characters.cut(fromType, typeWidth)
	return strings.TrimSpace(idocType)
}

func isSegmentName(name string) bool {
	for i := range len(name) {
		if c := name[i]; (c < 'A' || c > 'Z') && (c < '/' || c > '9') && c != '_' && c != '-' {
			return false
		}
	}
	return name != ""
}
