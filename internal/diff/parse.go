package diff

import (
	"encoding/xml"
	"errors"
	"html"
	"maps"
	"regexp"
	"strings"

	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xmlscan"
)

var toBlanks = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ")

// ParseXML returns the content of one element, whose text starts in a line. The declarations are those of its
// envelope. It uses the standard library's parser, so that a bug in ours cannot hide a difference.
func ParseXML(text string, line int, declarations ...string) (*tree.Node, error) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	text = "<envelope" + toBlanks.Replace(strings.Join(declarations, "")) + ">" + text + "</envelope>"
	p := parser{text: text, linesBefore: line - 1}
	if strings.Contains(text, "&#") {
		p.text = references.ReplaceAllStringFunc(text, hideControl)
	}
	p.Decoder, p.hasStandIns = xml.NewDecoder(strings.NewReader(p.text)), p.text != text
	var outside tree.Node
	if err := p.readContent(&outside, map[string]string{"xml": xmlscan.XMLNamespace}); err != nil {
		return nil, err
	}
	if envelope := outside.Children[0]; len(envelope.Children) == 1 && envelope.Text == "" {
		return envelope.Children[0], nil
	}
	return nil, errors.New("the XML must have one root element, and no text outside it")
}

type parser struct {
	*xml.Decoder
	text        string
	linesBefore int
	hasStandIns bool
}

// encoding/xml refuses a reference to a control character. So it reads one of the 32 noncharacters from firstStandIn on, which Unicode reserves for such use.
const firstStandIn = '\uFDD0'

// references also matches the markup in which a reference is only text.
var references = regexp.MustCompile(`(?s)&#\w+;|<!\[CDATA\[.*?]]>|<!--.*?-->|<\?.*?\?>`)

func hideControl(match string) string {
	if text := html.UnescapeString(match); len(text) == 1 && text[0] < ' ' && !isBlank(text) {
		return string(firstStandIn + rune(text[0]))
	}
	return match
}

// value returns a text with the control characters in place of their stand-ins.
func (p parser) value(text string) string {
	if !p.hasStandIns {
		return text
	}
	return strings.Map(func(r rune) rune {
		if firstStandIn < r && r < firstStandIn+' ' {
			return r - firstStandIn
		}
		return r
	}, text)
}

// readContent reads up to the end tag of n, or to the end of the text. Scope has the namespace of each prefix.
func (p parser) readContent(n *tree.Node, scope map[string]string) error {
	var text, run []byte // comments and CDATA do not end a run
	for hasElements := false; int(p.InputOffset()) < len(p.text) || n.Name != ""; {
		from := p.InputOffset()
		line, _ := p.InputPos()
		token, err := p.RawToken()
		if err != nil {
			return err
		}
		switch t := token.(type) {
		case xml.CharData:
			run = append(run, p.value(string(t))...)
		case xml.StartElement:
			child, inner := p.newElement(t, p.text[from:p.InputOffset()], p.linesBefore+line, scope)
			if !isBlank(string(run)) {
				child.TextBefore, text = string(run), append(text, run...)
			}
			n.Children, run, hasElements = append(n.Children, child), run[:0], true
			if err := p.readContent(child, inner); err != nil {
				return err
			}
		case xml.EndElement:
			if t.Name != (xml.Name{Space: n.Prefix, Local: n.Name}) {
				return &xml.SyntaxError{Msg: "the element " + n.Name + " lacks its end tag", Line: p.linesBefore + line}
			}
			if !hasElements || !isBlank(string(run)) {
				text = append(text, run...)
			}
			n.Text = string(text)
			return nil
		}
	}
	return nil
}

// newElement returns the node for a start tag, with its attributes, and the scope within it.
func (p parser) newElement(start xml.StartElement, tag string, line int, scope map[string]string) (*tree.Node, map[string]string) {
	if strings.ContainsAny(tag, "\n\t") { // in a value these count as blanks, which encoding/xml does not know
		again, _ := xml.NewDecoder(strings.NewReader(toBlanks.Replace(tag))).RawToken()
		start, _ = again.(xml.StartElement)
	}
	n := &tree.Node{Name: start.Name.Local, Prefix: start.Name.Space, Line: line}
	declared := map[string]string{}
	for _, a := range start.Attr {
		switch a.Value = p.value(a.Value); {
		case a.Name.Space == "xmlns":
			declared[a.Name.Local] = a.Value
		case a.Name == xml.Name{Local: "xmlns"}:
			declared[""] = a.Value
		default:
			n.Children = append(n.Children, &tree.Node{Name: "@" + a.Name.Local, Prefix: a.Name.Space, Text: a.Value, Line: line})
		}
	}
	if len(declared) > 0 {
		scope = maps.Clone(scope)
		maps.Copy(scope, declared)
	}
	n.Namespace = scope[n.Prefix]
	for _, a := range n.Children {
		if a.Prefix != "" {
			a.Namespace = scope[a.Prefix]
		}
		if prefix, _, isType := typeName(a); isType {
			a.TextNamespace = scope[prefix]
		}
	}
	return n, scope
}

func isBlank(s string) bool { return strings.Trim(s, " \t\r\n") == "" }

// differOnlyInLayout reports whether two texts of XML are equal but for blanks and comments that
// stand alone between elements. If it cannot tell, it says no. Like ParseXML, it does not use our scanner.
func differOnlyInLayout(a, b string) bool {
	for isOpen := false; a != "" && b != ""; {
		var partA, partB string
		partA, a = nextPart(a, isOpen)
		if partB, b = nextPart(b, isOpen); partA != partB {
			return false
		}
		tag := partA[strings.IndexByte(partA, '<')+1:]
		if tag == "" || tag[0] == '!' || tag[0] == '?' { // such markup may hold what looks like tags
			return a == b
		}
		isOpen = tag[0] != '/' && !strings.HasSuffix(tag, "/>")
	}
	return a == b
}

// nextPart cuts off the next tag, with the text before it unless that is layout. IsOpen says that a start tag came before.
func nextPart(text string, isOpen bool) (part, rest string) {
	for rest = text; ; _, rest, _ = strings.Cut(rest[len("<!--"):], "-->") {
		for rest != "" && rest[0] <= ' ' {
			rest = rest[1:]
		}
		if !strings.HasPrefix(rest, "<!--") {
			break
		}
	}
	if len(rest) > 1 && rest[0] == '<' && rest[1] != '!' && rest[1] != '?' && (!isOpen || rest[1] != '/') {
		text = rest
	}
	start := max(strings.IndexByte(text, '<'), 0)
	end := start + strings.IndexByte(text[start:], '>') + 1
	if end == start {
		return text, ""
	}
	return text[:end], text[end:]
}
