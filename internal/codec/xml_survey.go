package codec

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/xmlscan"
)

// surveyed is how much of a message's documents votes on its style.
const surveyed = 128 << 10

// xmlSurvey learns a style from documents, by majority. A wrong guess costs only
// residue, so it skims their well-formed text, in a fraction of a scanner's time.
type xmlSurvey struct {
	style   *xmlStyle
	read    int
	lead    poll[string]
	indents []poll[string]
	empty   poll[string]
	quote   poll[byte]
	escapes [len(escapable)]poll[string]
}

// first sees the start tag of the first document, within the envelope's declarations.
func (s *xmlSurvey) first(start *xmlscan.Token, envelope []string) {
	s.style.Scope = slices.Clone(envelope)
	s.style.Prefix, _ = xmlscan.SplitName(start.Name)
	s.style.Qualified = s.style.Prefix != ""
	for i := 0; i < len(start.Attributes) && isDeclaration(start.Attributes[i].Name); i++ {
		s.style.Declarations = append(s.style.Declarations, rawAttribute(&start.Attributes[i]))
	}
}

// document sees the text of a piece.
func (s *xmlSurvey) document(text string) {
	depth, afterStartTag := 0, false
	for s.read < surveyed {
		between, tag, rest := cutMarkup(text)
		if tag == "" {
			return
		}
		s.read, text = s.read+len(between)+len(tag), rest
		space := between
		if between != "" && (between[0] > ' ' || !xmlscan.IsBlank(between)) {
			s.text(between)
			space = ""
		}
		switch tag[1] {
		case '!', '?':
			afterStartTag = false
		case '/':
			depth--
			if afterStartTag && between == "" {
				s.empty.vote(pairedTags)
			} else if !afterStartTag && depth == 0 {
				s.indent(0, space)
			}
			afterStartTag = false
		default:
			if afterStartTag = s.startTag(tag, depth, space); afterStartTag {
				depth++
			}
		}
	}
}

// cutMarkup cuts text around its first tag, comment, CDATA section or instruction.
func cutMarkup(text string) (before, markup, after string) {
	from := 0
	for from < len(text) && text[from] != '<' { // these stretches are too short for a search to pay
		from++
	}
	if from == len(text) {
		return text, "", ""
	}
	to := from + 1
	through := func(start, end string) int {
		return from + len(start) + strings.Index(text[from+len(start):], end) + len(end)
	}
	switch {
	case text[to] == '?':
		to = through("<?", "?>")
	case text[to] == '!' && text[to+1] == '-':
		to = through("<!--", "-->")
	case text[to] == '!':
		to = through("<![", "]]>")
	default:
		for text[to-1] != '>' {
			to++
		}
	}
	return text[:from], text[from:to], text[to:]
}

// startTag reports whether the element stays open.
func (s *xmlSurvey) startTag(tag string, depth int, space string) (open bool) {
	if depth <= 0 {
		s.lead.vote(space)
	} else {
		s.indent(min(depth, xmlscan.MaxDepth), space)
	}
	if s.style.Qualified {
		s.style.Qualified = strings.Contains(tag[:strings.IndexAny(tag, blanks+">")], ":")
	}
	inside, closed := strings.CutSuffix(tag[:len(tag)-1], "/")
	if closed {
		inside = strings.TrimRight(inside, blanks)
		s.empty.vote(tag[len(inside):])
	}
	if last := inside[len(inside)-1]; last == '"' || last == '\'' {
		s.quote.vote(last)
	}
	return !closed
}

func (s *xmlSurvey) indent(depth int, space string) {
	for len(s.indents) <= depth {
		s.indents = append(s.indents, poll[string]{})
	}
	s.indents[depth].vote(space)
}

func (s *xmlSurvey) text(raw string) {
	for at := range len(raw) {
		if !needsCare[raw[at]] || strings.IndexByte(escapable, raw[at]) < 0 {
			continue
		}
		spelling := raw[at : at+1]
		if spelling == "&" {
			spelling = raw[at : at+strings.IndexByte(raw[at:], ';')+1]
		}
		if which := strings.Index(escapable, xmlscan.Unescape(spelling)); which >= 0 {
			s.escapes[which].vote(spelling)
		}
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
