package codec

import (
	"fmt"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
)

// These checks find documents that would be exported exactly, but have wrong values. They use only a
// document's text and its message's style, because a replay has nothing else.

const truncatedCause = "the file ends inside this record, so the IDoc is incomplete; " +
	"have the file sent again, or add a line end to it if you know that it is complete"

// noControlCause says why a document does not start with a control record.
func noControlCause(text string) string {
	if startsControl(text) {
		return truncatedCause
	}
	return fmt.Sprintf("the records from here on have the DOCNUM %s, and their control record is missing; put it before them, or have that IDoc sent again",
		strings.TrimSpace(columns(text, atDocnum, atNumber)))
}

// controlProblem says what is wrong with the control record, if anything is.
func (f *flatReader) controlProblem() string {
	control := &f.records[0]
	switch {
	case !isControl(control.text):
		return noControlCause(f.arrival.Input)
	case f.plan != nil && f.plan.converts() || len(f.records) > 1 || control.end != "" || !f.isShorter(control, controlLength):
		return ""
	}
	return truncatedCause // even if it is trimmed, since no IDoc comes without data
}

// checkRecords looks for damage in the records, which must have been placed.
func (f *flatReader) checkRecords() {
	if !f.plan.converts() || f.plan.changesWidths {
		f.checkMeasure()
	}
	if f.plan.converts() {
		return
	}
	if last := &f.records[len(f.records)-1]; len(f.records) > 1 && f.isTruncated(last) {
		_, data := f.dataOf(last)
		f.reject(record.Malformed, last.at, last.path(), strings.TrimSpace(data), truncatedCause)
	}
	docnum := docnumOf(f.records[0].text)
	for i := 1; i < len(f.records); i++ {
		if r := &f.records[i]; r.isForeign(docnum) {
			f.reject(record.Malformed, r.at, r.path(), strings.TrimSpace(columns(r.text, atDocnum, atNumber)), fmt.Sprintf(
				"this record's DOCNUM differs from the control record's DOCNUM %s, so records are missing or mixed; correct the file, or have it sent again",
				strings.TrimSpace(docnum)))
			return
		}
	}
}

func docnumOf(control string) string { return idsOf(control)[atDocnum-atIDs:] }

// isForeign reports whether a data record belongs to an IDoc with a different DOCNUM. A blank or zero DOCNUM matches any IDoc.
func (r *flatRecord) isForeign(docnum string) bool {
	own := columns(r.text, atDocnum, atNumber)
	return own != docnum && !r.isBlank() && bareNumber(own) != "" && !matchesDocnum(own, docnum)
}

// matchesDocnum reports whether a header's DOCNUM is a number, and matches that of a control record.
func matchesDocnum(own, docnum string) bool {
	own, docnum = bareNumber(own), bareNumber(docnum)
	return own != "" && (own == docnum || docnum == "")
}

func bareNumber(docnum string) string { return strings.TrimLeft(trimPadding(docnum), "0 ") }

// isTruncated reports whether the file shows that it ends inside a document's last data record.
func (f *flatReader) isTruncated(last *placedRecord) bool {
	if last.end != "" || last.isBlank() {
		return false
	}
	if f.style.Newline == "" {
		return f.isShorter(last, dataLength)
	}
	length, others := last.length(f.measure), f.records[1:len(f.records)-1]
	if length < atData && len(others) > 0 && trimPadding(columns(others[len(others)-1].text, length, atData)) != "" {
		return true // its header lacks what the one before has
	}
	longest := f.style.segment(last.name()).Length
	if longest == length && len(f.style.Segments) == 1 && f.arrival.Position > 0 {
		return false // the documents before have only records of this name and length
	}
	if f.splitsField(last, longest) { // then the records are trimmed, and their usual length means nothing
		longest = 0
	}
	for i := range others {
		if r := &others[i]; r.name() == last.name() {
			if r.length(f.measure) == length {
				return false
			}
			longest = max(longest, r.length(f.measure))
		}
	}
	if s, _ := f.dataOf(last); f.arePaddedToRecord(others) && (last.node == nil || length < atData+s.width) {
		longest = dataLength
	}
	return f.isPadded(last, others) && (f.isShorter(last, longest) || length < atData || f.splitsField(last, length))
}

// arePaddedToRecord reports whether records show a sender that pads every segment to 1063, whatever its length.
func (f *flatReader) arePaddedToRecord(records []placedRecord) (shown bool) {
	for i := range records {
		r := &records[i]
		if !r.isBlank() && r.length(f.measure) != dataLength {
			return false
		}
		s, _ := f.dataOf(r)
		shown = shown || r.node != nil && atData+s.width < dataLength
	}
	return shown
}

// isShorter reports whether a record is shorter than a length, and does not have that length in the other measure.
func (f *flatReader) isShorter(r *placedRecord, length int) bool {
	return r.length(f.measure) < length && r.length(f.style.otherMeasure(f.measure)) != length
}

func (f *flatReader) splitsField(r *placedRecord, length int) bool {
	return r.node != nil && f.layout.segments[r.node.ID].splitsField(length-atData)
}

// isPadded reports whether the data records before the last are padded, and not trimmed.
func (f *flatReader) isPadded(last *placedRecord, others []placedRecord) bool {
	padded, trimmed := 0, 0
	for i := range others {
		switch r := &others[i]; {
		case r.isBlank():
		case r.pad > 0:
			padded++
		case f.splitsField(r, r.length(f.measure)):
			trimmed++
		}
	}
	if padded+trimmed > 0 {
		return padded > trimmed
	}
	// All are full, so only the rest of the file can tell.
	if usual := f.style.segment(last.name()).Length; last.pad > 0 || usual > last.length(f.measure) && !f.splitsField(last, usual) {
		return true
	}
	return f.records[0].length(f.measure) >= controlLength && (f.style.Padding != "" || len(others) > 0)
}

// segment returns the style of the records that have a name. It is zero if there is none.
func (s *flatStyle) segment(name string) segmentStyle {
	return slice.Find(s.Segments, func(s segmentStyle) bool { return s.Name == name })
}

// dataOf returns a record's layout, and the part of it that has the fields. An unknown record has none.
func (f *flatReader) dataOf(r *placedRecord) (*segment, string) {
	switch r.node {
	case nil:
		return &segment{}, r.data()
	case f.plan.root:
		return &f.layout.segments[f.layout.control.ID], r.text
	}
	return &f.layout.segments[r.node.ID], r.data()
}

func (r *placedRecord) path() string {
	switch {
	case r.node == nil:
		return idoc.XMLName(r.name())
	case r.node.depth == 0:
		return controlName
	}
	return r.node.Path
}
