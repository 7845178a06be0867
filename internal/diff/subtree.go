package diff

import (
	"cmp"
	"hash/maphash"
	"math/bits"
	"slices"

	"example.com/idocdb/internal/tree"
)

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
	const prime = 1099511628211
	path = (path + s.local) * prime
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
