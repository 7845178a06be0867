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
	envelope []byte
	runs     []int               // as in envelopeTree
	values   [][]formatter.Value // by field and run
}

// An occurrence is a field's text, and the number of runs that stand before it.
type occurrence struct {
	text       string
	runsBefore int
}

// readEnclosingFields keeps only the values, since each worker has its own and the tree may be large.
func readEnclosingFields(envelope []byte, fields []*metadata.Element) enclosingFields {
	x, _ := parseEnvelope(envelope) // export reports a damaged one
	f := enclosingFields{envelope: envelope, runs: x.runs}
	for _, field := range fields {
		f.values = append(f.values, make([]formatter.Value, len(x.runs)))
		if len(x.runs) > 0 {
			x.readField(f.values[field.ID], field, 0)
		}
	}
	return f
}

// enclosingValue returns the text of a field for the document at a position.
func (p *plan) enclosingValue(field *metadata.Element, envelope []byte, position int) formatter.Value {
	f := &p.enclosing
	if unsafe.SliceData(f.envelope) != unsafe.SliceData(envelope) || len(f.envelope) != len(envelope) {
		*f = readEnclosingFields(envelope, p.Enclosing)
	}
	if run := runOf(f.runs, position); run >= 0 {
		return f.values[field.ID][run]
	}
	return formatter.Value{}
}

// EnclosingText returns the text of one of a mapping's enclosing fields for the document at a position, or "".
func (c *Coder) EnclosingText(m *metadata.Mapping, field *metadata.Element, message *record.Message, position int) string {
	return c.plan(m).enclosingValue(field, message.Envelope, position).Text
}

// readField sets the values of the runs for which a field's steps start at element i, or below it.
func (x *envelopeTree) readField(values []formatter.Value, field *metadata.Element, i int32) {
	e := &x.tree.Elements[i]
	from, to := x.runsBefore(e.Start), x.runsBefore(e.End)
	if from == to {
		return
	}
	if runs := x.runsBelow(nil, i, field.Up); runs != nil {
		all := x.follow(nil, i, field.Steps, x.nameOf(e).Namespace)
		for _, run := range runs {
			values[run] = valueAmong(all, run, from, to)
		}
	}
	for j := range x.childrenOf(i) {
		x.readField(values, field, j)
	}
}

// runsBelow appends the runs that stand a number of levels below element i.
func (x *envelopeTree) runsBelow(runs []int, i int32, levels int) []int {
	if levels > 0 {
		for j := range x.childrenOf(i) {
			runs = x.runsBelow(runs, j, levels-1)
		}
	} else if x.isMark(i) {
		runs = append(runs, x.runsBefore(x.tree.Elements[i].Start))
	}
	return runs
}

// valueAmong chooses the occurrence for a run, in an element that has the runs from one up to another.
// A field that repeats between runs heads or ends each group of documents.
func valueAmong(all []occurrence, run, from, to int) formatter.Value {
	if len(all) == 0 {
		return formatter.Value{}
	}
	first, last := all[0], all[len(all)-1]
	next := sort.Search(len(all), func(i int) bool { return all[i].runsBefore > run })
	switch {
	case first.runsBefore == last.runsBefore:
		return formatter.Of(first.text)
	case first.runsBefore > from && last.runsBefore == to:
		return formatter.Of(all[next].text)
	case next > 0:
		return formatter.Of(all[next-1].text)
	}
	return formatter.Value{}
}

// follow appends what the steps lead to from element i. Own is the namespace of the enclosing element.
func (x *envelopeTree) follow(all []occurrence, i int32, steps []*metadata.Element, own string) []occurrence {
	e := &x.tree.Elements[i]
	if len(steps) == 0 {
		if e.Next == i+1 {
			all = append(all, occurrence{strings.Clone(x.textOf(i)), x.runsBefore(e.Start)})
		}
		return all
	}
	step, height := steps[0], len(x.scope)
	x.scope.declareAmong(x.tree.AttributesOf(e))
	defer func() { x.scope = x.scope[:height] }()
	if step.Attribute {
		attributes := slices.DeleteFunc(slices.Clone(x.tree.AttributesOf(e)), func(a xmlscan.Attribute) bool { return isDeclaration(a.Name) })
		for _, a := range matching(attributes, step, own, func(a xmlscan.Attribute) metadata.Name { return x.scope.attributeName(a.Name) }) {
			all = append(all, occurrence{strings.Clone(xmlscan.UnescapeAttribute(a.Value)), x.runsBefore(e.Start)})
		}
		return all
	}
	children := slices.DeleteFunc(slices.Collect(x.childrenOf(i)), x.isMark)
	for _, j := range matching(children, step, own, func(j int32) metadata.Name { return x.nameOf(&x.tree.Elements[j]) }) {
		all = x.follow(all, j, steps[1:], own)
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
