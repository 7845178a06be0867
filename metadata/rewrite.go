package metadata

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/idocdb/formatter"
)

const elementsKey = "elements"

var lineEndPattern = regexp.MustCompile(lineEnd)

// A rewriter makes a mapping's text follow a change to its Spec. It descends
// only where the two Specs differ, and copies the rest.
type rewriter struct {
	text    string // with its parameters masked
	spans   map[*node]span
	newline string
	step    string // one level of indentation
}

// rewrite takes the text of the Spec old, and changes it into a text of the Spec wanted.
func rewrite(text string, old, wanted *Spec) (string, error) {
	t := newTemplate(text, nil)
	top, err := readYAML(lineEndPattern.ReplaceAllString(strings.TrimLeft(t.masked, "\uFEFF"), "\n"))
	if err != nil {
		return "", err
	}
	r := &rewriter{text: t.masked, newline: cmp.Or(lineEndPattern.FindString(text), "\n"), step: indentStep}
	if !endsLine(text) {
		r.text += r.newline
	}
	r.spans = findSpans(r.text, top)
	for _, e := range top.entries {
		if inner := e.value.entries; len(inner) > 0 && inner[0].key.layout == inBlock {
			r.step = strings.TrimPrefix(r.indentOf(inner[0].key), r.indentOf(e.key))
		}
	}

	m := r.open(top)
	r.element(m, &old.Root, &wanted.Root)
	r.namespaces(m, old.Namespaces, wanted.Namespaces)
	edited := r.text[:r.spans[top].from] + m.String() + r.text[r.spans[top].to:]
	if !endsLine(text) {
		edited = strings.TrimSuffix(edited, r.newline)
	}
	return maskPattern.ReplaceAllStringFunc(edited, func(mask string) string { return t.references[mask].text }), nil
}

// indentOf returns the blanks that reach as far as n stands in its line.
func (r *rewriter) indentOf(n *node) string {
	before := r.text[:r.spans[n].from]
	line := strings.TrimLeft(before[strings.LastIndexAny(before, "\r\n")+1:], "\uFEFF")
	return strings.Repeat(" ", utf8.RuneCountInString(line))
}

// value returns the new text of an element's value. The short form turns into
// the long one as needed, and back if no comment is in the way.
func (r *rewriter) value(e *member, old, wanted *ElementSpec, where layout) string {
	switch isLong := e.value.kind == mapNode; {
	case reflect.DeepEqual(old, wanted):
		return e.body
	case wanted.isShort() && !isLong:
		return rewriteFormat(e.value, old.Format, wanted.Format, where)
	case wanted.isShort() && old.Format == "" && !lineEndPattern.MatchString(e.body):
		return yamlText(wanted.Format, where)
	}
	m := &mapText{layout: inFlow, opening: "{"}
	if e.value.kind == mapNode {
		m = r.open(e.value)
	} else {
		m.insert(&member{entry: e.entry, name: "format", head: "format: ", body: rewriteFormat(e.value, old.Format, old.Format, inFlow)})
	}
	r.element(m, old, wanted)
	return m.String()
}

// element changes the keys of an element's map.
func (r *rewriter) element(m *mapText, old, wanted *ElementSpec) {
	r.settings(m, old, wanted)
	switch i := m.index(elementsKey); {
	case i >= 0:
		m.members[i].body = r.children(m.members[i].value, old, wanted)
	case len(wanted.Children) > 0:
		var w writer
		w.content("", &ElementSpec{Children: wanted.Children})
		m.insert(r.newMember(m, elementsKey, w.String(), flowChildren(wanted)), "derive")
	}
}

