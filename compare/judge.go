package compare

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/record"
)

// judged is the outcome of some groups.
type judged struct {
	pairs    []*Pair
	findings []finding.Finding // that belong to no pair
}

func (c *comparison) judge(w *worker, g *group, out *judged) {
	if g.isBroken {
		out.pairs = append(out.pairs, brokenPair(g))
		return
	}
	as, bs := g.sides[0], slices.Clone(g.sides[1])
	partners := slices.Repeat([]int{-1}, len(as))
	switch {
	case g.fault != nil || len(as) == 0 || len(bs) == 0:
	case !g.byName, slices.EqualFunc(as, bs, haveEqualDigests), len(as)+len(bs) == 2 && as[0].root == bs[0].root:
		for i := range partners {
			partners[i] = i
		}
	default:
		partners = c.align(w, as, bs, out)
	}
	var couples [][2]*document
	for i, j := range partners {
		if couples = append(couples, [2]*document{as[i]}); j >= 0 {
			couples[i][1], bs[j] = bs[j], nil
		}
	}
	for _, b := range bs {
		if b != nil {
			couples = append(couples, [2]*document{nil, b})
		}
	}
	for i, couple := range couples {
		pair := c.pairOf(w, g, couple[0], couple[1])
		if g.byName && len(couples) > 1 {
			pair.Key += "#" + strconv.Itoa(i+1)
		}
		out.pairs = append(out.pairs, pair)
	}
}

// brokenPair says why a file cannot be compared. Its text stands under its own side.
func brokenPair(g *group) *Pair {
	pair := newPair(g.key, cmp.Or(g.sides[0]...), cmp.Or(g.sides[1]...), Different)
	for _, d := range slices.Concat(g.sides[:]...) {
		if d.problem != nil {
			f := finding.Of(d.problem)
			if f.File, f.Line = d.file, cmp.Or(f.Line, d.line); d.side == 1 {
				f.Inbound, f.Outbound = "", f.Inbound
			}
			pair.Findings = append(pair.Findings, f)
		}
	}
	return pair
}

// newPair returns a pair without findings. It has the given status, unless one of its documents is nil.
func newPair(key string, a, b *document, status Status) *Pair {
	pair := &Pair{Key: key, Status: status, Findings: []finding.Finding{}}
	if a == nil {
		pair.Status = OnlyB
	} else {
		pair.FileA, pair.LineA = a.file, a.line
	}
	if b == nil {
		pair.Status = OnlyA
	} else {
		pair.FileB, pair.LineB = b.file, b.line
	}
	return pair
}

// align pairs the documents of two files by their content.
func (c *comparison) align(w *worker, as, bs []*document, out *judged) []int {
	w.coder.Arena = nil // it would keep the memory of whole files
	trees, _ := w.comparableTrees(slices.Concat(as, bs)...)
	rulesFor := func(root *tree.Node) diff.Rules { return w.placeOf(c, root) }
	partners, orderA, orderB := diff.Align(trees[:len(as)], trees[len(as):], rulesFor)
	if orderA != orderB {
		out.findings = append(out.findings, finding.Finding{
			Path: finding.RootPath, Kind: finding.Order, Count: 1, File: as[0].file, Line: 1, Inbound: orderA, Outbound: orderB,
		})
	}
	return partners
}

// comparableTrees reads documents of A and then of B again. If one side is flat, they keep only what a flat file can show.
func (w *worker) comparableTrees(documents ...*document) (trees []*tree.Node, isMixed bool) {
	isMixed = (documents[0].style.Form == codec.Flat) != (documents[len(documents)-1].style.Form == codec.Flat)
	for _, d := range documents {
		root := w.treeOf(d)
		if trees = append(trees, root); isMixed {
			diff.DropWhatFlatLacks(root)
		}
	}
	return trees, isMixed
}

// pairOf gives the verdict on two documents of a group. One of them may be nil.
func (c *comparison) pairOf(w *worker, g *group, a, b *document) *Pair {
	w.reset()
	pair := newPair(g.key, a, b, Equal)
	if a == nil || b == nil {
		w.noteUnpaired(g, cmp.Or(a, b), pair)
	} else if a.digest != b.digest {
		c.noteDifferences(w, a, b, pair)
	}
	return pair
}

func (w *worker) noteUnpaired(g *group, d *document, pair *Pair) {
	var f finding.Finding
	switch {
	case g.fault != nil:
		f = *g.fault
	case pair.Status == OnlyA:
		f.Kind, f.Inbound = finding.Missing, summaryOf(w.treeOf(d))
	default:
		f.Kind, f.Outbound = finding.Added, summaryOf(w.treeOf(d))
	}
	f.Path, f.Count, f.File, f.Line = finding.RootPath, 1, d.file, d.line
	pair.Findings = append(pair.Findings, f)
}

func summaryOf(root *tree.Node) string {
	return record.Excerpt(strings.TrimSpace("<" + root.Name + "> " + diff.Summary(root)))
}

func (c *comparison) noteDifferences(w *worker, a, b *document, pair *Pair) {
	trees, isMixed := w.comparableTrees(a, b)
	left, right := trees[0], trees[1]
	if packetA, packetB := a.raw.Packet, b.raw.Packet; packetA != nil && packetB != nil && !reflect.DeepEqual(packetA, packetB) {
		addPacket(left, packetA)
		addPacket(right, packetB)
	}
	var tally finding.Tally
	showsNamespaces := false
	inA, inB := w.placeOf(c, left, c.mappingsFor(a, b)...), w.placeOf(c, right, c.mappingsFor(b, a)...)
	inA.hasFlat = isMixed || a.style.Form == codec.Flat
	inB.hasFlat = inA.hasFlat
	w.comparer.IgnoresNamespaces = c.IgnoreNamespaces || isMixed
	for _, d := range w.comparer.Compare(inA, inB, left, right) {
		if d.File = a.file; (d.Kind != finding.Format || !c.Typed) && !isTolerated(d, inA, inB) {
			tally.Add(d.Finding)
			showsNamespaces = showsNamespaces || d.Kind == finding.Namespace || strings.ContainsAny(d.Path, ":{")
		}
	}
	if pair.Findings = formatsLast(tally.Findings()); len(pair.Findings) == 0 {
		return
	}
	if pair.Status = Different; c.Texts {
		pair.TextA, pair.TextB = w.comparer.Texts(c.Typed, showsNamespaces)
	}
}
