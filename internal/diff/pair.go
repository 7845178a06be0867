package diff

import (
	"cmp"
	"slices"
)

const unpaired = -1

// A pairing says which of two lists of siblings correspond. Only
// siblings of the same name ever do.
type pairing struct {
	a, b     []*subtree
	inB, inA []int // the partner of each a and of each b, or unpaired
}

// A link is a pair, as indexes of a and b.
type link struct{ i, j int }

// A group is some of the siblings, as ascending indexes of a and b.
type group struct{ a, b []int }

// pair goes from the strongest evidence to the weakest. Each step sees only
// what the earlier ones left unpaired, and the last one reviews the guesses.
func pair(a, b []*subtree) pairing {
	p := newPairing(a, b)
	if p.pairEqualEnds(); !slices.Contains(p.inB, unpaired) {
		return p
	}
	var ambiguous []group
	for _, g := range p.groupBy(p.rest(), byName) {
		switch {
		case len(g.a) == 0 || len(g.b) == 0:
		case len(g.a) == 1 && len(g.b) == 1:
			p.pairByPosition(g)
		case p.isPermutation(g):
			p.pairEqual(g)
		default:
			p.pairByUniqueValue(g)
			ambiguous = append(ambiguous, g)
		}
	}
	if len(ambiguous) == 0 {
		return p
	}
	p.alignGaps()
	p.pairEqual(p.rest())
	for _, g := range ambiguous {
		if len(g.a) == len(g.b) && !p.isShifted(g) {
			p.pairByPosition(g)
		}
	}
	// A sibling that both moved and changed is left over on each side.
	for _, g := range p.groupBy(p.rest(), byName) {
		if len(g.a) == 1 && len(g.b) == 1 && similarity(p.a[g.a[0]], p.b[g.b[0]]) >= halfAlike {
			p.pairByPosition(g)
		}
	}
	return p
}

func byName(s *subtree) uint64 { return s.name }

func newPairing(a, b []*subtree) pairing {
	partners := slices.Repeat([]int{unpaired}, len(a)+len(b))
	return pairing{a, b, partners[:len(a):len(a)], partners[len(a):]}
}

func (p pairing) join(i, j int) { p.inB[i], p.inA[j] = j, i }

// rest returns all unpaired siblings.
func (p pairing) rest() group { return p.between(link{-1, -1}, link{len(p.a), len(p.b)}) }

// between returns the unpaired siblings that lie between two links.
func (p pairing) between(from, to link) group {
	var g group
	for i := from.i + 1; i < to.i; i++ {
		if p.inB[i] == unpaired {
			g.a = append(g.a, i)
		}
	}
	for j := from.j + 1; j < to.j; j++ {
		if p.inA[j] == unpaired {
			g.b = append(g.b, j)
		}
	}
	return g
}

// groupBy splits g by key. The parts share no sibling, so the order in which
// they are worked on makes no difference.
func (p pairing) groupBy(g group, key func(*subtree) uint64) map[uint64]group {
	parts := make(map[uint64]group)
	for _, i := range g.a {
		part := parts[key(p.a[i])]
		parts[key(p.a[i])] = group{append(part.a, i), part.b}
	}
	for _, j := range g.b {
		part := parts[key(p.b[j])]
		parts[key(p.b[j])] = group{part.a, append(part.b, j)}
	}
	return parts
}

func (p pairing) pairEqualEnds() {
	first := 0
	for ; first < min(len(p.a), len(p.b)) && p.a[first].digest == p.b[first].digest; first++ {
		p.join(first, first)
	}
	for i, j := len(p.a)-1, len(p.b)-1; min(i, j) >= first && p.a[i].digest == p.b[j].digest; i, j = i-1, j-1 {
		p.join(i, j)
	}
}

// pairByPosition pairs the first with the first, and so on.
func (p pairing) pairByPosition(g group) {
	for k := range min(len(g.a), len(g.b)) {
		p.join(g.a[k], g.b[k])
	}
}

// pairEqual pairs equal subtrees, wherever they are.
func (p pairing) pairEqual(g group) {
	for _, equals := range p.groupBy(g, func(s *subtree) uint64 { return s.digest }) {
		p.pairByPosition(equals)
	}
}

// isPermutation reports whether both sides of g hold the same subtrees, by a
// sum of digests, to which order does not matter.
func (p pairing) isPermutation(g group) bool {
	var sum uint64
	for _, i := range g.a {
		sum += p.a[i].digest
	}
	for _, j := range g.b {
		sum -= p.b[j].digest
	}
	return sum == 0
}

// pairByUniqueValue pairs siblings that are at least half alike and share
// something no other has, such as an item number. The most alike go first.
func (p pairing) pairByUniqueValue(g group) {
	type candidate struct {
		link
		similarity int64
	}
	var candidates []candidate
	ownersA, ownersB := uniqueOwners(p.a, g.a), uniqueOwners(p.b, g.b)
	for _, i := range g.a {
		var partners []int
		for _, identifier := range identifiers(p.a[i]) {
			if j, ok := ownersB[identifier]; ok && j != unpaired && ownersA[identifier] == i {
				partners = append(partners, j)
			}
		}
		slices.Sort(partners)
		for _, j := range slices.Compact(partners) {
			if s := similarity(p.a[i], p.b[j]); s >= halfAlike {
				candidates = append(candidates, candidate{link{i, j}, s})
			}
		}
	}
	distance := func(c candidate) int { return max(c.i-c.j, c.j-c.i) }
	slices.SortFunc(candidates, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(y.similarity, x.similarity), distance(x)-distance(y), x.i-y.i, x.j-y.j)
	})
	for _, c := range candidates {
		if p.inB[c.i] == unpaired && p.inA[c.j] == unpaired {
			p.join(c.i, c.j)
		}
	}
}

// identifiers returns what s may be recognised by: each of its values, and the whole.
func identifiers(s *subtree) []uint64 { return append(slices.Clip(s.valueHashes()), s.digest) }

// uniqueOwners maps each identifier to the one member that has it, or to unpaired if
// several do.
func uniqueOwners(siblings []*subtree, members []int) map[uint64]int {
	owners := make(map[uint64]int, len(members))
	for _, i := range members {
		for _, identifier := range identifiers(siblings[i]) {
			if owner, ok := owners[identifier]; ok && owner != i {
				owners[identifier] = unpaired
			} else {
				owners[identifier] = i
			}
		}
	}
	return owners
}

// isShifted reports whether the pairs found in g, whose sides are equally long,
// are more alike on average than pairs by position would be.
func (p pairing) isShifted(g group) bool {
	var found, pairs, byPosition int64
	for k, i := range g.a {
		byPosition += similarity(p.a[i], p.b[g.b[k]])
		if j := p.inB[i]; j != unpaired {
			found += similarity(p.a[i], p.b[j])
			pairs++
		}
	}
	return pairs > 0 && float64(found)/float64(pairs) > float64(byPosition)/float64(len(g.a))
}

// orders returns the paired siblings as indexes of a: in a's order, and in b's.
func (p pairing) orders() (inA, inB []int) {
	inB = slices.DeleteFunc(slices.Clone(p.inA), func(i int) bool { return i == unpaired })
	inA = slices.Clone(inB)
	slices.Sort(inA)
	return inA, inB
}