func (r *rewriter) settings(m *mapText, old, wanted *ElementSpec) {
	_, had := splitSettings(old, m.layout)
	keys, values := splitSettings(wanted, m.layout)
	if m.index("format") < 0 && len(old.Children) == 0 && len(wanted.Children) > 0 {
		delete(had, "format") // it is the default only where there are no children
	}
	// The comments of a removed key move to the first key that is added.
	removed := member{}
	m.members = slices.DeleteFunc(m.members, func(e *member) bool {
		isRemoved := had[e.name] != "" && values[e.name] == ""
		if isRemoved {
			removed = *e
		}
		return isRemoved
	})
	for k, key := range keys {
		switch i := m.index(key); {
		case values[key] == had[key]:
		case i >= 0 && key == "format":
			m.members[i].body = rewriteFormat(m.members[i].value, old.Format, wanted.Format, m.layout)
		case i >= 0:
			m.members[i].body = values[key]
		default:
			added := removed
			added.name = key
			added.head = key + ": "
			added.body = values[key]
			removed = member{}
			m.insert(&added, slices.Concat(keys[k+1:], []string{elementsKey, "derive"})...)
		}
	}
}

// splitSettings returns the keys of e's settings in order, and their values as YAML.
func splitSettings(e *ElementSpec, where layout) (keys []string, values map[string]string) {
	values = map[string]string{}
	for _, pair := range e.settings(where) {
		if key, value, _ := strings.Cut(pair, ": "); key != elementsKey {
			keys = append(keys, key)
			values[key] = value
		}
	}
	return keys, values
}

// children returns the new text of the map under elements.
func (r *rewriter) children(n *node, old, wanted *ElementSpec) string {
	m := r.open(n)
	had := m.members
	m.members = nil
	for _, child := range wanted.Children {
		if i := old.Index(child.Name); i >= 0 {
			had[i].body = r.value(had[i], old.Children[i], child, m.layout)
			m.insert(had[i])
		} else {
			m.insert(r.newMember(m, child.Name, blockEntry(child), flowEntry(child)))
		}
	}
	return m.String()
}

// namespaces declares the prefixes that are new.
func (r *rewriter) namespaces(top *mapText, old, wanted map[string]string) {
	const key = "namespaces"
	var names, block, flow []string
	for _, prefix := range slices.Sorted(maps.Keys(wanted)) {
		if _, declared := old[prefix]; !declared {
			names = append(names, prefix)
			block = append(block, yamlText(prefix, inBlock)+": "+yamlText(wanted[prefix], inBlock))
			flow = append(flow, yamlText(prefix, inFlow)+": "+yamlText(wanted[prefix], inFlow))
		}
	}
	switch i := top.index(key); {
	case len(names) == 0:
	case i < 0:
		lines := strings.Join(slices.Insert(block, 0, key+":"), "\n"+indentStep)
		top.insert(r.newMember(top, key, lines, key+": "+braced(flow)), elementsKey)
	default:
		m := r.open(top.members[i].value)
		for k, prefix := range names {
			m.insert(r.newMember(m, prefix, block[k], flow[k]))
		}
		top.members[i].body = m.String()
	}
}

// newMember returns the block or the flow form, whichever m uses, with the text's own indentation and line ends.
func (r *rewriter) newMember(m *mapText, name, block, flow string) *member {
	if m.layout == inFlow {
		return &member{name: name, body: flow}
	}
	lines := strings.Split(strings.TrimSuffix(block, "\n"), "\n")
	for i, line := range lines {
		content := strings.TrimLeft(line, " ")
		lines[i] = strings.Repeat(r.step, (len(line)-len(content))/len(indentStep)) + content
	}
	return &member{name: name, body: strings.Join(lines, r.newline+m.indent)}
}

// rewriteFormat writes a format in place of the scalar n, which says old. The steps
// that stay keep their parameters.
func rewriteFormat(n *node, old, wanted string, where layout) string {
	written, _ := formatter.Split(n.text)
	filled, _ := formatter.Split(old)
	steps, _ := formatter.Split(wanted)
	for i := range min(len(steps), len(filled)) {
		if len(written) == len(filled) && steps[i] == filled[i] {
			steps[i] = written[i]
		}
	}
	masked := strings.Join(steps, " | ")
	if wanted == old {
		masked = n.text
	}
	if maskPattern.MatchString(masked) {
		return singleQuoted(escapeOpenings(masked))
	}
	return yamlText(wanted, where)
}
