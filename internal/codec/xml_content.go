package codec

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xmlscan"
)

// The content of a document is digested as names and texts between these bytes, which appendText keeps out of the texts.
const (
	contentOpen byte = iota
	contentText
	contentAttribute
	contentClose
)

// noSeparators replaces them with bytes that UTF-8 never has.
var noSeparators = strings.NewReplacer(string(contentText), "\xFD", string(contentAttribute), "\xFE", string(contentClose), "\xFF")

// appendText appends a text that may have come from references.
func appendText(dst []byte, text string) []byte {
	return append(append(dst, contentText), noSeparators.Replace(text)...)
}

// run returns the value of the text between two offsets, or "" if it is blank.
func (x *xmlReader) run(from, to int32) string {
	if raw := x.tree.Text[from:to]; raw != "" && !xmlscan.IsBlank(raw) {
		if text := xmlscan.Unescape(raw); !xmlscan.IsBlank(text) {
			return text
		}
	}
	return ""
}

// runs yields the offset and the value of the text between the children of element i, unless it is blank.
func (x *xmlReader) runs(i int32) iter.Seq2[int32, string] {
	return func(yield func(int32, string) bool) {
		elements := x.tree.Elements
		run := func(from, to int32) bool {
			text := x.run(from, to)
			return text == "" || yield(from, text)
		}
		from := elements[i].Open
		for j := i + 1; j < elements[i].Next; j = elements[j].Next {
			if !run(from, elements[j].Start) {
				return
			}
			from = elements[j].End
		}
		run(from, elements[i].Close)
	}
}

// textOf returns the text of element i, as tree.Node defines it.
func (x *xmlReader) textOf(i int32) string {
	e := &x.tree.Elements[i]
	switch raw := x.tree.Text[e.Open:e.Close]; {
	case e.Plain:
		return raw
	case e.Next == i+1:
		return xmlscan.Unescape(raw)
	}
	var text strings.Builder
	for _, run := range x.runs(i) {
		text.WriteString(run)
	}
	return text.String()
}

// appendContent appends the content of element i, without markup and volatile fields.
func (x *xmlReader) appendContent(dst []byte, i int32) []byte {
	e := &x.tree.Elements[i]
	attributes := x.tree.AttributesOf(e)
	for ; len(x.leftOut) > 0 && x.leftOut[0].at <= int(e.Start); x.leftOut = x.leftOut[1:] {
		switch field := x.leftOut[0]; {
		case field.at < int(e.Start): // it lay in one that was left out
		case field.attribute == "":
			return dst
		default:
			attributes = slices.DeleteFunc(slices.Clone(attributes), func(a xmlscan.Attribute) bool { return a.Name == field.attribute })
		}
	}
	dst = append(append(dst, contentOpen), localName(x.tree.Name(e))...)
	if text := x.tree.Text[e.Open:e.Close]; e.Plain && e.AttributeCount == 0 && text != "" && text[0] != '\n' {
		return append(append(append(dst, contentText), text...), contentClose)
	}
	dst = appendAttributes(dst, attributes)
	// A line break alone in an element is indentation.
	j := i + 1
	if text := x.textOf(i); text != "" && (text[0] != '\n' || !xmlscan.IsBlank(text)) {
		if j == e.Next {
			return append(appendText(dst, text), contentClose)
		}
		for from, run := range x.runs(i) { // the position of text among the children is content too
			for ; j < e.Next && x.tree.Elements[j].Start < from; j = x.tree.Elements[j].Next {
				dst = x.appendContent(dst, j)
			}
			dst = appendText(dst, run)
		}
	}
	for ; j < e.Next; j = x.tree.Elements[j].Next {
		dst = x.appendContent(dst, j)
	}
	return append(dst, contentClose)
}

// appendAttributes appends the content of an element's attributes, whose order is markup.
func appendAttributes(dst []byte, attributes []xmlscan.Attribute) []byte {
	if len(attributes) > 1 {
		attributes = slices.SortedStableFunc(slices.Values(attributes), func(a, b xmlscan.Attribute) int {
			return strings.Compare(localName(a.Name), localName(b.Name))
		})
	}
	for k := range attributes {
		if a := &attributes[k]; !isDeclaration(a.Name) {
			dst = append(append(dst, contentAttribute), localName(a.Name)...)
			dst = appendText(dst, xmlscan.UnescapeAttribute(a.Value))
		}
	}
	return dst
}

