package codec

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/xmlscan"
)

// surveyed is how much of a message's documents votes on its style.
const surveyed = 128 << 10

// xmlSurvey learns a style from the tokens of documents, by majority.
type xmlSurvey struct {
	style   *xmlStyle
	read    int
	lead    poll[string]
	indents []poll[string]
	empty   poll[string]
	quote   poll[byte]
	escapes [len(escapable)]poll[string]

	previous xmlscan.Kind // of the last token that was not white space
	closing  string       // how the last start tag ended, if it closed itself
	space    string       // since that token
}

// wantsMore is false for a nil survey.
func (s *xmlSurvey) wantsMore() bool { return s != nil && s.read < surveyed }

// document sees the start of a document, within the given declarations.
func (s *xmlSurvey) document(lead string, start *xmlscan.Token, envelope []string) {
	if s.read == 0 {
		s.style.Scope = slices.Clone(envelope)
		s.style.Prefix, _ = xmlscan.SplitName(start.Name)
		s.style.Qualified = s.style.Prefix != ""
		for i := 0; i < len(start.Attributes) && isDeclaration(start.Attributes[i].Name); i++ {
			s.style.Declarations = append(s.style.Declarations, rawAttribute(&start.Attributes[i]))
		}
	}
	s.lead.vote(lead)
	s.token(start, 0)
}

// token sees a token of a document. A tag's depth is that of its element.
func (s *xmlSurvey) token(t *xmlscan.Token, depth int) {
	s.read += len(t.Raw)
	switch t.Kind {
	case xmlscan.Text:
		if t.Raw[0] <= ' ' && xmlscan.IsBlank(t.Raw) {
			s.space = t.Raw
			return
		}
		if t.Escaped {
			s.text(t.Raw)
		}
	case xmlscan.Start:
		s.start(t, depth)
	case xmlscan.End:
		if s.previous == xmlscan.Start && s.space == "" {
			s.empty.vote(s.closing)
		} else if s.previous == xmlscan.End && depth == 0 {
			s.indent(0)
		}
	}
	s.previous, s.space = t.Kind, ""
}

func (s *xmlSurvey) start(t *xmlscan.Token, depth int) {
	if depth > 0 {
		s.indent(depth)
	}
	s.style.Qualified = s.style.Qualified && strings.Contains(t.Name, ":")
	for i := range t.Attributes {
		if a := &t.Attributes[i]; !isDeclaration(a.Name) {
			s.quote.vote(a.Assign[len(a.Assign)-1])
		}
	}
	s.closing = pairedTags
	if t.SelfClosing {
		s.closing = t.Raw[len(strings.TrimRight(t.Raw[:len(t.Raw)-len(selfClosing)], blanks)):]
	}
}

func (s *xmlSurvey) indent(depth int) {
	for len(s.indents) <= depth {
		s.indents = append(s.indents, poll[string]{})
	}
	s.indents[depth].vote(s.space)
}

func (s *xmlSurvey) text(raw string) {
	for {
		at := strings.IndexAny(raw, escapable)
		if at < 0 {
			return
		}
		spelling := raw[at : at+1]
		if spelling == "&" {
			spelling = raw[at : at+strings.IndexByte(raw[at:], ';')+1]
		}
		if which := strings.Index(escapable, xmlscan.Unescape(spelling)); which >= 0 {
			s.escapes[which].vote(spelling)
		}
		raw = raw[at+len(spelling):]
	}
}

// finish writes the winners into the style, leaving out what goes without saying.
func (s *xmlSurvey) finish() {
	style := s.style
	style.Lead = s.lead.winner("")
	for i := range s.indents {
		style.Indents = append(style.Indents, s.indents[i].winner(""))
	}
	for n := len(style.Indents) - 1; n >= 0 && style.Indents[n] == nextIndent(style.Indents[:n]); n-- {
		style.Indents = style.Indents[:n]
	}
	if empty := s.empty.winner(selfClosing); empty != selfClosing {
		style.Empty = empty
	}
	style.Apostrophes = s.quote.winner('"') == '\''
	for i, usual := range defaultEscapes {
		if spelling := s.escapes[i].winner(usual); spelling != usual {
			if style.Escapes == nil {
				style.Escapes = map[string]string{}
			}
			style.Escapes[escapable[i:i+1]] = spelling
		}
	}
}
