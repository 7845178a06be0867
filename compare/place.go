package compare

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
)

// A place has what the rules and a mapping say about the nodes at one path that meet the same conditions.
// Its children and variants are added on first use, so it belongs to one goroutine.
type place struct {
	*scope
	path     []string // from the document's own element
	element  *metadata.Element
	isPlain  bool // it was made for a name without a namespace, below the root, so any such name has the same element
	children map[string]*place

	met      []meeting                  // by its nodes, and by those above them
	tests    []*fieldpath.Step          // the steps of rules that have its name and conditions
	variants map[*fieldpath.Step]*place // for the nodes that meet one more of them

	own                    []*rule
	isIgnored, isUnordered bool
	match                  *rule
	format                 *formatter.Chain // nil if the text is its value
	byDefault              formatter.Value
}

// A scope is what the places of one type of document, from one sender, share.
type scope struct {
	*comparison
	sender     *metadata.Sender
	isInferred bool
	hasFlat    bool // one of the documents that are being compared is flat
	matcher    codec.Matcher
}

func newPlace(s *scope, path []string, e *metadata.Element, met []meeting) *place {
	p := &place{scope: s, path: path, element: e, met: met}
	p.children, p.variants = map[string]*place{}, map[*fieldpath.Step]*place{}
	for _, r := range s.rules {
		for i, step := range r.path.Steps {
			if step.Conditions != nil && step.Name == path[len(path)-1] {
				p.tests = append(p.tests, &r.path.Steps[i])
			}
		}
		if p.isAt(r.path) {
			p.own = append(p.own, r)
			p.isIgnored = p.isIgnored || r.kind == ignore
			p.isUnordered = p.isUnordered || r.kind == unordered || r.kind == match
			if r.kind == match {
				p.match = r
			}
		}
	}
	if e != nil && e.Column != nil {
		if format := s.sender.Format(e.Column.Format); !format.Verbatim() || format.Cuts() {
			p.format = format
		}
	}
	if e != nil && e.Default.Valid {
		p.byDefault = formatter.Shortest(e.Column.Type, e.Column.Default)
	}
	return p
}

// child returns the place of a child of the node at p.
func (p *place) child(parent, n *tree.Node) *place { return p.childByName(parent, n).variantFor(n) }

func (p *place) childByName(parent, n *tree.Node) *place {
	known, isPlain := p.children[n.Name], n.Prefix == "" && n.Namespace == "" && len(p.path) > 1
	if known != nil && known.isPlain && isPlain {
		return known
	}
	e := p.matcher.Child(p.element, parent, n)
	key := n.Name
	if e != nil && e.Qualifier != nil {
		key, known = e.Name, p.children[e.Name]
	}
	if known != nil && known.element == e {
		return known
	}
	const maxCached = 2000 // so that documents with ever new names take no memory
	child := newPlace(p.scope, append(slices.Clip(p.path), strings.Clone(n.Name)), e, p.met)
	hasVariants := func(sibling *metadata.Element) bool { return sibling.Variants != nil && sibling.Local == n.Name }
	if child.isPlain = isPlain && (p.element == nil || !slices.ContainsFunc(p.element.Children, hasVariants)); len(p.children) < maxCached {
		p.children[strings.Clone(key)] = child
	}
	return child
}

// Child implements diff.Rules, as do Value and Row. If values are compared, a field that is NULL counts as absent.
func (p *place) Child(parent, n *tree.Node) diff.Rules {
	at := p.child(parent, n)
	if at.isIgnored || at.isNull(n) || at.isLikeAbsent(n) {
		return nil
	}
	return at
}

// isLikeAbsent reports whether n has the default that its absence would give it too.
func (p *place) isLikeAbsent(n *tree.Node) bool {
	return p.Typed && p.byDefault.Valid && (n.IsAttribute() || p.hasFlat) && p.Value(n.Text) == p.byDefault.Text
}

func (p *place) isNull(n *tree.Node) bool {
	return p.Typed && p.format != nil && p.format.Type() != formatter.Text && p.Value(n.Text) == "" &&
		!slices.ContainsFunc(n.Children, func(child *tree.Node) bool { return p.Child(n, child) != nil })
}

// Value keeps a text that the format cannot read, or from which it cuts more than blanks and punctuation.
// It also keeps SAP's no-data mark, which does not mean an empty field.
func (p *place) Value(text string) string {
	if text == "" && p.byDefault.Valid && !p.element.Attribute {
		return p.byDefault.Text
	}
	if p.format == nil || text == idoc.NoData {
		return text
	}
	value, err := p.format.Parse(text)
	switch {
	case err != nil, p.format.Cuts() && phrase.LettersAndDigits(text) != phrase.LettersAndDigits(p.format.Cut(text).Text):
		return diff.Unreadable + text
	case p.isInferred && !value.Valid && strings.ContainsFunc(text, unicode.IsLetter):
		return diff.Unreadable + text // two words for NULL may well differ
	case p.isInferred && strings.HasSuffix(string(p.format.Type()), "tz") && value.Valid && !endsInOffset.MatchString(text):
		return diff.Unreadable + value.Text // its zone is only a guess
	}
	return formatter.Shortest(p.format.Type(), value).Text
}

var endsInOffset = regexp.MustCompile(`(Z|[+-]\d\d(:?\d\d)?)\s*$`)

func (p *place) Row(n *tree.Node) (row string, isUnordered bool) {
	if field, at := p.rowField(n); field != nil && !at.isLikeAbsent(field) {
		row = strings.Join(at.path[len(p.path):], "/") + "=" + strings.TrimPrefix(at.Value(field.Text), diff.Unreadable)
	}
	return row, p.isUnordered
}

// rowField returns the field by which n is matched, or nil.
func (p *place) rowField(n *tree.Node) (*tree.Node, *place) {
	if p.match == nil {
		return nil, nil
	}
	return p.first(n, p.match.field)
}
