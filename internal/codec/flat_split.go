package codec

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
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

// flatDetector learns a style from all the records of a message.
type flatDetector struct {
	control                     lengthCounter
	segments                    []*segmentStats
	byName                      map[string]*segmentStats
	noIDs, noNumbers, noParents counter[bool]
}

type segmentStats struct {
	name    string
	count   int
	lengths lengthCounter
	level   counter[string]

	lastLength, lastSize int // of a padded record, in characters and in bytes
	inCharacters         bool
}

// lengthCounter counts the lengths of padded records separately from those of records that may just be full.
type lengthCounter struct{ padded, unpadded counter[int] }

func (c *lengthCounter) add(r *flatRecord, m measure) {
	switch length := r.length(m); {
	case r.pad == 0:
		c.unpadded.add(length)
	case r.end == "" && c.unpadded.counts[1] == 0 && length < c.unpadded.mostFrequent(0):
		// The file is truncated here, and this record must not count against the full ones.
	default:
		c.padded.add(length)
	}
}

func (c *lengthCounter) mostFrequent(filePadded bool) int {
	if !filePadded {
		return c.padded.mostFrequent(0)
	}
	return c.padded.mostFrequent(c.unpadded.mostFrequent(0))
}

func (d *flatDetector) observe(r *flatRecord, control string, m measure) {
	const maxNames, sampleSize = 1000, 100
	if isControl(r.text) {
		d.control.add(r, m)
		return
	}
	segment := d.byName[r.name()]
	if segment == nil {
		if r.isBlank() || len(d.segments) == maxNames {
			return
		}
		segment = &segmentStats{name: strings.Clone(r.name())}
		d.byName[segment.name] = segment
		d.segments = append(d.segments, segment)
	}
	if r.pad > 0 && !segment.inCharacters {
		if size := len(r.text) + r.pad; size != segment.lastSize {
			segment.inCharacters = r.length(characters) == segment.lastLength
			segment.lastLength, segment.lastSize = r.length(characters), size
		}
	}
	segment.count++
	if segment.count > sampleSize {
		return
	}
	segment.lengths.add(r, m)
	segment.level.add(columns(r.text, atLevel, atData))
	d.noIDs.add(trimPadding(columns(r.text, atIDs, atNumber)) == "" && trimPadding(idsOf(control)) != "")
	d.noNumbers.add(trimPadding(columns(r.text, atNumber, atParent)) == "")
	d.noParents.add(trimPadding(columns(r.text, atParent, atLevel)) == "")
}

func idsOf(control string) string { return columns(control, controlIDs, controlIDs+atNumber-atIDs) }

func (d *flatDetector) finish(style *Style) {
	// Where all data records are full, only the control record shows that the file is padded.
	full := d.control.mostFrequent(false) > 0 && !slices.ContainsFunc(d.segments, func(segment *segmentStats) bool {
		return segment.lengths.unpadded.counts[1] > 0 || segment.lengths.padded.counts[0] > 0
	})
	var padding counter[string]
	for _, segment := range d.segments {
		if length := segment.lengths.mostFrequent(full); length == dataLength {
			padding.add(paddedToRecord)
		} else if length > 0 {
			padding.add(paddedToFields)
		}
	}
	if style.Newline == "" {
		style.Padding = paddedToRecord
	} else {
		style.Padding = padding.mostFrequent("")
		style.ControlLength = d.control.mostFrequent(style.Padding != "")
	}
	slices.SortStableFunc(d.segments, func(a, b *segmentStats) int { return b.count - a.count })
	for _, segment := range d.segments {
		usual := segmentStyle{segment.name, segment.lengths.mostFrequent(style.Padding != ""), segment.level.mostFrequent(""), segment.inCharacters}
		if style.Newline == "" {
			usual.Length = dataLength
		}
		style.Segments = append(style.Segments, usual)
	}
	style.NoIDs = d.noIDs.mostFrequent(false)
	style.NoNumbers = d.noNumbers.mostFrequent(false)
	style.NoParents = d.noParents.mostFrequent(false)
}
