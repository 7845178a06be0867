// Package diff finds where the content of two documents differs.
package diff

import (
	"cmp"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/record"
)

// Located is a finding with its nodes. Its Line is in a, and is the parent's if the node was added.
type Located struct {
	finding.Finding
	// Trail leads from the root down to the node: in a, or in b if it was added.
	Trail []*tree.Node
	// InB leads from the root of b down to the node there, or to its parent if it is missing.
	InB []*tree.Node
}

// Node returns the node that differs.
func (d Located) Node() *tree.Node { return d.Trail[len(d.Trail)-1] }

// A Comparer reuses its memory. The zero value is ready for one goroutine.
type Comparer struct {
	IgnoresNamespaces bool

	a, b     *subtree     // that were compared last
	seed     maphash.Seed // is random, so no input can be made to collide
	subtrees tree.Slab[subtree]
	links    tree.Slab[*subtree]
	found    []Located
	inA, inB []*subtree        // lead down to the nodes that are being compared
	renamed  map[string]string // the namespaces of a that b lacks, and what it has in their place
	usedInB  map[string]bool   // namespaces
}

// Compare returns the differences between a and b, or none if they are equal except for markup, such as
// prefixes and the order of attributes. Siblings of one name are paired by content, so that inserting,
// deleting, editing or moving one is one difference. The time is near-linear in the number of siblings.
// The rules are those for the roots. They may be nil, and differ if the senders do, since one text may then have two meanings.
func (c *Comparer) Compare(rulesA, rulesB Rules, a, b *tree.Node) []Located {
	*c = Comparer{IgnoresNamespaces: c.IgnoresNamespaces, seed: maphash.MakeSeed(), subtrees: c.subtrees, links: c.links}
	c.subtrees.Reset()
	c.links.Reset()
	c.a, c.b = c.add(a, a, cmp.Or[Rules](rulesA, noRules{})), c.add(b, b, cmp.Or[Rules](rulesB, noRules{}))
	c.compare(c.a, c.b)
	return c.found
}

// report adds a difference between the nodes that are being compared.
func (c *Comparer) report(kind finding.Kind, a, b string) { c.reportAt(c.inA, c.inB, kind, a, b) }

// reportAt gives the finding a path of local names, with rows in brackets. Namesakes have their full names.
func (c *Comparer) reportAt(trail, inB []*subtree, kind finding.Kind, a, b string) {
	d := Located{Finding: finding.Finding{Kind: kind, Count: 1}, Trail: nodesOf(trail), InB: nodesOf(inB)}
	steps := make([]string, len(trail))
	for i, s := range trail {
		if steps[i] = s.Name; s.hasNamesakes {
			steps[i] = FullName(d.Trail[:i+1])
		}
		if s.row != "" {
			steps[i] += "[" + s.row + "]"
		}
	}
	if d.Path, d.Line = cmp.Or(strings.Join(steps[1:], "/"), finding.RootPath), d.Node().Line; kind == finding.Added {
		d.Line = c.inA[len(c.inA)-1].Line
	}
	d.Inbound, d.Outbound = record.Excerpts(a, b)
	c.found = append(c.found, d)
}

func nodesOf(subtrees []*subtree) []*tree.Node {
	return slice.Map(subtrees, func(s *subtree) *tree.Node { return s.Node })
}

func (c *Comparer) compare(a, b *subtree) {
	c.inA, c.inB = append(c.inA, a), append(c.inB, b)
	if a.Name != b.Name { // only roots are paired in spite of that
		c.report(finding.Changed, a.Name, b.Name)
	}
	if a.Namespace != b.Namespace {
		c.compareNamespaces(a.namespace, b.namespace)
	}
	switch {
	case a.text == b.text && a.value != b.value:
		c.report(finding.Changed, strings.TrimPrefix(a.value, Unreadable), strings.TrimPrefix(b.value, Unreadable))
	case comparableText(a, b) == comparableText(b, a):
		c.compareNamespaces(a.textNamespace, b.textNamespace)
	case a.value == b.value:
		c.report(finding.Format, a.Text, b.Text)
	default:
		c.report(finding.Changed, a.Text, b.Text)
	}
	if len(a.Children)+len(b.Children) > 0 {
		c.compareChildren(group{a.attributes, b.attributes}, group.pair)
		c.compareChildren(group{a.elements, b.elements}, c.pairInOrder)
		c.compareChildren(group{a.unordered, b.unordered}, group.pairUnordered)
	}
	c.inA, c.inB = c.inA[:len(c.inA)-1], c.inB[:len(c.inB)-1]
}

