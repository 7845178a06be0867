package compare

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
)

// A place has what the rules and a mapping say about the nodes at one path. Its children
// are added on first use, so it belongs to one goroutine.
type place struct {
	*scope
	path     []string // from the document's own element
	element  *metadata.Element
	children map[string]*place

	own                    []*rule
	isIgnored, isUnordered bool
	rowField               []string
	format                 *formatter.Chain // nil if the text is its value
}

// A scope is what the places of one type of document share.
type scope struct {
	rules      []*rule
	isInferred bool
	rows       map[*tree.Node]string // of the current pair. They are noted before pruning, since the field of a row may be ignored
}

func newPlace(s *scope, path []string, e *metadata.Element) *place {
	p := &place{scope: s, path: path, element: e}
	for _, r := range s.rules {
		if r.matches(path) {
			p.own = append(p.own, r)
			p.isIgnored = p.isIgnored || r.kind == ignore
			p.isUnordered = p.isUnordered || r.kind == unordered || r.kind == match
			if r.kind == match {
				p.rowField = r.field
			}
		}
	}
	if e != nil && e.Column != nil && (!e.Column.Format.Verbatim() || e.Column.Format.Cuts()) {
		p.format = e.Column.Format
	}
	return p
}

func (p *place) child(name string) *place {
	if child := p.children[name]; child != nil {
		return child
	}
	const maxCached = 2000 // so that documents with ever new names take no memory
	name = strings.Clone(name)
	child := newPlace(p.scope, append(slices.Clip(p.path), name), onlyChild(p.element, name))
	if p.children == nil {
		p.children = map[string]*place{}
	}
	if len(p.children) < maxCached {
		p.children[name] = child
	}
	return child
}

// onlyChild also returns nil if several children have the name, and differ only in their namespaces.
func onlyChild(parent *metadata.Element, name string) (found *metadata.Element) {
	if parent == nil {
		return nil
	}
	local, isAttribute := strings.CutPrefix(name, "@")
	for _, e := range parent.Children {
		if e.Local == local && e.Attribute == isAttribute {
			if found != nil {
				return nil
			}
			found = e
		}
	}
	return found
}

// Child implements diff.Rules, as do the next three methods.
func (p *place) Child(name string) diff.Rules { return p.child(name) }

func (p *place) IsUnordered() bool { return p.isUnordered }

// Value keeps a text that the format cannot read, or from which it cuts more than blanks and punctuation.
// It also keeps SAP's no-data mark, which does not mean an empty field.
func (p *place) Value(text string) string {
	if p.format == nil || text == idoc.NoData {
		return text
	}
	value, err := p.format.Parse(text)
	switch {
	case err != nil, p.format.Cuts() && lettersAndDigits(text) != lettersAndDigits(p.format.Cut(text).Text):
		return unreadable + text
	case p.isInferred && strings.HasSuffix(string(p.format.Type()), "tz") && value.Valid && !endsInOffset.MatchString(text):
		return unreadable + value.Text // its zone is only a guess
	case p.format.Type() == formatter.Numeric && strings.Contains(value.Text, "."):
		return strings.TrimSuffix(strings.TrimRight(value.Text, "0"), ".")
	}
	return value.Text
}

var endsInOffset = regexp.MustCompile(`(Z|[+-]\d\d(:?\d\d)?)\s*$`)

func lettersAndDigits(text string) (count int) {
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			count++
		}
	}
	return count
}

// unreadable keeps a text such as 2026-01-31, which a format cannot read, apart from the value that it gives 20260131.
const unreadable = "\x00"

func (p *place) Row(n *tree.Node) string { return p.rows[n] }

// find returns the first node at a path below n, or nil.
func (p *place) find(n *tree.Node, path []string) (*tree.Node, *place) {
	if len(path) == 0 {
		return n, p
	}
	for _, child := range n.Children {
		if child.Name == path[0] {
			if found, at := p.child(child.Name).find(child, path[1:]); found != nil {
				return found, at
			}
		}
	}
	return nil, nil
}

// prune removes from n what is ignored, and the fields for which drop holds.
func (p *place) prune(n *tree.Node, drop func(*tree.Node, *place) bool) {
	if field, at := p.find(n, p.rowField); p.rowField != nil && field != nil {
		p.rows[n] = strings.Join(p.rowField, "/") + "=" + strings.TrimPrefix(at.Value(field.Text), unreadable)
	}
	n.Children = slices.DeleteFunc(n.Children, func(child *tree.Node) bool {
		at := p.child(child.Name)
		if at.isIgnored {
			return true
		}
		at.prune(child, drop)
		return len(child.Children) == 0 && drop(child, at)
	})
}
