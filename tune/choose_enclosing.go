package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
)

// maxEnclosingFields bounds the columns that each document gets from the elements around it.
const maxEnclosingFields = 50

// An enclosure sums up the elements around the documents of one type, such as the statement around its entries.
type enclosure struct {
	*observation
	chain []string // their names, the outermost first
}

// enclose observes the elements around a document, and all else of the envelope in them.
func (o *observation) enclose(file string, chain []*tree.Node) {
	var names []string
	for _, n := range chain {
		names = append(names, strings.Clone(n.Name))
	}
	if o.enclosure == nil && len(chain) > 0 {
		o.enclosure = &enclosure{newObservation(docType{document: "/" + names[0]}, o.formats), names}
	}
	if o.enclosure != nil && slices.Equal(names, o.enclosure.chain) {
		o.enclosure.add(file, chain[0])
	}
}

// encloseAsDeclared takes the elements around a document from its schema, where there is no sample.
func (o *observation) encloseAsDeclared(document nested) {
	top := declaration{document.around[0], document.schema, document.others}
	o.enclosure = &enclosure{newObservation(docType{document: "/" + top.Name.Local}, o.formats), []string{top.Name.Local}}
	o.enclosure.declared = top
	e := o.enclosure.root
	for _, declared := range document.around[1:] {
		e, o.enclosure.chain = e.ensureChild(top.nameOf(declared)), append(o.enclosure.chain, declared.Name.Local)
	}
}

// deriveEnclosing returns a derived column for each field that the enclosing elements have once, the nearest first.
// nameDerived makes their names unique later.
func (d *drafter) deriveEnclosing(around *enclosure, all bool) (columns []metadata.DeriveSpec) {
	if around.declared.Element != nil {
		_, _ = d.defined.declare(around.observation, all) // what the schema fails to describe follows the samples
	}
	chain := []*element{around.root}
	for _, local := range around.chain[1:] {
		children := chain[len(chain)-1].children
		i := slices.IndexFunc(children, func(e *element) bool { return e.local == local })
		if i < 0 { // it is beyond the limits of an observation
			return nil
		}
		chain = append(chain, children[i])
	}
	var visit func(parent *element, xmlPath string, words path)
	visit = func(parent *element, xmlPath string, words path) {
		for _, e := range parent.children {
			isHint := e.isAttribute() && strings.HasSuffix(e.local, "chemaLocation") // xsi:schemaLocation or xsi:noNamespaceSchemaLocation
			part := d.defined[e]
			repeats := e.repeats || part.repeats || part.content == nil && !e.isAttribute() && mayRepeat(e.local, parent.local)
			if isHint || repeats || slices.Contains(chain, e) {
				continue
			}
			own := append(slices.Clip(words), wordsOf(e.local))
			hasText := !e.texts.blank() || part.content != nil && part.content.Value != nil
			if hasText && !e.hasChildElements() && len(columns) < maxEnclosingFields {
				name := speller{}.name(own)
				if name == "" {
					name = speller{}.lastResort(own, xmlPath+e.local)
				}
				columns = append(columns, metadata.DeriveSpec{Name: name, Parts: []string{xmlPath + e.local + d.enclosingFormat(e, parent)}})
			}
			visit(e, xmlPath+e.local+"/", own)
		}
	}
	for i, e := range slices.Backward(chain) {
		visit(e, strings.Repeat("../", len(chain)-i), path{wordsOf(e.local)})
	}
	return columns
}

// enclosingFormat returns what follows a path under derive. A derived column cannot keep a text that it cannot read,
// so it is text unless a format is sure to read every value.
func (d *drafter) enclosingFormat(e, parent *element) string {
	field := d.field(e, parent, true)
	fit := d.formats.fit(field)
	if fit.format == textFormat || fit.keepInvalid || d.formats.mayReject(fit.format, field) {
		return ""
	}
	d.noteZoneUse(fit.format, field)
	return " | " + fit.format
}

// nameDerived makes the names of a row's derived columns differ from each other, and from those of its fields.
func nameDerived(row *metadata.ElementSpec) {
	taken := nameSet{}
	for _, p := range fieldsOfRow(row) {
		taken[columnName(p.ElementSpec)] = true
	}
	for i := range row.Derive {
		row.Derive[i].Name = taken.take(row.Derive[i].Name)
	}
}
