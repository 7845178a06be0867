package tune

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A drafter turns an observation into a mapping.
type drafter struct {
	spec     *metadata.Spec
	formats  *formats
	sap      bool
	prefixes map[string]string // by namespace
	defined  definedParts
	zone     zone
	elements map[*metadata.ElementSpec]*element // what each entry was drafted from
	// identities are those of the segments of master data.
	identities map[*element][]string

	problems []*record.Problem // why the schema cannot be followed
	warnings map[*metadata.ElementSpec][]*record.Problem
	untyped  map[*metadata.ElementSpec][]*record.Problem // why a field that looks typed is text
}

// newDrafter first completes the observation with what its definition or schema says.
func newDrafter(spec *metadata.Spec, o *observation, options Options) *drafter {
	spec.Namespaces = map[string]string{}
	d := &drafter{
		spec: spec, formats: o.formats, sap: spec.IDoc != "", prefixes: map[string]string{xmlscan.XMLNamespace: "xml"},
		defined: definedParts{}, zone: chooseZone(o.root, options.Zone), elements: map[*metadata.ElementSpec]*element{}, identities: map[*element][]string{},
		warnings: map[*metadata.ElementSpec][]*record.Problem{}, untyped: map[*metadata.ElementSpec][]*record.Problem{},
	}
	switch {
	case o.definition != nil:
		d.defined.add(o.root, o.definition.Root, idoc.BeginMarker)
	case o.declared.Element != nil:
		d.problems, d.warnings[&spec.Root] = d.defined.declare(o, options.All)
	}
	return d
}

// draft returns a drafter whose spec is complete, unless it has problems.
func draft(name string, o *observation, options Options) *drafter {
	spec := &metadata.Spec{Name: name, IDoc: o.idoc, Document: o.document, Namespace: o.namespace}
	d := newDrafter(spec, o, options)
	if len(d.problems) > 0 {
		return d
	}
	if d.sap {
		spec.Current = d.chooseCurrent(o.root)
		spec.Key = completeKey(o.root)
	}
	spec.Unqualified = o.namespace != "" && o.root.holdsUnqualified()
	spec.NamespaceAware = !d.sap // middleware gives the segments of an IDoc namespaces of its own
	root, _ := d.element(o.root, nil)
	spec.Root = *root
	d.elements[&spec.Root] = o.root
	d.warnings[&spec.Root] = append(d.warnings[&spec.Root], d.warnings[root]...)
	if o.enclosure != nil {
		spec.Root.Derive = d.deriveEnclosing(o.enclosure, options.All)
	}
	d.splitRows(o, func(e *metadata.ElementSpec) mobility {
		if d.defined[d.elements[e]].content != nil {
			return mustStay // the schema has decided
		}
		return mayDrop
	})
	nameAll(&spec.Root, spec.Namespaces, o, d.elements)
	nameDerived(&spec.Root)
	for _, field := range d.quotedFields(&spec.Root) {
		field.Search = true
	}
	spec.Root.Name, spec.Root.Table = "", ""
	return d
}

// list returns warnings in the mapping's order. Each gets its entry's path, unless it has one.
func (d *drafter) list(byEntry map[*metadata.ElementSpec][]*record.Problem) (warnings []*record.Problem) {
	walk(&d.spec.Root, nil, "", func(e, _ *metadata.ElementSpec, path string) {
		for _, warning := range byEntry[e] {
			warning.Path = cmp.Or(warning.Path, path)
			warnings = append(warnings, warning)
		}
	})
	return warnings
}

// fit chooses the format of a field, and notes in its entry what goes with that choice.
func (d *drafter) fit(spec *metadata.ElementSpec, field field) fit {
	fit := d.formats.fit(field)
	if fit.keepInvalid || d.formats.mayReject(fit.format, field) {
		spec.Invalid = metadata.Keep
	}
	if fit.warning != nil {
		d.warnings[spec] = append(d.warnings[spec], fit.warning)
	} else if reason := whyText(field); fit.format == textFormat && reason != nil {
		d.untyped[spec] = append(d.untyped[spec], reason)
	}
	d.noteZoneUse(fit.format, field)
	return fit
}

// element drafts e and all below it; parent is nil for the root. An element may be
// omitted if some occurrence may leave no row and no value in the tables. It then
// gives export no reason to write its parent.
func (d *drafter) element(e, parent *element) (_ *metadata.ElementSpec, mayBeOmitted bool) {
	spec := d.defined.spec(e, d.key(e))
	d.elements[spec] = e
	if d.sap && idoc.IsMarker(e.local) && isConstant(e, parent) {
		spec.Fixed = formatter.Of(idoc.MarkerText)
		return spec, true
	}
	spec.Volatile = d.sap && parent != nil && idoc.IsVolatile(parent.local, e.local) && d.hasColumn(e, parent)
	isRow := parent == nil || d.isRow(e, parent)
	if isRow {
		spec.Table, spec.Identity = sqlname.Default(e.local), d.identities[e]
	}
	childMayBeOmitted := d.addChildren(spec, e)
	mayBeOmitted = !isRow && e.mayBeAllNull() && (e.bare > 0 || childMayBeOmitted)

	switch {
	case !d.hasColumn(e, parent):
		spaces := e.texts.any(func(text string) bool { return text != "" })
		spec.Irregular = spec.Irregular || mayBeOmitted || spaces
	case e.hasChildElements():
		// A column holds one run of text, and does not say where among the children it stood.
		spec.Format, spec.Irregular = textFormat, true
	case e.seen == 0 && spec.Width > 0 && idoc.IsItemNumber(e.local) && counter.allowsWidth(spec.Width):
		spec.Format = sizedStep("leading_zeros", spec.Width).String()
	default:
		fit := d.fit(spec, d.field(e, parent, isRow))
		spec.Format, spec.Irregular = fit.format, fit.misses > 0
		e.unread = e.unread || fit.keepInvalid
		mayBeOmitted = mayBeOmitted && len(fit.nulls) > 0 || !isRow && fit.keepInvalid
	}
	return spec, mayBeOmitted
}

