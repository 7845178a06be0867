package xmlscan

import "strings"

// scan describes the token at s.pos in s.token, except for its span, and returns
// the index after it. After an error the document's state is unchanged, so that the
// token can be scanned again in a larger window.
func (s *Scanner) scan() (end int, f *Error) {
	text := s.text
	i := s.pos
	t := &s.token
	t.Attributes, t.Escaped = t.Attributes[:0], false
	switch {
	case t.SelfClosing:
		t.Kind, t.SelfClosing = End, false
		s.open = s.open[:len(s.open)-1]
		return i, nil
	case !is(text, i, '<'):
		t.Kind, t.Name = Text, ""
		if len(s.open) == 0 {
			return s.scanSpaceAroundRoot()
		}
		end, t.Escaped, f = scanText(text, i)
		return end, f
	case i+1 == len(text):
		return 0, truncated(text)
	}
	switch text[i+1] {
	case '/':
		return s.scanEndTag()
	case '!', '?':
		return s.scanMarkup()
	}
	return s.scanStartTag()
}

// scanSpaceAroundRoot accepts the white space before or after the root element.
func (s *Scanner) scanSpaceAroundRoot() (int, *Error) {
	text, i := s.text, s.pos
	if s.origin.offset == 0 && i == 0 && strings.HasPrefix(text, byteOrderMark) {
		i = len(byteOrderMark)
	}
	end := skip(text, i, blank)
	if is(text, end, '<') || end == len(text) && end > s.pos && s.source == nil {
		s.token.Escaped = strings.Contains(text[i:end], "\r")
		return end, nil
	}
	if _, _, f := scanChar(text, end); f != nil {
		return 0, f
	}
	return 0, errorAt(end, "text outside the root element; remove it, or check that the file is XML")
}

func (s *Scanner) scanStartTag() (int, *Error) {
	text := s.text
	start := s.pos
	t := &s.token
	i, f := scanName(text, start+1)
	if f != nil {
		return 0, f
	}
	t.Kind, t.Name = Start, text[start+1:i]
	switch {
	case len(s.open) == 0 && s.stage == afterRootStart:
		return 0, errorAt(start, "<%s> is a second root element; wrap both in one element, or split the file", t.Name)
	case len(s.open) == MaxDepth:
		return 0, errorAt(start, "elements are nested more than %d deep; check for missing end tags", MaxDepth)
	}
	if text[i] != '>' {
		if i, f = s.scanAttributes(i); f != nil {
			return 0, f
		}
	}
	s.open, s.stage = append(s.open, t.Name), afterRootStart
	return i + 1, nil
}

// scanAttributes accepts what follows the name in a start tag, up to its '>'.
func (s *Scanner) scanAttributes(lead int) (int, *Error) {
	text, t := s.text, &s.token
	for {
		i := skip(text, lead, blank)
		switch {
		case is(text, i, '>'):
			return i, nil
		case is(text, i, '/'):
			_, f := scanByte(text, i+1, '>')
			t.SelfClosing = f == nil
			return i + 1, f
		case i == lead:
			return 0, expected(text, i, "a blank, '>' or '/>'")
		}
		var f *Error
		if lead, f = s.scanAttribute(lead, i); f != nil {
			return 0, f
		}
	}
}

// scanAttribute accepts the attribute whose name is at start, after the white
// space at lead, and adds it to the token.
func (s *Scanner) scanAttribute(lead, start int) (int, *Error) {
	text, t := s.text, &s.token
	assign, f := scanName(text, start)
	if f != nil {
		return 0, f
	}
	name := text[start:assign]
	switch {
	case len(t.Attributes) == MaxAttributes:
		return 0, errorAt(start, "<%s> has more than %d attributes; make some of them elements", t.Name, MaxAttributes)
	case s.isDuplicate(name):
		return 0, errorAt(start, "<%s> has the attribute %s twice; remove one", t.Name, name)
	}
	quote, f := scanByte(text, skip(text, assign, blank), '=')
	if f != nil {
		return 0, f
	}
	if quote = skip(text, quote, blank); !is(text, quote, '"') && !is(text, quote, '\'') {
		return 0, expected(text, quote, "a value in quotes")
	}
	end, f := scanValue(text, quote+1, text[quote])
	if f != nil {
		return 0, f
	}
	a := extend(&t.Attributes)
	a.Lead = text[lead:start]
	a.Name = name
	a.Assign = text[assign : quote+1]
	a.Value = text[quote+1 : end]
	return end + 1, nil
}

