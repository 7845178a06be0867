package xmlscan

// Tree indexes the text of one element. Its zero value is ready for Parse,
// which reuses the slices, so parsing many documents allocates nothing.
type Tree struct {
	Text       string
	Elements   []Element // in document order; the first is the root
	Attributes []Attribute

	scanner Scanner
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
	s := &t.scanner
	s.reset(element)
	if len(element) > MaxHeld {
		return s.located(tooLarge(0))
	}
	for root := range s.Children() {
		t.add(root)
	}
	return s.Err()
}

// add adds the element that has just started, and all that is in it.
func (t *Tree) add(tag *Token) {
	s, index := &t.scanner, len(t.Elements)
	e := extend(&t.Elements)
	e.Start = int32(tag.Offset)
	e.NameEnd = e.Start + int32(len("<")+len(tag.Name))
	e.AttributesEnd = e.NameEnd
	e.Open = e.Start + int32(len(tag.Raw))
	e.FirstAttribute, e.AttributeCount = int32(len(t.Attributes)), int32(len(tag.Attributes))
	for _, a := range tag.Attributes {
		e.AttributesEnd += int32(len(a.Lead) + len(a.Name) + len(a.Assign) + len(a.Value) + len(`"`))
		t.Attributes = append(t.Attributes, a)
	}
	for plain := true; s.err == nil; {
		if s.canSkipLeaf() {
			s.pos = t.addLeaves(s.pos)
		}
		switch token, err := s.Next(); {
		case err != nil:
		case token.Kind == Start:
			t.add(token)
		case token.Kind == End:
			e = &t.Elements[index] // the list may have moved
			e.Close, e.End, e.Next = int32(token.Offset), int32(s.pos), int32(len(t.Elements))
			e.Plain = plain && len(t.Elements) == index+1
			return
		case token.Kind != Text || token.Escaped:
			plain = false
		}
	}
}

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
