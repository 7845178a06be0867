package codec

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Check returns the places where a written document lacks something required or exceeds a width.
// As in an XML schema, an empty element is present. It reads the text, so it sees what the receiver will,
// whether that came from a column or from the residue.
func (c *Coder) Check(style *Style, m *metadata.Mapping, text []byte) (violations []string, _ error) {
	hasRule := func(e *metadata.Element) bool { return e.Required || e.Width > 0 }
	if !slices.ContainsFunc(m.Elements, hasRule) {
		return nil, nil
	}
	root, err := c.Tree(style, RawDocument{Text: string(text), Line: 1, Mapping: m})
	if err != nil {
		return nil, err
	}
	k := checker{isFlat: style.Form == Flat}
	k.children(m.Root, root, "")
	return k.violations, nil
}

type checker struct {
	Matcher
	isFlat     bool
	violations []string
}

// children checks what is below n, which is an occurrence of e. The path is empty or ends in a slash.
func (k *checker) children(e *metadata.Element, n *tree.Node, path string) {
	counts := map[*metadata.Element]int{}
	for _, child := range n.Children {
		mapped := k.Child(e, n, child)
		if mapped == nil {
			continue
		}
		counts[mapped]++
		place := path + mapped.Name
		if mapped.Repeats {
			place += fmt.Sprintf("[%d]", counts[mapped])
		}
		text, _ := TextOf(mapped, child)
		if length := utf8.RuneCountInString(text); mapped.Width > 0 && length > mapped.Width {
			k.violations = append(k.violations, fmt.Sprintf("%s: %q has %d characters, and its width is %d", place, record.Excerpt(text), length, mapped.Width))
		}
		k.children(mapped, child, place+"/")
	}
	for _, child := range e.Children {
		isOnlyInXML := child.Attribute || child.Width == metadata.NotFlat || child.Repeats && child.Column != nil
		if child.Required && counts[child] == 0 && (!k.isFlat || !isOnlyInXML) {
			k.violations = append(k.violations, path+child.Name+" is required, and is missing")
		}
	}
}