// pairInOrder pairs child elements, and reports it if they have moved among each other or within their parent's text.
func (c *Comparer) pairInOrder(g group) {
	g.pair()
	a, b := c.inA[len(c.inA)-1], c.inB[len(c.inB)-1]
	hasMoved := func(s *subtree) bool { return s.partner != nil && s.offset != s.partner.offset }
	if orderA, orderB := g.describeOrder(); orderA != orderB {
		c.report(finding.Order, orderA, orderB)
	} else if a.Text == b.Text && slices.ContainsFunc(g.a, hasMoved) {
		c.report(finding.Order, describeMixed(a), describeMixed(b))
	}
}

func (c *Comparer) compareChildren(g group, pair func(group)) {
	c.separateNamesakes(g)
	pair(g)
	for _, a := range g.a {
		if a.partner == nil {
			c.reportAt(append(c.inA, a), c.inB, finding.Missing, a.summary(), "")
		} else if a.exact != a.partner.exact {
			c.compare(a, a.partner)
		}
	}
	for _, b := range g.b {
		if b.partner == nil {
			c.reportAt(append(c.inB, b), append(c.inB, b), finding.Added, "", b.summary())
		}
	}
}

// comparableText returns the text of s to compare with that of other. White space alone
// is only indentation if other has child elements in its place.
func comparableText(s, other *subtree) string {
	if !s.hasElements() && other.hasElements() && isBlank(s.text) {
		return ""
	}
	return s.text
}

// Rules say how to compare the nodes at one path.
type Rules interface {
	// Child returns the rules for a child of the node that these are for, or nil if it is left out.
	Child(parent, child *tree.Node) Rules
	// Value returns what a text means. Different texts with one value differ in their format.
	Value(text string) string
	// Row returns whether siblings like n may come in any order, and what n is then known by, such as POSEX=20.
	// Only nodes with the same row are paired.
	Row(n *tree.Node) (row string, isUnordered bool)
}

// Unreadable starts the value of a text that its format cannot read. It keeps 2026-01-31 apart from the value of 20260131.
const Unreadable = "\x00"

// noRules compares texts as they are, in their order.
type noRules struct{}

func (r noRules) Child(_, _ *tree.Node) Rules { return r }
func (noRules) Value(text string) string      { return text }
func (noRules) Row(*tree.Node) (string, bool) { return "", false }

// A subtree is a node with the hashes by which it is recognised.
type subtree struct {
	*tree.Node
	attributes []*subtree // sorted, since their order is markup
	elements   []*subtree
	unordered  []*subtree // elements whose order does not count

	text, namespace, textNamespace string // as far as they count
	value, row                     string // see Rules
	isUnordered                    bool   // likewise
	offset                         int    // of an element, in its parent's text

	local  uint64   // of the local name
	name   uint64   // of that and the row: only siblings with the same are paired
	own    uint64   // of the local name and the value
	digest uint64   // of all values: with equal digests, only formats, namespaces and the place of text may differ
	exact  uint64   // of those too: with these equal, nothing differs
	sorted []uint64 // see valueHashes

	partner      *subtree // on the other side, or nil
	index        int      // among the siblings that are being paired
	hasNamesakes bool     // among them, in other namespaces
}

