package codec

import (
	"slices"
	"sort"
	"strings"
	"unsafe"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// enclosingFields has the values of a mapping's ../ fields for the documents of one message. They come from
// the envelope alone, so loading, replay and apply agree, and a field may stand before or after the documents.
type enclosingFields struct {
	*envelopeTree
	envelope []byte
	parents  []int32 // of each element
	found    map[fieldAt][]occurrence
}

// fieldAt is a field, and the enclosing element at which its steps start.
type fieldAt struct {
	field *metadata.Element
	start int32
}

// An occurrence is a field's text, and the number of runs that stand before it.
type occurrence struct {
	text       string
	runsBefore int
}

func newEnclosingFields(envelope []byte) *enclosingFields {
	x, _ := parseEnvelope(envelope) // export reports a damaged one
	f := &enclosingFields{x, envelope, slices.Repeat([]int32{-1}, len(x.tree.Elements)), map[fieldAt][]occurrence{}}
	for i := range int32(len(f.parents)) {
		for child := range x.childrenOf(i) {
			f.parents[child] = i
		}
	}
	return f
}

// enclosingValue returns the text of a field for the document at a position.
func (p *plan) enclosingValue(field *metadata.Element, envelope []byte, position int) formatter.Value {
	if f := p.enclosing; f == nil || unsafe.SliceData(f.envelope) != unsafe.SliceData(envelope) || len(f.envelope) != len(envelope) {
		p.enclosing = newEnclosingFields(envelope)
	}
	return p.enclosing.value(field, p.enclosing.runOf(position))
}

// EnclosingText returns the text of one of a mapping's enclosing fields for the document at a position, or "".
func (c *Coder) EnclosingText(m *metadata.Mapping, field *metadata.Element, message *record.Message, position int) string {
	return c.plan(m).enclosingValue(field, message.Envelope, position).Text
}

// value returns that of a field for a run. A field that repeats between runs heads or ends each group of documents.
func (f *enclosingFields) value(field *metadata.Element, run int) formatter.Value {
	if run < 0 {
		return formatter.Value{}
	}
	start := f.marks[run]
	for up := 0; up < field.Up && start >= 0; up++ {
		start = f.parents[start]
	}
	all := f.occurrences(fieldAt{field, start})
	if len(all) == 0 {
		return formatter.Value{}
	}
	first, last := all[0], all[len(all)-1]
	next := sort.Search(len(all), func(i int) bool { return all[i].runsBefore > run })
	switch {
	case first.runsBefore == last.runsBefore:
		return formatter.Of(first.text)
	case first.runsBefore > f.runsBefore(start) && last.runsBefore == f.runsBefore(f.tree.Elements[start].Next):
		return formatter.Of(all[next].text)
	case next > 0:
		return formatter.Of(all[next-1].text)
	}
	return formatter.Value{}
}

func (f *enclosingFields) occurrences(at fieldAt) []occurrence {
	all, isKnown := f.found[at]
	if !isKnown && at.start >= 0 {
		f.scope = f.scope[:0]
		f.declareAround(at.start)
		all = f.follow(nil, at.start, at.field.Steps, f.nameOf(&f.tree.Elements[at.start]).Namespace)
		f.found[at] = all
	}
	return all
}

// declareAround brings the declarations of an element's ancestors into scope.
func (f *enclosingFields) declareAround(i int32) {
	if parent := f.parents[i]; parent >= 0 {
		f.declareAround(parent)
		f.scope.declareAmong(f.tree.AttributesOf(&f.tree.Elements[parent]))
	}
}

// follow appends what the steps lead to from element i. Own is the namespace of the enclosing element.
func (f *enclosingFields) follow(all []occurrence, i int32, steps []*metadata.Element, own string) []occurrence {
	e := &f.tree.Elements[i]
	if len(steps) == 0 {
		if e.Next == i+1 {
			all = append(all, occurrence{strings.Clone(f.textOf(i)), f.runsBefore(i)})
		}
		return all
	}
	step, height := steps[0], len(f.scope)
	f.scope.declareAmong(f.tree.AttributesOf(e))
	defer func() { f.scope = f.scope[:height] }()
	if step.Attribute {
		attributes := slices.DeleteFunc(slices.Clone(f.tree.AttributesOf(e)), func(a xmlscan.Attribute) bool { return isDeclaration(a.Name) })
		for _, a := range matching(attributes, step, own, func(a xmlscan.Attribute) metadata.Name { return f.scope.attributeName(a.Name) }) {
			all = append(all, occurrence{strings.Clone(xmlscan.UnescapeAttribute(a.Value)), f.runsBefore(i)})
		}
		return all
	}
	var children []int32
	for j := range f.childrenOf(i) {
		if localName(f.tree.Name(&f.tree.Elements[j])) == step.Local && !f.isMark(j) {
			children = append(children, j)
		}
	}
	for _, j := range matching(children, step, own, func(j int32) metadata.Name { return f.nameOf(&f.tree.Elements[j]) }) {
		all = f.follow(all, j, steps[1:], own)
	}
	return all
}

// matching returns the siblings that are a step. An envelope need not have the document's namespaces,
// so if none matches, a step without a namespace takes the namesakes that are no other step.
func matching[T any](siblings []T, step *metadata.Element, own string, nameOf func(T) metadata.Name) []T {
	var matches, namesakes []T
	for _, sibling := range siblings {
		name := nameOf(sibling)
		switch found := step.Parent.Match(name, own); {
		case found == step:
			matches = append(matches, sibling)
		case found == nil && name.Local == step.Local && step.Namespace == "":
			namesakes = append(namesakes, sibling)
		}
	}
	if matches == nil {
		return namesakes
	}
	return matches
}
