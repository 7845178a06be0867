package metadata

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/idocdb/internal/slice"
)

// A node is text, a list or a map. Its tag is never read, so 01 and NO stay as written.
// A node that was not read from a text has no Line.
type node struct{ *yaml.Node }

// An entry is a key of a map with its value.
type entry struct{ key, value node }

// textTag makes the library quote a text that other programs would read as a number, a boolean or null.
const textTag = "!!str"

func newText(text string) node {
	return node{&yaml.Node{Kind: yaml.ScalarNode, Tag: textTag, Value: text}}
}

func newList(style yaml.Style, texts []string, oneIsText bool) node {
	if len(texts) == 1 && oneIsText {
		return newText(texts[0])
	}
	items := slice.Map(texts, func(text string) *yaml.Node { return newText(text).Node })
	return node{&yaml.Node{Kind: yaml.SequenceNode, Style: style, Content: items}}
}

func newMap(style yaml.Style, entries ...entry) node {
	m := &yaml.Node{Kind: yaml.MappingNode, Style: style}
	for _, e := range entries {
		m.Content = append(m.Content, e.key.Node, e.value.Node)
	}
	return node{m}
}

func (n node) position() Position { return Position{n.Line, n.Column} }

func (n node) errorf(format string, args ...any) error { return n.position().errorf(format, args...) }

func (n node) isText() bool { return n.Kind == yaml.ScalarNode }
func (n node) isMap() bool  { return n.Kind == yaml.MappingNode }
func (n node) isFlow() bool { return n.Style&yaml.FlowStyle != 0 }

func (n node) isBlockMap() bool { return n.isMap() && !n.isFlow() && len(n.Content) > 0 }

// isOneLine reports whether all in n that was read from a text starts on one line.
func (n node) isOneLine() bool {
	return !slices.ContainsFunc(n.Content, func(inner *yaml.Node) bool { return inner.Line > n.Line && n.Line > 0 || !node{inner}.isOneLine() })
}

// isEmpty reports whether nothing follows a key, not even a pair of quotes.
func (n node) isEmpty() bool { return n.isText() && n.Value == "" && n.Tag != textTag }

// entries returns none unless n is a map.
func (n node) entries() (entries []entry) {
	for i := 0; n.isMap() && i < len(n.Content); i += 2 {
		entries = append(entries, entry{node{n.Content[i]}, node{n.Content[i+1]}})
	}
	return entries
}

// list returns the items of a list. Any other node stands for a list of itself.
func (n node) list() []node {
	if n.Kind != yaml.SequenceNode {
		return []node{n}
	}
	return slice.Map(n.Content, func(item *yaml.Node) node { return node{item} })
}

// find returns the entry under a key, if n is a map that has it.
func (n node) find(key string) (entry, bool) {
	for i := 0; n.isMap() && i < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return entry{node{n.Content[i]}, node{n.Content[i+1]}}, true
		}
	}
	return entry{}, false
}

func (n node) has(key string) bool {
	_, found := n.find(key)
	return found
}

// field returns the entry under key in e's map. If there is none it returns e
// with the best position for an error: its value in the short form, else its key.
func (e entry) field(key string) entry {
	if field, found := e.value.find(key); found {
		return field
	}
	if e.value.isMap() {
		return entry{e.key, e.key}
	}
	return e
}

// walk visits n and all below it in the order of the text, until there is an error.
func (n node) walk(visit func(node) error) error {
	if err := visit(n); err != nil {
		return err
	}
	return slice.Each(n.Content, func(inner *yaml.Node) error { return node{inner}.walk(visit) })
}

// equal reports whether two nodes differ at most in layout, quotes and comments.
func (n node) equal(other node) bool {
	return n.Kind == other.Kind && n.Value == other.Value &&
		slices.EqualFunc(n.Content, other.Content, func(a, b *yaml.Node) bool { return node{a}.equal(node{b}) })
}

// within returns the place of a character offset in n's text, or of n if escapes, parameters or line breaks hide it.
func (n node) within(source string, offset int) Position {
	at := n.position()
	if n.Style != 0 {
		at.Column++ // the quote
	}
	if !strings.HasPrefix(source[offsetOf(source, at):], n.Value) {
		return n.position()
	}
	return Position{at.Line, at.Column + offset}
}
