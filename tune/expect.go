package tune

import (
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
)

// expect prepares an observation for the samples of a mapping. The children of
// each element start with the mapped ones, in the mapping's order.
func (o *observation) expect(e *element, mapped *metadata.Element) {
	e.mapped, e.texts.own = mapped, o.formats.own(mapped.Column)
	latest := map[bool]*element{} // attribute, and element
	for _, m := range mapped.Children {
		child := e.adopt(nameOf(m))
		if previous := latest[m.Attribute]; previous != nil {
			previous.next = append(previous.next, successor{element: child}) // with no weight against a sample
		}
		latest[m.Attribute] = child
		o.expect(child, m)
	}
}

// own returns the formats by which a column's texts must be told apart. The column may be nil.
func (f *formats) own(column *metadata.Column) *ownFormats {
	own := &ownFormats{}
	if column == nil || column.Format.Verbatim() {
		return own
	}
	own.cut, own.probes = column.Format.Cut, append(own.probes, column.Format.Typed())
	for _, s := range f.namedSteps() {
		own.probes = append(own.probes, f.compile(s.name))
	}
	return own
}

// namedSteps returns the mapping's own formatters, less those that cut.
func (f *formats) namedSteps() (steps []step) {
	for _, name := range slices.Sorted(maps.Keys(f.named)) {
		if chain := f.compile(name); chain != nil && !chain.Cuts() {
			steps = append(steps, newStep(name))
		}
	}
	return steps
}

func nameOf(mapped *metadata.Element) name {
	if mapped.Attribute {
		return name{"@" + mapped.Local, mapped.Namespace}
	}
	return name{mapped.Local, mapped.Namespace}
}

// match returns the child of parent that loading takes n for, or nil. The local
// name decides, and the namespace only among namesakes. The parent may be nil.
func match(parent *metadata.Element, n *tree.Node) *metadata.Element {
	if parent == nil {
		return nil
	}
	local, attribute := strings.CutPrefix(n.Name, "@")
	var first, plain *metadata.Element
	namesakes := 0
	for _, child := range parent.Children {
		if child.Local != local || child.Attribute != attribute || attribute && (child.Prefix == "") != (n.Prefix == "") {
			continue
		}
		switch child.Namespace {
		case n.Namespace:
			return child
		case "":
			plain = child
		}
		if namesakes++; namesakes == 1 {
			first = child
		}
	}
	if namesakes == 1 || attribute {
		return first
	}
	return plain
}
