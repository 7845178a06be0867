package compare

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/codec"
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
	isPlain  bool // it was made for a name without a namespace, below the root, so any such name has the same element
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
	matcher    codec.Matcher
	rows       map[*tree.Node]string // the worker's
}

func newPlace(s *scope, path []string, e *metadata.Element) *place {
	p := &place{scope: s, path: path, element: e, children: map[string]*place{}}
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

// child returns the place of a child of the node at p.
func (p *place) child(parent, n *tree.Node) *place {
	known, isPlain := p.children[n.Name], n.Prefix == "" && n.Namespace == "" && len(p.path) > 1
	if known != nil && known.isPlain && isPlain {
		return known
	}
	e := p.matcher.Child(p.element, parent, n)
	if known != nil && known.element == e {
		return known
	}
	const maxCached = 2000 // so that documents with ever new names take no memory
	name := strings.Clone(n.Name)
	child := newPlace(p.scope, append(slices.Clip(p.path), name), e)
	if child.isPlain = isPlain; len(p.children) < maxCached {
		p.children[name] = child
	}
	return child
}

// Child implements diff.Rules, as do the next three methods.
func (p *place) Child(parent, n *tree.Node) diff.Rules { return p.child(parent, n) }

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
			if found, at := p.child(n, child).find(child, path[1:]); found != nil {
				return found, at
			}
		}
	}
	return nil, nil
}

// prune removes from n what is ignored. If it is typed, a field whose value is NULL goes too, as if it were absent.
func (p *place) prune(n *tree.Node, isTyped bool) {
	if field, at := p.find(n, p.rowField); p.rowField != nil && field != nil {
		p.rows[n] = strings.Join(p.rowField, "/") + "=" + strings.TrimPrefix(at.Value(field.Text), unreadable)
	}
	before := "" // the text before those that were just removed
	n.Children = slices.DeleteFunc(n.Children, func(child *tree.Node) bool {
		at := p.child(n, child)
		at.prune(child, isTyped)
		isNull := isTyped && len(child.Children) == 0 && at.format != nil && at.format.Type() != formatter.Text && at.Value(child.Text) == ""
		if before += child.TextBefore; at.isIgnored || isNull {
			return true
		}
		child.TextBefore, before = before, ""
		return false
	})
}
