package compare

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// judged is the outcome of some groups.
type judged struct {
	pairs    []*Pair
	findings []finding.Finding // that belong to no pair
}

func (c *comparison) judge(w *worker, g *group, out *judged) error {
	as, bs := g.sides[0], g.sides[1]
	partners := slices.Repeat([]int{-1}, len(as))
	switch {
	case g.fault != nil || len(as) == 0 || len(bs) == 0:
	case !g.byName || slices.EqualFunc(as, bs, haveEqualDigests):
		for i := range partners {
			partners[i] = i
		}
	default:
		var err error
		if partners, err = c.align(w, as, bs, out); err != nil {
			return err
		}
	}
	first, isPaired := len(out.pairs), make([]bool, len(bs))
	add := func(a, b *document) error {
		pair, err := c.pairOf(w, g, a, b)
		out.pairs = append(out.pairs, pair)
		return err
	}
	for i, j := range partners {
		var partner *document
		if j >= 0 {
			partner, isPaired[j] = bs[j], true
		}
		if err := add(as[i], partner); err != nil {
			return err
		}
	}
	for j, b := range bs {
		if !isPaired[j] {
			if err := add(nil, b); err != nil {
				return err
			}
		}
	}
	if pairs := out.pairs[first:]; g.byName && len(pairs) > 1 {
		for i, pair := range pairs {
			pair.Key += "#" + strconv.Itoa(i+1)
		}
	}
	return nil
}

// align pairs the documents of two files by their content.
func (c *comparison) align(w *worker, as, bs []*document, out *judged) ([]int, error) {
	w.coder.Arena = nil // it would keep the memory of whole files
	var trees [2][]*tree.Node
	for side, documents := range [][]*document{as, bs} {
		for _, d := range documents {
			root, err := w.prunedTree(c, d, d.raw.Mapping, isMixed(as[0], bs[0]), false)
			if err != nil {
				return nil, err
			}
			trees[side] = append(trees[side], root)
		}
	}
	partners, orderA, orderB := diff.Align(trees[0], trees[1])
	if orderA != orderB {
		out.findings = append(out.findings, finding.Finding{
			Path: finding.RootPath, Kind: finding.Order, Count: 1, File: as[0].file, Line: 1, Inbound: orderA, Outbound: orderB,
		})
	}
	return partners, nil
}

// isMixed reports whether one document is flat, so that only what a flat file can show is compared.
func isMixed(a, b *document) bool {
	return (a.style.Form == codec.Flat) != (b.style.Form == codec.Flat)
}

// prunedTree reads a document again, without what does not count.
func (w *worker) prunedTree(c *comparison, d *document, m *metadata.Mapping, isMixed, isTyped bool) (*tree.Node, error) {
	root, err := w.treeOf(d)
	if err != nil {
		return nil, err
	}
	if isMixed {
		diff.DropWhatFlatLacks(root)
	}
	if isTyped || len(c.rules) > 0 {
		w.placeOf(c, m, root.Name).prune(root, isTyped)
	}
	return root, nil
}

// pairOf compares two documents of a group. One of them may be nil.
func (c *comparison) pairOf(w *worker, g *group, a, b *document) (*Pair, error) {
	w.reset()
	pair := &Pair{Key: g.key, Status: Equal, Findings: []finding.Finding{}}
	if a != nil {
		pair.FileA, pair.LineA = a.file, a.line
	}
	if b != nil {
		pair.FileB, pair.LineB = b.file, b.line
	}
	switch {
	case a == nil:
		pair.Status = OnlyB
		return pair, c.noteUnpaired(w, g, b, pair)
	case b == nil:
		pair.Status = OnlyA
		return pair, c.noteUnpaired(w, g, a, pair)
	case a.digest == b.digest:
		return pair, nil
	}
	return pair, c.noteDifferences(w, a, b, pair)
}

func (c *comparison) noteUnpaired(w *worker, g *group, d *document, pair *Pair) error {
	var f finding.Finding
	if g.fault != nil {
		f = *g.fault
	} else if root, err := w.treeOf(d); err != nil {
		return err
	} else if summary := record.Excerpt(strings.TrimSpace("<" + root.Name + "> " + diff.Summary(root))); pair.Status == OnlyA {
		f.Kind, f.Inbound = finding.Missing, summary
	} else {
		f.Kind, f.Outbound = finding.Added, summary
	}
	f.Path, f.Count, f.File, f.Line = finding.RootPath, 1, d.file, cmp.Or(f.Line, d.line)
	pair.Findings = append(pair.Findings, f)
	return nil
}

func (c *comparison) noteDifferences(w *worker, a, b *document, pair *Pair) error {
	m := c.mappingFor(a, b)
	left, errA := w.prunedTree(c, a, m, isMixed(a, b), c.Typed)
	right, errB := w.prunedTree(c, b, m, isMixed(a, b), c.Typed)
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	if packetA, packetB := a.raw.Packet, b.raw.Packet; packetA != nil && packetB != nil && !reflect.DeepEqual(packetA, packetB) {
		addPacket(left, packetA)
		addPacket(right, packetB)
	}
	var tally finding.Tally
	p, showsNamespaces := w.placeOf(c, m, a.root), false
	w.comparer.IgnoresNamespaces = c.IgnoreNamespaces || isMixed(a, b)
	for _, d := range w.comparer.Compare(p, left, right) {
		if d.File = a.file; d.Kind != finding.Format || !c.Typed {
			tally.Add(d.Finding)
			showsNamespaces = showsNamespaces || d.Kind == finding.Namespace || strings.ContainsAny(d.Path, ":{")
		}
	}
	if pair.Findings = tally.Findings(); len(pair.Findings) == 0 {
		return nil
	}
	if pair.Status = Different; c.Texts {
		pair.TextA, pair.TextB = plainXML(c.arranged(left, p), showsNamespaces), plainXML(c.arranged(right, p), showsNamespaces)
	}
	return nil
}

// arranged changes a tree so that, side by side with another, what does not count as a difference does not look like one.
func (c *comparison) arranged(n *tree.Node, p *place) *tree.Node {
	if c.Typed {
		n.Text = strings.TrimPrefix(p.Value(n.Text), unreadable)
	}
	sortKeys := map[*tree.Node]string{}
	var slots []int
	for i, child := range n.Children {
		at := p.child(n, child)
		if c.arranged(child, at); at.isUnordered || child.IsAttribute() {
			slots, sortKeys[child] = append(slots, i), child.Name+"\x00"+at.Row(child)+"\x00"+plainXML(child, false)
		}
	}
	sorted := slices.SortedFunc(maps.Keys(sortKeys), func(a, b *tree.Node) int {
		return cmp.Compare(sortKeys[a], sortKeys[b]) // an @ comes before any name
	})
	for k, i := range slots {
		n.Children[i] = sorted[k]
	}
	return n
}