// withFullNumber returns the content of an IDoc with its DOCNUM in 16 digits, or nil if that changes nothing.
func withFullNumber(content []byte) []byte {
	const control = string(contentOpen) + idoc.ControlPrefix
	const field = string(contentOpen) + idoc.NumberField + string(contentText)
	_, rest, _ := strings.Cut(asString(content), control)
	_, rest, _ = strings.Cut(rest, field)
	number, _, _ := strings.Cut(rest, string(contentClose))
	full := idoc.FullNumber(number)
	if full == number {
		return nil
	}
	at := len(content) - len(rest)
	return slices.Concat(content[:at], []byte(full), content[at+len(number):])
}

// noteNamespace adds a namespace to the content. It is called where the mapping needs the namespace to distinguish siblings.
func (x *xmlReader) noteNamespace(parts ...string) {
	for _, part := range parts {
		x.namespaces = append(append(x.namespaces, contentAttribute), part...)
	}
}

func (xmlForm) tree(c *Coder, style *Style, doc RawDocument) (*tree.Node, error) {
	x := &c.decoder.xml
	if err := x.parse(doc.Text, style); err != nil {
		return nil, err
	}
	return x.nodes(c.Arena, doc.Line), nil
}

// nodes returns the parsed text, which starts at a line. The arena may be nil.
func (x *xmlReader) nodes(arena *tree.Arena, line int) *tree.Node {
	b := treeBuilder{xmlReader: x, arena: cmp.Or(arena, &tree.Arena{}), line: line, hasLines: lineEnds(x.tree.Text[x.tree.Elements[0].Start:]) > 0}
	b.arena.Nodes.Reserve(len(x.tree.Elements) + len(x.tree.Attributes))
	b.arena.Links.Reserve(len(x.tree.Elements) + len(x.tree.Attributes))
	return b.element(0)
}

type treeBuilder struct {
	*xmlReader
	arena    *tree.Arena
	hasLines bool // within the root
	line     int
	counted  int32 // the offset that line belongs to
}

func (b *treeBuilder) add(name, marker, text string) *tree.Node {
	prefix, local := xmlscan.SplitName(name)
	n := &b.arena.Nodes.Take(1)[0]
	*n = tree.Node{Name: marker + local, Prefix: prefix, Text: text, Line: b.line}
	if prefix != "" || marker == "" {
		n.Namespace = b.scope.uri(prefix)
	}
	return n
}

func (b *treeBuilder) element(i int32) *tree.Node {
	e := &b.tree.Elements[i]
	if b.hasLines || i == 0 {
		b.line, b.counted = b.line+lineEnds(b.tree.Text[b.counted:e.Start]), e.Start
	}
	height, attributes := len(b.scope), b.tree.AttributesOf(e)
	b.scope.declareAmong(attributes)
	n := b.add(b.tree.Name(e), "", b.textOf(i))
	children := len(attributes)
	for j := i + 1; j < e.Next; j = b.tree.Elements[j].Next {
		children++
	}
	if children > 0 {
		n.Children = b.arena.Links.Take(children)[:0]
	}
	for k := range attributes {
		if a := &attributes[k]; !isDeclaration(a.Name) {
			attribute := b.add(a.Name, "@", xmlscan.UnescapeAttribute(a.Value))
			if attribute.Name == "@type" && attribute.Namespace == xmlscan.XSINamespace {
				prefix, _ := xmlscan.SplitName(strings.Trim(attribute.Text, blanks))
				attribute.TextNamespace = b.scope.uri(prefix)
			}
			n.Children = append(n.Children, attribute)
		}
	}
	for j, from := i+1, e.Open; j < e.Next; j, from = b.tree.Elements[j].Next, b.tree.Elements[j].End {
		child := b.element(j)
		if n.Text != "" {
			child.TextBefore = b.run(from, b.tree.Elements[j].Start)
		}
		child.AfterBlank = child.TextBefore == "" && from < b.tree.Elements[j].Start
		n.Children = append(n.Children, child)
	}
	b.scope = b.scope[:height]
	return n
}
