package compare

import (
	"cmp"
	"iter"
	"math/big"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
)

// A place has what the rules and a mapping say about the nodes at one path that meet the same conditions.
// Its children and variants are added on first use, so it belongs to one goroutine.
type place struct {
	*scope
	path     []string // from the document's own element
	elements [sources]*metadata.Element
	isPlain  bool // it was made for a name without a namespace, below the root, so any such name has the same element
	children map[string]*place

	met      []meeting                  // by its nodes, and by those above them
	tests    []*fieldpath.Step          // the steps of rules that have its name and conditions
	variants map[*fieldpath.Step]*place // for the nodes that meet one more of them

	own                    []*rule
	isIgnored, isUnordered bool
	match                  *rule
	tolerance              *big.Rat
	formats                []fieldFormat // none if the text is its value
	byDefault              formatter.Value
}

// A scope is what the places of one type of document, from one sender, share.
type scope struct {
	*comparison
	senders [sources]*metadata.Sender
	hasFlat bool // one of the documents that are being compared is flat
	matcher codec.Matcher
}

func newPlace(s *scope, path []string, elements [sources]*metadata.Element, met []meeting) *place {
	p := &place{scope: s, path: path, elements: elements, met: met}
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
			if p.tolerance = cmp.Or(r.amount, p.tolerance); r.kind == match {
				p.match = r
			}
		}
	}
	p.chooseFormats()
	if e := elements[given]; e != nil && e.Default.Valid {
		p.byDefault = formatter.Shortest(e.Column.Type, e.Column.Default)
	}
	return p
}

// child returns the place of a child of the node at p.
func (p *place) child(parent, n *tree.Node) *place { return p.childByName(parent, n).variantFor(n) }

// at returns the place of the last of some nodes that lead down from the one at p.
func (p *place) at(trail []*tree.Node) *place {
	for i, n := range trail[1:] {
		p = p.child(trail[i], n)
	}
	return p
}

func (p *place) childByName(parent, n *tree.Node) *place {
	known, isPlain := p.children[n.Name], n.Prefix == "" && n.Namespace == "" && len(p.path) > 1
	if known != nil && known.isPlain && isPlain {
		return known
	}
	var elements [sources]*metadata.Element
	for source, above := range p.elements {
		elements[source] = p.matcher.Child(above, parent, n)
	}
	key, above := n.Name, p.elements[given]
	if e := elements[given]; e != nil && e.Qualifier != nil {
		key, known = e.Name, p.children[e.Name]
	}
	if known != nil && known.elements == elements {
		return known
	}
	const maxCached = 2000 // so that documents with ever new names take no memory
	child := newPlace(p.scope, append(slices.Clip(p.path), strings.Clone(n.Name)), elements, p.met)
	hasVariants := func(sibling *metadata.Element) bool { return sibling.Variants != nil && sibling.Local == n.Name }
	if child.isPlain = isPlain && (above == nil || !slices.ContainsFunc(above.Children, hasVariants)); len(p.children) < maxCached {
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

// isNull also holds of an empty node, if the rules say so.
func (p *place) isNull(n *tree.Node) bool {
	isTyped := p.Typed && p.formats != nil && p.formats[0].Type() != formatter.Text
	return (isTyped && p.Value(n.Text) == "" || p.IgnoreEmpty && strings.TrimSpace(n.Text) == "") &&
		!slices.ContainsFunc(n.Children, func(child *tree.Node) bool { return p.Child(n, child) != nil })
}

// Value keeps SAP's no-data mark, which does not mean an empty field.
func (p *place) Value(text string) string {
	if text == "" && p.byDefault.Valid && !p.elements[given].Attribute {
		return p.byDefault.Text
	}
	value := text
	for i := 0; i < len(p.formats) && text != idoc.NoData && (i == 0 || value == diff.Unreadable+text); i++ {
		value = p.formats[i].read(text)
	}
	return value
}

func (p *place) Row(n *tree.Node) (row string, isUnordered bool) {
	var parts []string
	for field, at := range p.rowFields(n) {
		if !at.isLikeAbsent(field) && (field.Text != "" || !p.IgnoreEmpty) {
			parts = append(parts, strings.Join(at.path[len(p.path):], "/")+"="+strings.TrimPrefix(at.Value(field.Text), diff.Unreadable))
		}
	}
	return strings.Join(parts, ","), p.isUnordered
}

// rowFields yields the fields by which n is matched, as far as it has them.
func (p *place) rowFields(n *tree.Node) iter.Seq2[*tree.Node, *place] {
	return func(yield func(*tree.Node, *place) bool) {
		for i := 0; p.match != nil && i < len(p.match.fields); i++ {
			if field, at := p.first(n, p.match.fields[i].Steps); field != nil && !yield(field, at) {
				return
			}
		}
	}
}

// A meeting says that the node at some depth meets the conditions of a rule's step.
type meeting struct {
	step  *fieldpath.Step
	depth int
}

// isAt reports whether a rule's path leads to p. One from the document's element may also name that element.
func (p *place) isAt(path fieldpath.Path) bool {
	above := len(p.path) - len(path.Steps)
	if above < 0 || path.FromRoot && above > 1 {
		return false
	}
	for i, step := range path.Steps {
		if step.Name != p.path[above+i] || step.Conditions != nil && !slices.Contains(p.met, meeting{&path.Steps[i], above + i}) {
			return false
		}
	}
	return true
}

// variantFor returns the place for a node with p's path, given the conditions that it meets.
func (p *place) variantFor(n *tree.Node) *place {
	at := p
	for _, step := range p.tests {
		if !p.meets(n, step) {
			continue
		}
		if at.variants[step] == nil {
			at.variants[step] = newPlace(p.scope, p.path, p.elements, append(slices.Clip(at.met), meeting{step, len(p.path) - 1}))
		}
		at = at.variants[step]
	}
	return at
}

// meets reads texts and not values, since documents are paired before their formats are known.
func (p *place) meets(n *tree.Node, step *fieldpath.Step) bool {
	return !slices.ContainsFunc(step.Conditions, func(c fieldpath.Condition) bool {
		var texts []string
		p.find(n, c.Subject.Path.Steps, func(found *tree.Node, _ *place) bool {
			texts = append(texts, found.Text)
			return false
		})
		return !c.Holds(texts)
	})
}

// first returns the first node at a path below n, or nil.
func (p *place) first(n *tree.Node, path []fieldpath.Step) (node *tree.Node, at *place) {
	p.find(n, path, func(found *tree.Node, its *place) bool {
		node, at = found, its
		return true
	})
	return node, at
}

// find visits the nodes at a path below n, until isLast returns true.
func (p *place) find(n *tree.Node, path []fieldpath.Step, isLast func(*tree.Node, *place) bool) bool {
	switch {
	case len(path) == 0:
		return isLast(n, p)
	case path[0].Name == ".":
		return p.meets(n, &path[0]) && p.find(n, path[1:], isLast)
	}
	for _, child := range n.Children {
		if child.Name == path[0].Name {
			if at := p.childByName(n, child); at.meets(child, &path[0]) && at.find(child, path[1:], isLast) {
				return true
			}
		}
	}
	return false
}
