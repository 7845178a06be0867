package metadata

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
)

func (s *Spec) node() node {
	written := *s
	written.Root = s.Root.writeGuess()
	return newMap(block, encodeKeys(topKeys, reflect.ValueOf(written))...)
}

// node returns the element's format if that is all there is to say. Without children or derived columns, it takes one line.
func (e *ElementSpec) node() node {
	if len(e.Children) > 0 && reflect.DeepEqual(e.Children[0], e.impliedQualifier()) { // it goes without saying
		e = new(*e)
		e.Children = e.Children[1:]
	}
	entries := encodeKeys(elementKeys, reflect.ValueOf(e.writeGuess()))
	switch {
	case e.Name == "": // the document element has no short form, and no default format
	case len(entries) == 1 && e.Format != "":
		return entries[0].value
	case len(e.Children) == 0 && !e.hasColumn() && !e.Fixed.Valid: // or it would be read as a text field
		entries = append(entries, entry{newText(elementsKey), newMap(yaml.FlowStyle)})
	}
	if len(e.Children) == 0 && len(e.Derive) == 0 {
		return newMap(yaml.FlowStyle, entries...)
	}
	return newMap(block, entries...)
}

// encodeKeys leaves out the keys that have no value. Those that take one line come first.
func encodeKeys(keys []key, from reflect.Value) []entry {
	var short, long []entry
	for _, k := range keys {
		value := from.FieldByIndex(k.field)
		if value.IsZero() {
			continue
		}
		if k.others != nil {
			value = reflect.ValueOf(listOf(value.String(), from.FieldByIndex(k.others).Interface().([]string)))
		}
		switch n := k.encode(value); {
		case n.isBlockMap():
			long = append(long, entry{newText(k.name), n})
		case n.isText() || len(n.Content) > 0 || k.is("empty"):
			short = append(short, entry{newText(k.name), n})
		}
	}
	return append(short, long...)
}

// encode is the reverse of [decoder.value].
func (k key) encode(from reflect.Value) node {
	var entries []entry
	switch value := from.Interface().(type) {
	case string:
		return newText(value)
	case formatter.Value:
		return newText(value.Text)
	case bool, int:
		if value == NotFlat {
			return newText(notFlat)
		}
		return node{&yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}}
	case []string:
		return newList(yaml.FlowStyle, value, k.is("one"))
	case []*ElementSpec:
		entries = slice.Map(value, func(e *ElementSpec) entry { return entry{newText(e.Name), e.node()} })
	case []DeriveSpec:
		entries = slice.Map(value, func(d DeriveSpec) entry { return entry{newText(d.Name), newList(block, d.Parts, true)} })
	default:
		if from.Kind() == reflect.Struct {
			entries = encodeKeys(keysOf(from.Type()), from)
			break
		}
		for name, inner := range from.Seq2() {
			entries = append(entries, entry{newText(name.String()), k.encode(inner)})
		}
		slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key.Value, b.key.Value) })
	}
	if k.is("lines") {
		return newMap(block, entries...)
	}
	return newMap(yaml.FlowStyle, entries...)
}

// Canonical returns the mapping as YAML without comments, with every default and
// named formatter written out. It parses to an equal mapping, and two mappings
// that differ only in how they are written have the same canonical text.
// Another version of idocdb may write another text, so compare only those of one program.
func (m *Mapping) Canonical() string { return m.canonical() }

func (m *Mapping) writeCanonical() string {
	x := expander{m, m.Spec(), map[string]string{}}
	x.spec.Unmapped = cmp.Or(x.spec.Unmapped, Keep)
	x.spec.Evolve = m.Evolve
	x.spec.Formatters = map[string]string{}
	for name, s := range x.spec.Senders {
		x.spec.Senders[name] = SenderSpec{s.When, map[string]string{}}
	}
	for i, part := range m.KeyParts {
		x.spec.Key[i] = part.String()
	}
	x.expand(&x.spec.Root, m.Root)
	return x.spec.YAML()
}

// An expander writes out the defaults and the formats of a mapping.
type expander struct {
	mapping *Mapping
	spec    *Spec
	names   map[string]string // of the formats that depend on the sender, by their meanings
}

func (x expander) expand(spec *ElementSpec, e *Element) {
	if e.Column != nil {
		spec.Column = e.Column.Name
		spec.Format = x.format(e.Column.Format)
		spec.Invalid = cmp.Or(spec.Invalid, Reject)
	}
	for i, child := range spec.Children {
		x.expand(child, e.Children[i])
	}
	derived := e.Table.Columns[len(e.Table.Columns)-len(spec.Derive):]
	for i, column := range derived {
		for j, part := range column.Parts {
			spec.Derive[i].Parts[j] = relativePath(e, part.Source) + " | " + x.format(part.Format)
		}
	}
}

// format returns a format in full. One that depends on the sender gets a numbered name instead.
func (x expander) format(format *formatter.Chain) string {
	if !x.mapping.Varies(format) {
		return format.String()
	}
	meanings := x.mapping.meanings(format)
	name := cmp.Or(x.names[meanings], fmt.Sprint("F", len(x.names)+1))
	x.names[meanings], x.spec.Formatters[name] = name, format.String()
	for _, s := range x.mapping.Senders {
		if own := s.formats[format]; own != nil {
			x.spec.Senders[s.Name].Formatters[name] = own.String()
		}
	}
	return name
}
