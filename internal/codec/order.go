package codec

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sort"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
)

// An element's children have a default order: that of the mapping, then of _seq.
// Input differs from it by insertions: extras that the mapping has no place
// for, and runs of children that came elsewhere. An insertion is anchored at a
// place in the default order, and stays valid if the child at that place is deleted.

// extraKind says what an insertion holds. The numbers are stored.
type extraKind uint8

const (
	movedRun         extraKind = iota // mapped children
	extraMarkup                       // comments, processing instructions, blank lines
	extraDeclaration                  // a namespace declaration
	extraContent                      // an unknown element, attribute or text
	extraRecord                       // an unknown flat record
)

// child is one thing in an element: a mapped child, or an extra.
type child struct {
	node *node
	seq  int32       // if the node repeats
	row  *record.Row // the same, when writing
	kind extraKind
	raw  string // an extra's text, with the white space before it

	namesake *node // when reading an extra that has the name of keys with a qualifier: one of those
}

type insertion struct {
	anchor    *node // nil for the end
	anchorSeq int32
	child           // an extra, or the node of a run and the seq where it starts
	until     int32 // a run holds the seqs below this; so the last run of a name gets the inserted rows
}

// precedes reports whether the insertion is written before the default place of a child.
func (in *insertion) precedes(c child) bool {
	return in.anchor != nil && (in.anchor.rank < c.node.rank || in.anchor == c.node && in.anchorSeq <= c.seq)
}

// inDefaultOrder reports whether children need no insertions.
func inDefaultOrder(children []child) bool {
	rank := 0
	for i := range children {
		n := children[i].node
		if n == nil || n.rank < rank {
			return false
		}
		rank = n.rank
	}
	return true
}

// insertionsFor returns the fewest insertions that turn the default order into that of children.
// Extras are anchored so that an absent key with a qualifier, once it is filled, stands next to the others of its name.
func insertionsFor(children []child, among *siblings) []insertion {
	var runs, insertions []insertion
	latest := map[*node]int{}
	for i, c := range children {
		if c.node != nil && i > 0 && children[i-1].node == c.node {
			continue
		}
		if previous, ok := latest[c.node]; ok && c.node != nil {
			runs[previous].until = c.seq
		}
		latest[c.node] = len(runs)
		runs = append(runs, insertion{child: c, until: math.MaxInt32})
	}
	inOrder := slice.LongestSorted(slice.Map(runs, func(run insertion) int {
		if run.node == nil {
			return -1
		}
		return run.node.rank
	}))
	var next child
	for i, run := range slices.Backward(runs) {
		if len(inOrder) > 0 && inOrder[0] == i {
			next, inOrder = run.child, inOrder[1:]
			continue
		}
		if namesake := cmp.Or(run.namesake, next.node); namesake != nil && namesake.Variants != nil {
			from, to := 0, len(among.nodes) // the ranks between the run's neighbours, whose nodes are absent
			if len(inOrder) > 0 {
				from = runs[inOrder[0]].node.rank + 1
			}
			if next.node != nil {
				to = next.node.rank
			}
			if absent := slice.Find(among.nodes[from:max(from, to)], func(n *node) bool { return n.isOrIsVariantOf(namesake.Element) }); absent != nil {
				next = child{node: absent}
			}
		}
		run.anchor, run.anchorSeq = next.node, next.seq
		insertions = append(insertions, run)
	}
	slices.Reverse(insertions)
	return insertions
}

// rearrange applies insertions to children that are in the default order.
func rearrange(ordered []child, insertions []insertion) []child {
	runsOf := map[*node][]int{}
	for i := range insertions {
		if n := insertions[i].node; n != nil {
			runsOf[n] = append(runsOf[n], i)
		}
	}
	moved := make([][]child, len(insertions))
	ordered = slices.DeleteFunc(ordered, func(c child) bool {
		runs := runsOf[c.node]
		k := sort.Search(len(runs), func(k int) bool { return insertions[runs[k]].until > c.seq })
		if k == len(runs) || insertions[runs[k]].seq > c.seq {
			return false
		}
		moved[runs[k]] = append(moved[runs[k]], c)
		return true
	})
	arranged := make([]child, 0, len(ordered)+len(insertions))
	for i := range insertions {
		for len(ordered) > 0 && !insertions[i].precedes(ordered[0]) {
			arranged = append(arranged, ordered[0])
			ordered = ordered[1:]
		}
		if insertions[i].node == nil {
			arranged = append(arranged, insertions[i].child)
		}
		arranged = append(arranged, moved[i]...)
	}
	return append(arranged, ordered...)
}

// String returns the stored form: the anchor, the kind, and a text or a run.
func (in *insertion) String() string {
	var anchor string
	if in.anchor != nil {
		anchor = in.anchor.siblingName()
	}
	b := append(binary.AppendUvarint(appendString(nil, anchor), uint64(in.anchorSeq)), byte(in.kind))
	if in.node == nil {
		return string(b) + in.raw
	}
	b = binary.AppendUvarint(b, uint64(in.seq))
	b = binary.AppendUvarint(b, uint64(in.until%math.MaxInt32)) // 0 for no end
	return string(b) + in.node.siblingName()
}

// appendInsertion parses the stored form of an insertion among s.
func appendInsertion(list []insertion, s *siblings, stored string) (_ []insertion, ok bool) {
	r := fieldReader{rest: stored}
	anchor := r.string()
	in := insertion{anchor: s.byName[anchor], anchorSeq: int32(r.number()), child: child{kind: extraKind(r.byte())}}
	if in.kind == movedRun {
		in.seq, in.until = int32(r.number()), cmp.Or(int32(r.number()), math.MaxInt32)
		in.node = s.byName[r.rest]
	} else {
		in.raw = r.rest
	}
	ok = !r.failed && in.kind <= extraRecord && (in.anchor != nil) == (anchor != "") && (in.node != nil || in.raw != "")
	return append(list, in), ok
}
