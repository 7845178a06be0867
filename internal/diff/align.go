package diff

import "example.com/idocdb/internal/slice"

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