// addChildren drafts the children of e in outbound order, and reports whether any may be omitted.
func (d *drafter) addChildren(spec *metadata.ElementSpec, e *element) (anyMayBeOmitted bool) {
	var attributes, elements, segments []*element
	for _, child := range e.children {
		switch {
		case child.isAttribute():
			attributes = append(attributes, child)
		case d.sap && d.isSegment(child):
			segments = append(segments, child) // after the fields, unless a sample says otherwise
		default:
			elements = append(elements, child)
		}
	}
	attributes, _ = mergeOrders(attributes) // their order is only markup
	elements, regular := mergeOrders(append(elements, segments...))
	content := d.defined[e].content
	spec.Irregular = !regular || content != nil && content.Unordered && len(elements) > 1
	for _, child := range append(attributes, elements...) {
		childSpec, mayBeOmitted := d.element(child, e)
		if d.sap && d.defined.has(e) && !d.defined.has(child) && childSpec.Format != "" && !child.isAttribute() {
			childSpec.Width = metadata.NotFlat
		}
		spec.Children = append(spec.Children, childSpec)
		anyMayBeOmitted = anyMayBeOmitted || mayBeOmitted
		e.unread = e.unread || mayBeOmitted && child.unread
	}
	return anyMayBeOmitted
}

func (d *drafter) isRow(e, parent *element) bool {
	switch part := d.defined[e]; {
	case e.isAttribute():
		return false
	case e.repeats, part.repeats, part.isLarge:
		return true
	case part.content != nil:
		return false
	case d.sap:
		return d.isSegment(e) && !idoc.IsControl(e.local)
	}
	return mayRepeat(e.local, parent.local)
}

// isSegment follows the definition, unless samples show elements inside its field.
func (d *drafter) isSegment(e *element) bool {
	if part, ok := d.defined[e]; ok {
		return part.isSegment || e.hasChildElements()
	}
	return isSegment(e)
}

// hasColumn reports whether e is a field, and not just a wrapper of elements or attributes.
func (d *drafter) hasColumn(e, parent *element) bool {
	switch part := d.defined[e]; {
	case !e.texts.blank(), part.content != nil && (part.content.Value != nil || part.content.Mixed):
		return true
	case parent == nil:
		return false
	case part.content != nil:
		return part.isMark()
	case d.sap:
		return !d.isSegment(e) || idoc.IsControl(parent.local) && slices.Contains(idoc.KeyFields(), e.local)
	}
	return !e.hasChildElements() && e.cameEmpty()
}

// cameEmpty reports whether e looked like an empty field in some sample. It may be nil.
func (e *element) cameEmpty() bool {
	return e != nil && (e.bare > 0 || slices.ContainsFunc(e.children, func(attribute *element) bool { return attribute.local == "@nil" }))
}

func (d *drafter) field(e, parent *element, isRow bool) field {
	f := field{texts: &e.texts, sap: d.sap, alwaysWritten: isRow || !e.mayBeAllNull(), zone: d.zone, declared: d.defined[e].value()}
	if !isRow {
		f.absent = parent.seen - e.parents
	}
	switch {
	case d.sap:
		f.meaning = sapMeaning(e.local)
		if len(f.filled()) == 0 && !f.meaning.allowsWidth(d.defined[e].width) {
			f.meaning = label
		}
	case parent != nil:
		f.meaning = meaningOf(e.local, parent.local)
		if isDoubtful(e.local) || f.meaning == unknown && isNeutral(e.local) {
			f.meaning, f.holdsAnything = unknown, true
		}
	}
	return f
}

// key returns e's name in the mapping, and declares its prefix.
func (d *drafter) key(e *element) string {
	namespace := e.namespace
	if d.spec.Unqualified && !e.unqualified && !e.isAttribute() {
		namespace = cmp.Or(namespace, d.spec.Namespace)
	}
	if namespace == "" {
		return e.local
	}
	prefix, known := d.prefixes[namespace]
	if !known {
		prefix = numbered(cmp.Or(e.prefix, "ns"), func(p string) bool { return d.spec.Namespaces[p] == "" })
		d.prefixes[namespace] = prefix
		d.spec.Namespaces[prefix] = namespace
	}
	if local, ok := strings.CutPrefix(e.local, "@"); ok {
		return "@" + prefix + ":" + local
	}
	return prefix + ":" + e.local
}
