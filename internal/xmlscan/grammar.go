package xmlscan

import (
	"regexp"
	"strings"
)

// scan describes the token at s.pos in s.token, except for its span. After a fault the
// document's state is unchanged, so that the token can be scanned again in a larger window.
func (s *Scanner) scan() {
	t := &s.token
	t.Attributes, t.Escaped = t.Attributes[:0], false
	switch s.at = s.pos; {
	case t.SelfClosing:
		t.Kind, t.SelfClosing = End, false
		s.open = s.open[:len(s.open)-1]
	case len(s.open) == 0 && s.peek() != '<':
		t.Kind, t.Name, t.Escaped = Text, "", strings.Contains(s.spaceAroundRoot(), "\r")
	case !s.accept('<'):
		t.Kind, t.Name, t.Escaped = Text, "", s.characterData()
	case s.accept('/'):
		t.Kind, t.Name = End, s.endTag()
	case s.peek() == '!' || s.peek() == '?':
		t.Kind, t.Name = Markup, ""
		s.markup()
	default:
		t.Kind, t.Name = Start, s.name()
		s.startTag()
	}
}

// spaceAroundRoot accepts the white space before or after the root element.
func (s *Scanner) spaceAroundRoot() string {
	if s.Offset() == 0 && strings.HasPrefix(s.text, byteOrderMark) {
		s.at = len(byteOrderMark)
	}
	space := s.skip(blank)
	if endsInput := s.at == len(s.text) && s.at > s.pos && s.source == nil; s.peek() != '<' && !endsInput {
		s.peekChar()
		s.fail(s.at, "text outside the root element; remove it, or check that the file is XML")
	}
	return space
}

// startTag accepts what follows the name in a start tag.
func (s *Scanner) startTag() {
	t := &s.token
	switch {
	case len(s.open) == 0 && s.stage == afterRootStart:
		s.fail(s.pos, "<%s> is a second root element; wrap both in one element, or split the file", t.Name)
	case len(s.open) == MaxDepth:
		s.fail(s.pos, "elements are nested more than %d deep; check for missing end tags", MaxDepth)
	}
	for lead := s.skip(blank); s.fault == nil && s.peek() != '>' && s.peek() != '/'; lead = s.skip(blank) {
		if lead == "" {
			s.expected("a blank, '>' or '/>'")
		}
		s.attribute(lead)
	}
	selfClosing := s.accept('/')
	if s.expect('>'); s.fault == nil {
		t.SelfClosing, s.open, s.stage = selfClosing, append(s.open, t.Name), afterRootStart
		s.count += 1 + len(t.Attributes)
	}
}

