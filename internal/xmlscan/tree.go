package xmlscan

import (
	"errors"
	"io"
)

// Tree indexes the text of one element. Its zero value is ready for Parse,
// which reuses the slices, so parsing many documents allocates nothing.
type Tree struct {
	Text       string
	Elements   []Element // in document order; the first is the root
	Attributes []Attribute

	scanner Scanner
	open    []int32 // indexes of Elements
}

// Element locates an element by indexes of [Tree.Text]. If it is self-closing,
// Open, Close and End are equal.
type Element struct {
	Start         int32 // at the '<'
	NameEnd       int32 // after the name
	AttributesEnd int32 // after the last attribute's closing quote, or NameEnd
	Open          int32 // after the start tag
	Close         int32 // at the '<' of the end tag
	End           int32 // after the end tag

	FirstAttribute, AttributeCount int32 // in [Tree.Attributes]

	// Next is the index after the last descendant. The children of element i
	// are i+1, Elements[i+1].Next and so on, while below Next.
	Next int32
	// Plain means that the content has none of < & > " ' or CR: it is its own
	// value, and is written in only one way.
	Plain bool
}

// Name returns the name of e, with its prefix.
func (t *Tree) Name(e *Element) string { return t.Text[e.Start+1 : e.NameEnd] }

// AttributesOf returns the attributes of e, valid until the next Parse.
func (t *Tree) AttributesOf(e *Element) []Attribute {
	end := e.FirstAttribute + e.AttributeCount
	return t.Attributes[e.FirstAttribute:end:end]
}

// Parse indexes element. It accepts what a [Scanner] does, up to [MaxHeld]
// bytes, and so a prolog too. After an error, an [*Error], t is invalid until
// the next Parse.
func (t *Tree) Parse(element string) error {
	t.Text = element
	t.Elements = t.Elements[:0]
	t.Attributes = t.Attributes[:0]
	t.open = t.open[:0]
	s := &t.scanner
	s.reset(element)
	if len(element) > MaxHeld {
		return s.located(tooLarge(0))
	}
	for {
		if s.canSkipLeaf() {
			s.pos = t.addLeaves(s.pos)
		}
		token, err := s.Next()
		if err != nil {
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
		switch {
		case token.Kind == Start:
			t.openElement(token)
		case token.Kind == End:
			t.closeElement(token)
			if len(t.open) == 0 && s.pos == len(element) {
				return nil
			}
		case len(t.open) > 0 && (token.Kind != Text || token.Escaped):
			t.innermost().Plain = false
		}
	}
}

func (t *Tree) innermost() *Element { return &t.Elements[t.open[len(t.open)-1]] }

// addLeaves adds the run of simple elements at start, and returns its end.
func (t *Tree) addLeaves(start int) int {
	for {
		nameEnd, end := scanLeaf(t.Text, start)
		if end == 0 {
			return start
		}
		e := extend(&t.Elements)
		e.Start = int32(start)
		e.NameEnd = int32(nameEnd)
		e.AttributesEnd = int32(nameEnd)
		e.Open = int32(nameEnd + 1)
		e.Close, e.End = int32(end-(nameEnd-start)-len("/>")), int32(end)
		e.FirstAttribute = int32(len(t.Attributes))
		e.Next = int32(len(t.Elements))
		e.Plain = true
		start = end
	}
}

func (t *Tree) openElement(tag *Token) {
	t.open = append(t.open, int32(len(t.Elements)))
	e := extend(&t.Elements)
	e.Start = int32(tag.Offset)
	e.NameEnd = e.Start + int32(len("<")+len(tag.Name))
	e.AttributesEnd = e.NameEnd
	e.Open = e.Start + int32(len(tag.Raw))
	e.FirstAttribute, e.AttributeCount = int32(len(t.Attributes)), int32(len(tag.Attributes))
	e.Plain = true
	for _, a := range tag.Attributes {
		e.AttributesEnd += int32(len(a.Lead) + len(a.Name) + len(a.Assign) + len(a.Value) + len(`"`))
		t.Attributes = append(t.Attributes, a)
	}
}

func (t *Tree) closeElement(tag *Token) {
	e, index := t.innermost(), t.open[len(t.open)-1]
	e.Close = int32(tag.Offset)
	e.End = e.Close + int32(len(tag.Raw))
	e.Next = int32(len(t.Elements))
	e.Plain = e.Plain && e.Next == index+1
	t.open = t.open[:len(t.open)-1]
}
