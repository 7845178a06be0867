package codec

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"example.com/idocdb/internal/tree"
)

// envelopeTree is the envelope of an XML message, read like a document. An empty element marks each run of documents.
// It has no elements if it is not XML, or if its one document is the root.
type envelopeTree struct {
	xmlReader
	runs      []int   // the position of each run's first document
	marks     []int32 // the offset of the element of each run
	documents int     // how many there are at least
}

// mark is short, so that the text of the largest envelope can still be parsed. It is known by its offset, so a sender may use its name too.
const mark = "<d/>"

func parseEnvelope(envelope []byte) (*envelopeTree, error) {
	x := &envelopeTree{}
	var text strings.Builder
	for r := (fieldReader{rest: asString(envelope)}); r.rest != "" && !r.failed; {
		if text.Len() > 0 {
			x.runs, x.marks = append(x.runs, x.documents), append(x.marks, int32(text.Len()))
			text.WriteString(mark)
		}
		x.documents = int(r.number())
		text.WriteString(r.string())
	}
	if len(x.marks) == 0 {
		return x, nil
	}
	if err := x.tree.Parse(text.String()); err != nil {
		return &envelopeTree{}, err
	}
	return x, nil
}

func (x *envelopeTree) isMark(i int32) bool {
	_, found := slices.BinarySearch(x.marks, x.tree.Elements[i].Start)
	return found
}

// runsBefore counts the runs that start before an offset.
func (x *envelopeTree) runsBefore(offset int32) int {
	n, _ := slices.BinarySearch(x.marks, offset)
	return n
}

// runOf returns the run of the document at a position, or -1.
func runOf(runs []int, position int) int { return sort.SearchInts(runs, position+1) - 1 }

// childrenOf yields the children of element i, with its declarations in scope.
func (x *envelopeTree) childrenOf(i int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		height := len(x.scope)
		x.scope.declareAmong(x.tree.AttributesOf(&x.tree.Elements[i]))
		for j := i + 1; j < x.tree.Elements[i].Next && yield(j); j = x.tree.Elements[j].Next {
		}
		x.scope = x.scope[:height]
	}
}

// EnclosingTree returns the elements around the document at a position, the outermost first, with all of the
// envelope that is in them. Transport wrappers are left out. It is empty unless the message is XML.
func EnclosingTree(m *Message, position int) (chain []*tree.Node, _ error) {
	x, err := parseEnvelope(m.Envelope)
	run := runOf(x.runs, position)
	if m.Style.Form != XML || run < 0 {
		return nil, err
	}
	var dropMarks func(n *tree.Node, i int32)
	dropMarks = func(n *tree.Node, i int32) {
		if e, own := &x.tree.Elements[i], x.marks[run]; e.Start < own && own < e.End {
			chain = append(chain, n)
		}
		elements := slices.DeleteFunc(slices.Clone(n.Children), (*tree.Node).IsAttribute)
		n.Children = n.Children[:len(n.Children)-len(elements)]
		for k, j := range slices.Collect(x.childrenOf(i)) {
			if !x.isMark(j) {
				dropMarks(elements[k], j)
				n.Children = append(n.Children, elements[k])
			}
		}
	}
	dropMarks(x.nodes(nil, 1), 0)
	for len(chain) > 0 && roleOf(chain[0].Name, chain[0].Namespace, wrapper, header) == wrapper {
		chain = chain[1:]
	}
	return chain, nil
}