// add makes the subtree of a node in the document with that root.
func (c *Comparer) add(root, n *tree.Node, rules Rules) *subtree {
	s := &c.subtrees.Take(1)[0]
	*s = subtree{Node: n, text: n.Text, local: maphash.String(c.seed, n.Name)}
	prefix, local, isType := typeName(n)
	if isType {
		s.text = local
	}
	if !c.IgnoresNamespaces {
		s.namespace, s.textNamespace = Namespace(root, n.Prefix, n.Namespace), Namespace(root, prefix, n.TextNamespace)
	}
	s.value = rules.Value(s.text)
	s.row, s.isUnordered = rules.Row(n)
	s.name, s.own = c.mix(s.local, s.row), c.mix(s.local, s.value)
	if s.digest, s.exact = s.own, s.own; s.value != s.text {
		s.exact = c.mix(s.own, s.text)
	}
	s.exact = c.mix(c.mix(s.exact+1, s.namespace)+1, s.textNamespace)
	if len(n.Children) > 0 {
		c.addChildren(root, s, rules)
	}
	// With this, the row counts even if its field is left out, and a child cannot move between unordered parents unnoticed.
	s.digest, s.exact = Mix(s.digest, s.name), Mix(s.exact, s.name)
	return s
}

func (c *Comparer) addChildren(root *tree.Node, s *subtree, rules Rules) {
	attributes, offset := 0, 0
	for attributes < len(s.Children) && s.Children[attributes].IsAttribute() {
		attributes++
	}
	s.attributes, s.elements = c.links.Take(attributes)[:0], c.links.Take(len(s.Children) - attributes)[:0]
	for _, node := range s.Children {
		own := rules.Child(s.Node, node)
		if offset += len(node.TextBefore); own == nil {
			continue
		}
		switch child := c.add(root, node, own); {
		case node.IsAttribute():
			s.attributes = append(s.attributes, child)
		case child.isUnordered:
			s.unordered = append(s.unordered, child)
			s.digest, s.exact = s.digest+child.digest, s.exact+child.exact // a sum, to which order does not matter
		default:
			s.elements, child.offset = append(s.elements, child), offset
		}
	}
	slices.SortFunc(s.attributes, func(a, b *subtree) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.text, b.text))
	})
	for _, list := range [...][]*subtree{s.attributes, s.elements} {
		for _, child := range list {
			s.digest, s.exact = Mix(s.digest, child.digest), Mix(s.exact+uint64(child.offset), child.exact)
		}
	}
}

// mix adds a text to a hash.
func (c *Comparer) mix(hash uint64, text string) uint64 {
	if text == "" {
		return hash
	}
	return Mix(hash, maphash.String(c.seed, text))
}

// Mix combines two hashes that have a random seed, as wyhash does. Their order counts.
func Mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return high ^ low
}

func (s *subtree) hasElements() bool { return len(s.elements)+len(s.unordered) > 0 }

func (s *subtree) children() []*subtree { return slices.Concat(s.attributes, s.elements, s.unordered) }

// valueHashes returns a hash of the path and text of each value in s, sorted.
func (s *subtree) valueHashes() []uint64 {
	if s.sorted == nil {
		s.sorted = s.appendValueHashes(nil, 0)
		slices.Sort(s.sorted)
	}
	return s.sorted
}

func (s *subtree) appendValueHashes(hashes []uint64, path uint64) []uint64 {
	path = Mix(path, s.local)
	if s.Text != "" || len(s.attributes) == 0 && !s.hasElements() {
		hashes = append(hashes, path+s.own)
	}
	for _, child := range s.children() {
		hashes = child.appendValueHashes(hashes, path)
	}
	return hashes
}

const (
	identical = 1 << 16         // the similarity of equal subtrees, and of no others
	halfAlike = identical/2 - 1 // that of subtrees which share half of their values
)

// similarity is the share of their values that two subtrees have in common, from
// 0 to identical.
func similarity(a, b *subtree) int64 {
	if a.digest == b.digest {
		return identical
	}
	fewer, more := a.valueHashes(), b.valueHashes()
	if len(fewer) > len(more) {
		fewer, more = more, fewer
	}
	total, common := int64(len(fewer)+len(more)), int64(0)
	for _, hash := range fewer { // so that one huge sibling is cheap to compare with many
		i, found := slices.BinarySearch(more, hash)
		if more = more[i:]; found {
			more, common = more[1:], common+2
		}
	}
	return (identical - 1) * common / total
}
