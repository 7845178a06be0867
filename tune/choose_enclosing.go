package tune

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/metadata"
)

// maxEnclosingFields bounds the columns that each document gets from the elements around it.
const maxEnclosingFields = 50

// enclose observes the elements around a document, and all else of the envelope in them.
// Only the documents that have the path of the first one count.
func (o *observation) enclose(file string, chain []*tree.Node) {
	if len(chain) == 0 {
		return
	}
	top, path := chain[0], ""
	for _, n := range chain[1:] {
		path = pathBelow(path, n.Name)
	}
	switch {
	case o.enclosure == nil:
		o.startEnclosure(top.Name, top.Namespace)
		o.enclosure.add(file, top)
		for _, n := range chain[1:] {
			o.container = o.container.ensureChild(o.enclosure.nameIn(o.container, name{n.Name, n.Namespace}, top.Namespace, nil))
		}
	case top.Name == o.enclosure.root.local && path == o.container.path:
		o.enclosure.add(file, top)
	}
}

func (o *observation) startEnclosure(local, namespace string) {
	o.enclosure = newObservation(docType{document: "/" + local, namespace: strings.Clone(namespace)}, o.formats, o.twins)
	o.container = o.enclosure.root
}

// encloseAsDeclared takes the elements around a document from its schema, where there is no sample.
func (o *observation) encloseAsDeclared(around []*xsd.Element) {
	o.startEnclosure(around[0].Name.Local, around[0].Name.Space)
	o.enclosure.declared = around[0]
	for _, declared := range around[1:] {
		o.container = o.container.ensureChild(o.enclosure.declaredName(o.container, declared))
	}
}

// deriveEnclosing returns a derived column for each field that the enclosing elements have once, the nearest first.
// Their names are made unique later.
func (d *drafter) deriveEnclosing(all bool) (columns []metadata.DeriveSpec) {
	if d.enclosure.declared != nil {
		_, _ = d.enclosure.declare(all) // what the schema fails to describe follows the samples
	}
	var start, inner *element // the enclosing element whose fields are being added, and the one before it
	var visit func(parent *element, xmlPath string, words path)
	visit = func(parent *element, xmlPath string, words path) {
		for _, e := range parent.children {
			isHint := e.isAttribute() && strings.HasSuffix(e.local, "chemaLocation") // xsi:schemaLocation or xsi:noNamespaceSchemaLocation
			repeats := e.repeats || e.defined.repeats || e.defined.content == nil && !e.isAttribute() && mayRepeat(e.local, parent.local)
			if isHint || repeats || e == inner {
				continue
			}
			own, ownPath := append(slices.Clip(words), wordsOf(e.local)), xmlPath+d.enclosingStep(e, start)
			hasText := !e.texts.blank() || e.defined.content != nil && e.defined.content.Value != nil
			if hasText && !e.hasChildElements() && len(columns) < maxEnclosingFields {
				name := cmp.Or(speller{}.name(own), speller{}.lastResort(own, ownPath))
				columns = append(columns, metadata.DeriveSpec{Name: name, Parts: []string{ownPath + d.enclosingFormat(e)}})
			}
			visit(e, ownPath+"/", own)
		}
	}
	up := 0
	for start = d.container; start != nil; start, inner = start.parent, start {
		up++
		visit(start, strings.Repeat("../", up), path{wordsOf(start.local)})
	}
	return columns
}

// enclosingStep returns the name of e in a ../ path. It has a prefix only where that is needed to tell it from a
// namesake, since an envelope need not keep its namespaces. A name without one is in that of the enclosing element, or in none.
func (d *drafter) enclosingStep(e, start *element) string {
	namespace := d.enclosure.namespaceOf(e)
	hasNamesake := slices.ContainsFunc(e.parent.children, func(other *element) bool { return other != e && other.local == e.local })
	if !hasNamesake || e.namespace == "" && namespace == d.enclosure.namespaceOf(start) {
		return e.local
	}
	return d.keyIn(namespace, e)
}

// enclosingFormat returns what follows a path under derive. A derived column cannot keep a text that it cannot read,
// so it is text unless a format is sure to read every value.
func (d *drafter) enclosingFormat(e *element) string {
	field := d.field(e, true)
	field.mayBeCode = true
	fit := d.formats.fit(field)
	if fit.format == textFormat || fit.odd > 0 || d.formats.mayReject(fit.format, field) {
		return ""
	}
	d.noteZoneUse(fit.format, field)
	return " | " + fit.format
}
