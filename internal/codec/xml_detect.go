package codec

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/xmlscan"
)

// styleSampleSize is how many bytes of a message's documents are used to detect its style.
const styleSampleSize = 128 << 10

// xmlDetector finds the most frequent markup in documents. A wrong guess only makes residues larger, so it
// reads their well-formed text with simple rules, which is much faster than the scanner.
type xmlDetector struct {
	style   *Style
	read    int
	lead    counter[string]
	indents []counter[string]
	empty   counter[string]
	quote   counter[byte]
	escapes [len(escapable)]counter[string]
}

// first reads the start tag of the first document, within the envelope's declarations.
func (s *xmlDetector) first(start *xmlscan.Token, envelope []string) {
	s.style.Scope = slices.Clone(envelope)
	s.style.Prefix, _ = xmlscan.SplitName(start.Name)
	s.style.Qualified = s.style.Prefix != ""
	for i := 0; i < len(start.Attributes) && isDeclaration(start.Attributes[i].Name); i++ {
		s.style.Declarations = append(s.style.Declarations, rawAttribute(&start.Attributes[i]))
	}
}

// document reads the text of one document.
func (s *xmlDetector) document(text string) {
	s.style.Controls = s.style.Controls || xmlscan.HasControl(text) || s.style.charset.HasAdded(text)
	depth, afterStartTag := 0, false
	for s.read < styleSampleSize {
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
				s.empty.add(pairedTags)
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
	for from < len(text) && text[from] != '<' { // these runs are so short that a loop is faster than a search
		from++
	}
	if from == len(text) {
		return text, "", ""
	}
	to := from + 1
	if text[to] == '?' || text[to] == '!' {
		_, rest := xmlscan.CutMarkup(text[from:])
		to = len(text) - len(rest)
	}
	for text[to-1] != '>' {
		to++
	}
	return text[:from], text[from:to], text[to:]
}

// startTag reports whether the element stays open.
func (s *xmlDetector) startTag(tag string, depth int, space string) (open bool) {
	if depth <= 0 {
		s.lead.add(space)
	} else {
		s.indent(min(depth, xmlscan.MaxDepth), space)
	}
	if s.style.Qualified {
		s.style.Qualified = strings.Contains(tag[:strings.IndexAny(tag, blanks+">")], ":")
	}
	inside, closed := strings.CutSuffix(tag[:len(tag)-1], "/")
	if closed {
		inside = strings.TrimRight(inside, blanks)
		s.empty.add(tag[len(inside):])
	}
	if last := inside[len(inside)-1]; last == '"' || last == '\'' {
		s.quote.add(last)
	}
	return !closed
}

func (s *xmlDetector) indent(depth int, space string) {
	for len(s.indents) <= depth {
		s.indents = append(s.indents, counter[string]{})
	}
	s.indents[depth].add(space)
}

func (s *xmlDetector) text(raw string) {
	for at := range len(raw) {
		if !mayNeedEscape[raw[at]] || strings.IndexByte(escapable, raw[at]) < 0 {
			continue
		}
		escaped := raw[at : at+1]
		if escaped == "&" {
			escaped = raw[at : at+strings.IndexByte(raw[at:], ';')+1]
		}
		if which := strings.Index(escapable, xmlscan.Unescape(escaped)); which >= 0 {
			s.escapes[which].add(escaped)
		}
	}
}

// finish writes the most frequent values into the style, and leaves out the defaults.
func (s *xmlDetector) finish() {
	style := s.style
	style.Lead = s.lead.mostFrequent("")
	for i := range s.indents {
		style.Indents = append(style.Indents, s.indents[i].mostFrequent(""))
	}
	for n := len(style.Indents) - 1; n >= 0 && style.Indents[n] == nextIndent(style.Indents[:n]); n-- {
		style.Indents = style.Indents[:n]
	}
	if empty := s.empty.mostFrequent(selfClosing); empty != selfClosing {
		style.Empty = empty
	}
	style.Apostrophes = s.quote.mostFrequent('"') == '\''
	style.Escapes = map[string]string{}
	for i, usual := range defaultEscapes {
		if escaped := s.escapes[i].mostFrequent(usual); escaped != usual {
			style.Escapes[escapable[i:i+1]] = escaped
		}
	}
}
