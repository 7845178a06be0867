package metadata

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xmlscan"
)

// findField returns the element with a column that path leads to.
func (b *builder) findField(from *Element, path string, at node) *Element {
	switch field := from.Find(path); {
	case field == nil:
		b.fail(at, "there is no field %q; %s", path, didYouMean(suggestField(from, path), "give a path of names under elements:, joined by /"))
	case field.Column == nil:
		b.fail(at, "%q has no column; name a field that has a format", path)
	default:
		return field
	}
	standIn := &Element{Table: from.Table}
	standIn.Column = &Column{Element: standIn, Format: b.compile(defaultFormat, at, 0)}
	return standIn
}

// suggestField returns the field below from that path resembles, or that it names without its parents.
func suggestField(from *Element, path string) string {
	var paths []string
	for queue := slices.Clone(from.Children); len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		queue = append(queue, e.Children...)
		if e.Column == nil {
			continue
		}
		if e.Local == path || e.Column.Name == path {
			return relativePath(from, e)
		}
		paths = append(paths, relativePath(from, e))
	}
	return phrase.Nearest(path, paths)
}

// findFieldInRow is findField, for a field of from's own table.
func (b *builder) findFieldInRow(from *Element, path string, at node) *Element {
	field := b.findField(from, path, at)
	if field.Table != from.Table {
		b.fail(at, "%s is in table %s; name a field of table %s", path, field.Table.Name, from.Table.Name)
	}
	return field
}

// upwards starts a path that leaves the document.
const upwards = "../"

// findSource is find, for a path that may also lead to a field of an enclosing element.
func (b *builder) findSource(from *Element, path string, at node, find func(*Element, string, node) *Element) *Element {
	m := b.mapping
	switch path = strings.TrimSpace(path); {
	case !strings.HasPrefix(path, upwards):
		return find(from, path, at)
	case from != m.Root || m.Records != nil:
		b.fail(at, "only the top level of a mapping of XML can read an enclosing element; move %s there", path)
	}
	if known := slice.Find(m.Enclosing, func(e *Element) bool { return e.Path == path }); known != nil {
		return known
	}
	field := &Element{ID: len(m.Enclosing), Path: path, Position: at.position()}
	for rest := path; strings.HasPrefix(rest, upwards); rest = rest[len(upwards):] {
		field.Up++
	}
	parent := cmp.Or(m.around[field.Up], &Element{})
	m.around[field.Up] = parent
	for name := range strings.SplitSeq(path[field.Up*len(upwards):], "/") {
		step := b.newElement(parent, name)
		if !xmlscan.IsLocalName(step.Local) || parent.Attribute {
			b.fail(at, "%q is not a path; write ../ for each level up, and then names, as in ../Acct/Id/IBAN or ../@id", path)
		}
		if parent.sameAs(step) == nil {
			m.adopt(parent, step)
		}
		parent = parent.sameAs(step)
		field.Steps = append(field.Steps, parent)
	}
	field.Local, field.Attribute = parent.Local, parent.Attribute
	m.Enclosing = append(m.Enclosing, field)
	return field
}

func relativePath(from, to *Element) string {
	return cmp.Or(strings.TrimPrefix(to.Path[len(from.Path):], "/"), ownText)
}
