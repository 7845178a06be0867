package diff

import (
	"cmp"
	"hash/maphash"
	"math/bits"
	"slices"

	"example.com/idocdb/internal/tree"
)

// A subtree is a node with the hashes by which it is recognised. Their seed is
// random, so no input can be made to collide.
type subtree struct {
	*tree.Node
	attributes []*subtree // sorted, since their order is markup
	elements   []*subtree
	unordered  []*subtree // elements whose order does not count
	value, row string     // see Rules

	name, text uint64   // the second is of the value
	identity   uint64   // of the name and the row
	digest     uint64   // of all values: with equal digests, only formats may differ
	exact      uint64   // of all texts: with these equal too, nothing differs
	sorted     []uint64 // see valueHashes
}

// A forest makes subtrees that can be compared with each other.
type forest struct {
	seed     maphash.Seed
	subtrees tree.Slab[subtree]
	links    tree.Slab[*subtree]
}

// reset makes all its subtrees invalid. Call it before the first add.
func (f *forest) reset() {
	f.seed = maphash.MakeSeed()
	f.subtrees.Reset()
	f.links.Reset()
}

func (f *forest) add(n *tree.Node, rules Rules) *subtree {
	s, seed := &f.subtrees.Take(1)[0], f.seed
	*s = subtree{Node: n, value: rules.Value(n.Text)}
	s.name, s.text = maphash.String(seed, n.Name), maphash.String(seed, s.value)
	s.digest = Mix(s.name, s.text)
	if s.exact = s.digest; s.value != n.Text {
		s.exact = Mix(s.name, maphash.String(seed, n.Text))
	}
	if len(n.Children) == 0 {
		return s
	}
	attributes := 0
	for attributes < len(n.Children) && n.Children[attributes].IsAttribute() {
		attributes++
	}
	s.attributes, s.elements = f.links.Take(attributes)[:0], f.links.Take(len(n.Children) - attributes)[:0]
	for _, node := range n.Children {
		own := rules.Child(node.Name)
		switch child := f.add(node, own); {
		case node.IsAttribute():
			s.attributes = append(s.attributes, child)
		case own.IsUnordered():
			child.row = own.Row(node)
			child.identity = Mix(child.name, maphash.String(seed, child.row))
			s.unordered = append(s.unordered, child)
			// A sum, to which order does not matter. The row counts even if its field is left out.
			s.digest, s.exact = s.digest+Mix(child.identity, child.digest), s.exact+Mix(child.identity, child.exact)
		default:
			s.elements = append(s.elements, child)
		}
	}
	slices.SortFunc(s.attributes, func(a, b *subtree) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Text, b.Text))
	})
	for _, list := range [...][]*subtree{s.attributes, s.elements} {
		for _, child := range list {
			s.digest, s.exact = Mix(s.digest, child.digest), Mix(s.exact, child.exact)
		}
	}
	s.digest, s.exact = Mix(s.digest, 0), Mix(s.exact, 0) // without this, a child could move between two unordered parents and leave the sums equal
	return s
}

// Mix combines two hashes that have a random seed, as wyhash does. Their order counts.
func Mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return high ^ low
}

func (s *subtree) hasElements() bool { return len(s.elements)+len(s.unordered) > 0 }

// label returns its name in a path.
func (s *subtree) label() string {
	if s.row == "" {
		return s.Name
	}
	return s.Name + "[" + s.row + "]"
}

// children yields the attributes and then the elements.
func (s *subtree) children(yield func(*subtree) bool) {
	for _, list := range [...][]*subtree{s.attributes, s.elements, s.unordered} {
		for _, child := range list {
			if !yield(child) {
				return
			}
		}
	}
}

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
	path = (path + s.name) * prime
	if s.Text != "" || len(s.Children) == 0 {
		hashes = append(hashes, path+s.text)
	}
	for child := range s.children {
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
