package compare

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/record"
	"example.com/idocdb/reselect"
)

// judged is the outcome of some groups.
type judged struct {
	pairs    []*Pair
	findings []reselect.Finding // that belong to no pair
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
			root, err := w.treeOf(d)
			if err != nil {
				return nil, err
			}
			p := w.placeOf(c, d.raw.Mapping, root.Name)
			p.prune(root, onlyInXML(as[0], bs[0]))
			clear(p.rows)
			trees[side] = append(trees[side], root)
		}
	}
	partners, orderA, orderB := diff.Align(trees[0], trees[1])
	if orderA != orderB {
		out.findings = append(out.findings, reselect.Finding{
			Path: reselect.RootPath, Kind: reselect.Order, Count: 1, File: as[0].file, Line: 1, Inbound: orderA, Outbound: orderB,
		})
	}
	return partners, nil
}

// onlyInXML returns what to leave out of two documents: where one is flat, the markers and empty fields that only XML can have.
func onlyInXML(a, b *document) func(*tree.Node, *place) bool {
	isMixed := (a.style.Form == codec.Flat) != (b.style.Form == codec.Flat)
	return func(n *tree.Node, _ *place) bool {
		if isMixed {
			if n.Text = strings.TrimRight(n.Text, " "); strings.TrimSpace(n.Text) == "" && idoc.LooksLikeSegment(n.Name) {
				n.Text = "" // the indentation of an empty segment
			}
		}
		return isMixed && (idoc.IsMarker(n.Name) || n.Text == "" && !idoc.LooksLikeSegment(n.Name))
	}
}

// pairOf compares two documents of a group. One of them may be nil.
func (c *comparison) pairOf(w *worker, g *group, a, b *document) (*Pair, error) {
	w.reset()
	pair := &Pair{Key: g.key, Status: Equal, Findings: []reselect.Finding{}}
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
	var f reselect.Finding
	if g.fault != nil {
		f = *g.fault
	} else if root, err := w.treeOf(d); err != nil {
		return err
	} else if summary := record.Excerpt(strings.TrimSpace("<" + root.Name + "> " + diff.Summary(root))); pair.Status == OnlyA {
		f.Kind, f.Inbound = reselect.Missing, summary
	} else {
		f.Kind, f.Outbound = reselect.Added, summary
	}
	f.Path, f.Count, f.File, f.Line = reselect.RootPath, 1, d.file, d.line
	if d.problem != nil {
		f.Line = d.problem.Line
	}
	pair.Findings = append(pair.Findings, f)
	return nil
}

func (c *comparison) noteDifferences(w *worker, a, b *document, pair *Pair) error {
	left, err := w.treeOf(a)
	if err != nil {
		return err
	}
	right, err := w.treeOf(b)
	if err != nil {
		return err
	}
	p, isMarkup := w.placeOf(c, c.mappingFor(a, b, left.Name), left.Name), onlyInXML(a, b)
	drop := func(n *tree.Node, at *place) bool {
		return isMarkup(n, at) || c.Typed && at.format != nil && at.format.Type() != formatter.Text && at.Value(n.Text) == "" // NULL, as if it were absent
	}
	defer clear(p.rows)
	p.prune(left, drop)
	p.prune(right, drop)
	var tally reselect.Tally
	for _, d := range w.comparer.Compare(p, left, right) {
		if d.Kind != diff.Format || !c.Typed {
			f := reselect.Finding{Path: cmp.Or(d.Path, reselect.RootPath), Kind: reselect.Kind(d.Kind), Count: 1, File: a.file, Line: d.Line}
			f.Inbound, f.Outbound = record.Excerpts(d.A, d.B)
			tally.Add(f)
		}
	}
	if pair.Findings = tally.Findings(); len(pair.Findings) == 0 {
		return nil
	}
	if pair.Status = Different; c.Texts {
		pair.TextA, pair.TextB = plainXML(c.arranged(left, p)), plainXML(c.arranged(right, p))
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
		at := p.child(child.Name)
		row := at.Row(child)
		if c.arranged(child, at); at.isUnordered || child.IsAttribute() {
			slots, sortKeys[child] = append(slots, i), child.Name+"\x00"+row+"\x00"+plainXML(child)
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
