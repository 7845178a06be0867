package codec

import (
	"strings"

	"example.com/idocdb/metadata"
)

// rowWidths has the number of columns of a mapping's tables, other than the document's own.
type rowWidths struct {
	byLocal map[string]int // the widest for each name of an element
	starts  [256]uint64    // the lengths of those names by their first byte, which spares most lookups
	widest  int
}

func newRowWidths(m *metadata.Mapping) *rowWidths {
	w := &rowWidths{byLocal: map[string]int{}}
	for _, t := range m.Tables {
		if t.Parent == nil {
			continue
		}
		name := t.Element.Local
		w.byLocal[name] = max(w.byLocal[name], len(t.Columns))
		w.starts[name[0]] |= lengthBit(len(name))
		w.widest = max(w.widest, len(t.Columns))
	}
	return w
}

// Weigh returns at least the weight that a document will have once it is decoded: that of its text, or the number of
// values in its rows if that is more. A few bytes can give a row of 1,500 NULLs. Its mapping, if any, must be of this set.
func (s *Set) Weigh(style *Style, doc RawDocument) int {
	if doc.Mapping == nil || len(doc.Mapping.Tables) == 0 {
		return doc.Weight()
	}
	values := len(doc.Mapping.Tables[0].Columns)
	switch widths := s.widths[doc.Mapping]; style.Form {
	case XML:
		values += widths.inXML(doc.Text)
	case Flat:
		values += widths.widest * max(lineEnds(doc.Text), len(doc.Text)/dataLength)
	}
	return max(doc.Weight(), min(values, MaxValues))
}

// Weigh is [Set.Weigh] for one of the message's documents.
func (m *Message) Weigh(doc RawDocument) int { return m.set.Weigh(m.Style, doc) }

var endsName = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, '/': true, '>': true, '<': true}

// inXML takes each start tag with a table's name for a row, wherever it is.
func (w *rowWidths) inXML(text string) (values int) {
	for {
		open := strings.IndexByte(text, '<')
		if open < 0 {
			return values
		}
		start, end := open+1, open+1
		for ; end < len(text) && !endsName[text[end]]; end++ {
			if text[end] == ':' {
				start = end + 1
			}
		}
		if end > start && w.starts[text[start]]&lengthBit(end-start) != 0 {
			values += w.byLocal[text[start:end]]
		}
		text = text[end:]
	}
}

func lengthBit(length int) uint64 { return 1 << (length % 64) }