// attribute accepts an attribute after some white space, and adds it to the token.
func (s *Scanner) attribute(lead string) {
	t, start := &s.token, s.at
	name := s.name()
	switch {
	case len(t.Attributes) == MaxAttributes:
		s.fail(start, "<%s> has more than %d attributes; make some of them elements", t.Name, MaxAttributes)
	case s.isDuplicate(name):
		s.fail(start, "<%s> has the attribute %s twice; remove one", t.Name, name)
	}
	assign := s.at
	s.skip(blank)
	s.expect('=')
	s.skip(blank)
	quote := s.peek()
	if !s.accept('"') && !s.accept('\'') {
		s.expected("a value in quotes")
		return
	}
	a := extend(&t.Attributes)
	a.Lead, a.Name, a.Assign = lead, name, s.text[assign:s.at]
	a.Value = s.value(quote)
	s.expect(quote)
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

// endTag accepts what follows "</", and returns the name.
func (s *Scanner) endTag() (name string) {
	if len(s.open) == 0 {
		s.fail(s.pos, "this end tag closes nothing; remove it")
		return ""
	}
	name = s.open[len(s.open)-1]
	if rest, ok := strings.CutPrefix(s.text[s.at:], name); ok && strings.HasPrefix(rest, ">") { // faster than reading the name
		s.at += len(name)
	} else if found := s.name(); found != name {
		s.fail(s.pos, "found </%s> where </%s> is expected; close elements in the order they were opened, innermost first", found, name)
	}
	s.skip(blank)
	if s.expect('>'); s.fault == nil {
		s.open = s.open[:len(s.open)-1]
	}
	return name
}

// markup accepts what follows the '<' of "<!" or "<?".
func (s *Scanner) markup() {
	reached := inProlog
	switch s.keyword("?", "!--", "![CDATA[", "!DOCTYPE") {
	case "?":
		switch {
		case !s.instruction() || s.fault != nil:
		case s.stage != atStart:
			s.fail(s.pos, misplacedDeclaration)
		case !declaration.MatchString(s.text[s.pos:s.at]):
			s.fail(s.pos, `malformed XML declaration; write it as <?xml version="1.0" encoding="UTF-8"?>`)
		}
	case "!--":
		s.comment()
	case "![CDATA[":
		if len(s.open) == 0 {
			s.fail(s.pos, "a CDATA section outside the root element; remove it")
		}
		s.through("]]>")
	case "!DOCTYPE":
		if s.stage >= afterDoctype {
			s.fail(s.pos, "a DOCTYPE may appear only once, before the root element; remove this one")
		}
		reached = afterDoctype
		s.doctype()
	}
	if s.fault == nil {
		s.stage = max(s.stage, reached)
	}
}

// extend appends an item for the caller to fill in place, which is much faster
// than copying one that was just built.
func extend[T any](list *[]T) *T {
	var zero T
	*list = append(*list, zero)
	return &(*list)[len(*list)-1]
}

const byteOrderMark = "\uFEFF"

// declaration is matched only against legal characters, among which \s is
// exactly XML's white space.
var declaration = regexp.MustCompile(`^<\?xml` +
	`(\s+version\s*=\s*("1\.\d+"|'1\.\d+'))?` +
	`(\s+encoding\s*=\s*("[\w.-]+"|'[\w.-]+'))?` +
	`(\s+standalone\s*=\s*("(yes|no)"|'(yes|no)'))?` +
	`\s*\?>$`)

const misplacedDeclaration = "an XML declaration may appear only at the start; if files were joined, split them again"

// doctype accepts what follows "<!DOCTYPE".
func (l *lexer) doctype() {
	l.blanks()
	l.name()
	if l.skip(blank); l.peek() != '[' && l.peek() != '>' {
		if l.keyword("SYSTEM", "PUBLIC") == "PUBLIC" {
			l.literal()
		}
		l.literal()
	}
	if l.skip(blank); l.accept('[') {
		l.subset()
	}
	l.skip(blank)
	l.expect('>')
}

// literal accepts white space and then quoted text.
func (l *lexer) literal() {
	l.blanks()
	l.through(l.keyword(`"`, `'`))
}

// subset accepts an internal subset and its closing bracket.
func (l *lexer) subset() {
	for l.fault == nil {
		l.skip(blank)
		start := l.at
		switch l.keyword("]", "%", "<!--", "<?", "<!ELEMENT", "<!ATTLIST", "<!ENTITY", "<!NOTATION") {
		case "]":
			return
		case "%":
			l.fail(start, "the DOCTYPE refers to a parameter entity, and none is expanded; remove the reference")
		case "<!--":
			l.comment()
		case "<?":
			if l.instruction() {
				l.fail(start, misplacedDeclaration)
			}
		default:
			l.markupDeclaration()
		}
	}
}

// markupDeclaration accepts what follows a keyword such as "<!ENTITY". As
// nothing acts on declarations, only their characters and quotes are checked.
func (l *lexer) markupDeclaration() {
	for l.blanks(); l.fault == nil && !l.accept('>'); {
		switch l.peek() {
		case '<':
			l.expected("'>'")
		case '"', '\'':
			l.through(l.keyword(`"`, `'`))
		default:
			l.char()
		}
	}
}
