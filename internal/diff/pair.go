package diff

import (
	"cmp"
	"hash/maphash"
	"slices"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
)

// A group is siblings of both sides, each in their order. Only those of the same name are ever paired.
type group struct{ a, b []*subtree }

func join(a, b *subtree) { a.partner, b.partner = b, a }

func isPaired(s *subtree) bool { return s.partner != nil }

// partnerIndex returns -1 if s has no partner.
func partnerIndex(s *subtree) int {
	if s.partner == nil {
		return -1
	}
	return s.partner.index
}

func byName(s *subtree) uint64   { return s.name }
func byDigest(s *subtree) uint64 { return s.digest }

// Align pairs two lists of documents, as Compare pairs siblings. It returns the partner in b of each in a, or -1.
// If the pairs come in different orders, it also describes both.
func Align(a, b []*tree.Node, rulesFor func(root *tree.Node) Rules) (partners []int, orderA, orderB string) {
	r := Comparer{seed: maphash.MakeSeed()}
	add := func(root *tree.Node) *subtree { return r.add(root, root, rulesFor(root)) }
	g := group{slice.Map(a, add), slice.Map(b, add)}
	g.pair()
	orderA, orderB = g.describeOrder()
	return slice.Map(g.a, partnerIndex), orderA, orderB
}

// pair goes from the strongest evidence to the weakest. Each step sees only
// what the earlier ones left unpaired, and the last one reviews the guesses.
func (g group) pair() {
	for _, siblings := range [...][]*subtree{g.a, g.b} {
		for i, s := range siblings {
			s.index = i
		}
	}
	var ambiguous []group
	for _, named := range g.pairEqualEnds().splitBy(byName) {
		switch {
		case len(named.a) == 1 && len(named.b) == 1:
			named.pairByPosition()
		case named.isPermutation():
			named.pairEqual(byDigest)
		default:
			named.pairByUniqueValue()
			ambiguous = append(ambiguous, named)
		}
	}
	if len(ambiguous) == 0 {
		return
	}
	g.alignGaps()
	g.rest().pairEqual(byDigest)
	for _, named := range ambiguous {
		if len(named.a) == len(named.b) && !named.isShifted() {
			named.pairByPosition()
		}
	}
	// A sibling that both moved and changed is left over on each side.
	for _, named := range g.rest().splitBy(byName) {
		if len(named.a) == 1 && len(named.b) == 1 && similarity(named.a[0], named.b[0]) >= halfAlike {
			named.pairByPosition()
		}
	}
}

// pairUnordered pairs equal siblings wherever they are, and then the most alike.
func (g group) pairUnordered() {
	for _, named := range g.splitBy(byName) {
		named.pairEqual(func(s *subtree) uint64 { return s.exact })
		named.rest().pairEqual(byDigest)
		named.rest().pair()
	}
}

// rest returns the unpaired siblings.
func (g group) rest() group {
	return group{slices.DeleteFunc(slices.Clone(g.a), isPaired), slices.DeleteFunc(slices.Clone(g.b), isPaired)}
}

// splitBy returns a part for each key that both sides have. The parts share no
// sibling, so the order in which they are worked on makes no difference.
func (g group) splitBy(key func(*subtree) uint64) map[uint64]group {
	inA, parts := map[uint64][]*subtree{}, map[uint64]group{}
	for _, a := range g.a {
		inA[key(a)] = append(inA[key(a)], a)
	}
	for _, b := range g.b {
		if k := key(b); inA[k] != nil {
			parts[k] = group{inA[k], append(parts[k].b, b)}
		}
	}
	return parts
}

// pairEqualEnds returns the siblings between those that it has paired.
func (g group) pairEqualEnds() group {
	a, b := g.a, g.b
	for ; len(a) > 0 && len(b) > 0 && a[0].digest == b[0].digest; a, b = a[1:], b[1:] {
		join(a[0], b[0])
	}
	for ; len(a) > 0 && len(b) > 0 && a[len(a)-1].digest == b[len(b)-1].digest; a, b = a[:len(a)-1], b[:len(b)-1] {
		join(a[len(a)-1], b[len(b)-1])
	}
	return group{a, b}
}

// pairByPosition pairs the first with the first, and so on.
func (g group) pairByPosition() {
	for k := range min(len(g.a), len(g.b)) {
		join(g.a[k], g.b[k])
	}
}

// pairEqual pairs subtrees with the same hash, wherever they are.
func (g group) pairEqual(hash func(*subtree) uint64) {
	for _, equals := range g.splitBy(hash) {
		equals.pairByPosition()
	}
}

// isPermutation reports whether both sides hold the same subtrees, by a
// sum of digests, to which order does not matter.
func (g group) isPermutation() bool {
	var sum uint64
	for _, a := range g.a {
		sum += a.digest
	}
	for _, b := range g.b {
		sum -= b.digest
	}
	return sum == 0
}