// isDuplicate reports whether the token has an attribute of this name already. It
// must be asked about each attribute in turn: past a few, it keeps a set, so
// that the time stays linear.
func (s *Scanner) isDuplicate(name string) bool {
	const few = 16
	earlier := s.token.Attributes
	for i := range min(len(earlier), few) {
		if earlier[i].Name == name {
			return true
		}
	}
	if len(earlier) < few {
		return false
	}
	if len(earlier) == few {
		s.names = make(map[string]struct{})
	}
	_, seen := s.names[name]
	s.names[name] = struct{}{}
	return seen
}

func (s *Scanner) scanEndTag() (end int, f *Error) {
	if len(s.open) == 0 {
		return 0, errorAt(s.pos, "this end tag closes nothing; remove it")
	}
	text, start := s.text, s.pos+len("</")
	name := s.open[len(s.open)-1]
	if end = start + len(name); is(text, end, '>') && text[start:end] == name {
		end++
	} else {
		if end, f = scanName(text, start); f != nil {
			return 0, f
		}
		if text[start:end] != name {
			return 0, errorAt(s.pos, "found </%s> where </%s> is expected; close elements in the order they were opened, innermost first", text[start:end], name)
		}
		if end, f = scanByte(text, skip(text, end, blank), '>'); f != nil {
			return 0, f
		}
	}
	s.token.Kind, s.token.Name = End, name
	s.open = s.open[:len(s.open)-1]
	return end, nil
}

// scanMarkup accepts the tokens that begin with "<!" or "<?".
func (s *Scanner) scanMarkup() (int, *Error) {
	text, t := s.text, &s.token
	opener, end, f := scanKeyword(text, s.pos+1, "?", "!--", "![CDATA[", "!DOCTYPE")
	t.Name = ""
	reached := inProlog
	switch opener {
	case "?":
		t.Kind = Instruction
		var target string
		if target, end, f = scanInstruction(text, end); f == nil && isReserved(target) {
			f = s.checkDeclaration(text[s.pos:end])
		}
	case "!--":
		t.Kind = Comment
		end, f = scanComment(text, end)
	case "![CDATA[":
		if len(s.open) == 0 {
			return 0, errorAt(s.pos, "a CDATA section outside the root element; remove it")
		}
		t.Kind = CData
		end, f = scanThrough(text, end, "]]>")
	case "!DOCTYPE":
		if s.stage >= afterDoctype {
			return 0, errorAt(s.pos, "a DOCTYPE may appear only once, before the root element; remove this one")
		}
		t.Kind, reached = Doctype, afterDoctype
		end, f = scanDoctype(text, end)
	}
	if f != nil {
		return 0, f
	}
	s.stage = max(s.stage, reached)
	return end, nil
}

func (s *Scanner) checkDeclaration(raw string) *Error {
	switch {
	case s.stage != atStart:
		return misplacedDeclaration(s.pos)
	case !declaration.MatchString(raw):
		return errorAt(s.pos, `malformed XML declaration; write it as <?xml version="1.0" encoding="UTF-8"?>`)
	}
	return nil
}

// extend appends an item for the caller to fill in place, which is much faster
// than copying one that was just built.
func extend[T any](list *[]T) *T {
	var zero T
	*list = append(*list, zero)
	return &(*list)[len(*list)-1]
}