// pairByUniqueValue pairs siblings that are at least half alike and share
// something no other has, such as an item number. The most alike go first.
func (g group) pairByUniqueValue() {
	type candidate struct {
		a, b       *subtree
		similarity int64
	}
	var candidates []candidate
	ownersA, ownersB := uniqueOwners(g.a), uniqueOwners(g.b)
	for _, a := range g.a {
		isTried := map[*subtree]bool{}
		for _, identifier := range identifiers(a) {
			if b := ownersB[identifier]; b != nil && ownersA[identifier] == a && !isTried[b] {
				isTried[b], candidates = true, append(candidates, candidate{a, b, similarity(a, b)})
			}
		}
	}
	distance := func(c candidate) int { return max(c.a.index-c.b.index, c.b.index-c.a.index) }
	slices.SortFunc(candidates, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(y.similarity, x.similarity), distance(x)-distance(y), x.a.index-y.a.index, x.b.index-y.b.index)
	})
	for _, c := range candidates {
		if c.similarity >= halfAlike && !isPaired(c.a) && !isPaired(c.b) {
			join(c.a, c.b)
		}
	}
}

// identifiers returns what s may be recognised by: each of its values, and the whole.
func identifiers(s *subtree) []uint64 { return append(slices.Clip(s.valueHashes()), s.digest) }

// uniqueOwners maps each identifier to the one sibling that has it, or to nil if several do.
func uniqueOwners(siblings []*subtree) map[uint64]*subtree {
	owners := make(map[uint64]*subtree, len(siblings))
	for _, s := range siblings {
		for _, identifier := range identifiers(s) {
			if owner, ok := owners[identifier]; ok && owner != s {
				owners[identifier] = nil
			} else {
				owners[identifier] = s
			}
		}
	}
	return owners
}

// isShifted reports whether the pairs found in g, whose sides are equally long,
// are more alike on average than pairs by position would be.
func (g group) isShifted() bool {
	var found, pairs, byPosition int64
	for k, a := range g.a {
		byPosition += similarity(a, g.b[k])
		if isPaired(a) {
			found += similarity(a, a.partner)
			pairs++
		}
	}
	return pairs > 0 && float64(found)/float64(pairs) > float64(byPosition)/float64(len(g.a))
}

// alignGaps pairs the siblings that lie between the pairs made so far, without
// disturbing their order.
func (g group) alignGaps() {
	i, j := len(g.a), len(g.b) // where the gap ends
	for _, at := range slice.LongestSorted(slice.Map(g.a, partnerIndex)) {
		s := g.a[at]
		group{g.a[s.index+1 : i], g.b[s.partner.index+1 : j]}.rest().align()
		i, j = s.index, s.partner.index
	}
	group{g.a[:i], g.b[:j]}.rest().align()
}

// An alignment may leave the diagonal by the difference in length plus some
// slack, up to a limit that keeps the time linear.
const (
	slack        = 8
	maxBandWidth = 128
)

// A step is how an alignment reached a cell.
type step uint8

const (
	skipA step = iota
	skipB
	takeBoth
)

// align makes the pairs in g that keep its order and have the highest total similarity.
// Among equally good choices, it pairs the earliest.
func (g group) align() {
	n, m := len(g.a), len(g.b)
	width := min(max(n-m, m-n)+slack, maxBandWidth)
	diagonal := func(x int) int { return int(int64(x) * int64(m) / int64(n)) }
	band := func(x int) (from, to int) { return max(diagonal(x)-width, 0), min(diagonal(x+1)+width, m) }

	// After row x, best[y+1] is the score of aligning g.a[:x+1] with g.b[:y+1].
	best := make([]int64, m+1)
	steps := make([][]step, n)
	reached := 0
	for x, a := range g.a {
		from, to := band(x)
		for ; reached < to; reached++ {
			best[reached+1] = best[reached]
		}
		steps[x] = make([]step, to-from)
		corner := best[from]
		for y := from; y < to; y++ {
			score, how := best[y+1], skipA
			if best[y] > score {
				score, how = best[y], skipB
			}
			if b := g.b[y]; a.name == b.name {
				// The 1 makes any pair of one name better than none.
				if paired := corner + 1 + similarity(a, b); paired > score {
					score, how = paired, takeBoth
				}
			}
			corner = best[y+1]
			best[y+1] = score
			steps[x][y-from] = how
		}
	}

	for x, y := n-1, m-1; x >= 0 && y >= 0; {
		switch from, to := band(x); {
		case y >= to || y >= from && steps[x][y-from] == skipB:
			y--
		case y < from || steps[x][y-from] == skipA:
			x--
		default:
			join(g.a[x], g.b[y])
			x, y = x-1, y-1
		}
	}
}
