package tune

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A drafter gives the elements of an observation their entries in a mapping.
type drafter struct {
	*observation
	spec     *metadata.Spec
	sap      bool
	prefixes map[string]string // by namespace
	zone     zone
	evolving *Evolving         // may be nil
	problems []*record.Problem // why the schema cannot be followed

	views      []*metadata.View // of the mapping, and then those that it gets from the standard
	hasEntries bool             // all elements have theirs
}

func newDrafter(spec *metadata.Spec, o *observation) *drafter {
	d := &drafter{observation: o, spec: spec, sap: o.idoc != "", prefixes: map[string]string{xmlscan.XMLNamespace: "xml"}}
	for prefix, uri := range spec.Namespaces {
		d.prefixes[uri] = max(prefix, d.prefixes[uri])
	}
	spec.Formatters = spec.FormattersOf("") // never nil, so the formats see what is added
	o.formats = newFormats(o.formats.registry, spec.Formatters)
	return d
}

// complete ends the observation. It chooses the zone, and adds what the definition, the standard and the schemas say.
func (d *drafter) complete(options Options) {
	for _, e := range d.root.all() {
		if options.OneDayOrder {
			e.texts.dropRarerOrder()
		}
		d.dropMarkup(e)
	}
	d.zone = chooseZone(d.root, d.mapping, options.Zone)
	if d.definition != nil {
		d.root.define(d.definition.Root, idoc.BeginMarker)
	}
	if d.sap && options.Standard {
		d.completeControl()
	}
	if d.findStandard(); d.standard != nil && options.Standard {
		d.addStandard()
	}
	for _, d.declared = range d.schemas {
		problems, warnings := d.declare(options.All)
		d.problems, d.root.warnings = append(d.problems, problems...), append(d.root.warnings, warnings...)
	}
	d.findStandard() // for what has been added
	d.findHabits()
}

// draft returns a drafter whose spec is complete, unless it has problems.
func draft(name string, o *observation, options Options) *drafter {
	spec := &metadata.Spec{Name: name, IDoc: o.idoc, Document: o.document, Namespace: o.namespace, Evolve: metadata.EvolveAll}
	setVersions(spec, o.versions[1:])
	d := newDrafter(spec, o)
	options.Standard, d.evolving = true, options.Evolving
	if d.complete(options); len(d.problems) > 0 {
		return d
	}
	spec.Unqualified = o.namespace != "" && slices.ContainsFunc(o.root.all(), func(e *element) bool { return e.unqualified })
	spec.NamespaceAware = !d.sap // so that a foreign namesake fills no column; but middleware gives the segments of an IDoc namespaces of its own
	d.addEntry(o.root)
	spec.Root, o.root.entry = *o.root.entry, &spec.Root
	spec.Root.Name = ""
	if o.enclosure != nil {
		spec.Root.Derive = d.deriveEnclosing(options.All)
	}
	relations := nameSet{}
	if d.standard != nil {
		d.addDerived(relations)
	}
	d.splitRows(func(e *element) bool { return e.defined.content == nil }) // a schema has decided for the others
	for _, e := range o.root.all() {
		if e.named != nil {
			e.named.addTo(spec)
		}
	}
	d.name(relations)
	for _, c := range d.standardChanges() {
		c.apply(spec, &spec.Root)
	}
	if d.sap {
		addViews(o.root, relations)
	}
	d.addSearch(false)
	return d
}

// report returns the warnings, and why fields are text, in the mapping's order.
func (d *drafter) report() (warnings, untyped []*record.Problem) {
	for _, e := range d.root.all() {
		for _, warning := range e.warnings {
			warning.Path = cmp.Or(warning.Path, e.entryPath())
			warnings = append(warnings, warning)
		}
		if e.untyped != nil {
			e.untyped.Path = e.entryPath()
			untyped = append(untyped, e.untyped)
		}
	}
	if d.zone.isUsed {
		warnings = append(warnings, &record.Problem{Reason: record.Invalid, File: d.file, Cause: d.zone.String()})
	}
	return warnings, untyped
}

// chooseFormat gives the entry of a field a new format, and what goes with that choice.
func (d *drafter) chooseFormat(e *element) fit {
	field := d.field(e, e.isTable())
	fit := d.formats.fit(field)
	if text := e.defined.byDefault; text != "" && !e.hasMappedColumn() {
		if reads(d.formats.compile(fit.format), text) {
			e.entry.Default = formatter.Of(text)
		} else if e.texts.any(func(text string) bool { return text == "" }) { // the default is a word for NULL
			fit.misses, fit.nulls = fit.misses+1, append(fit.nulls, "")
		}
	}
	if fit.keepInvalid || e.isRead && e.known != nil && e.known.KeepInvalid || d.formats.needsKeep(fit.format, field) {
		e.entry.Invalid = metadata.Keep
	}
	d.explain(e, field, fit)
	e.entry.Format = d.formatFor(e, fit.format, fit.bySender)
	return fit
}

// explain notes what the user should know of a field's format.
func (d *drafter) explain(e *element, field field, fit fit) {
	if fit.warning != nil {
		e.warnings = append(e.warnings, fit.warning)
	} else if d.formats.typeOf(fit.format) == formatter.Text {
		e.untyped = d.formats.whyText(field)
	}
	d.noteZoneUse(fit.format, field)
}

// addEntry drafts e and all below it. An element may be omitted if some occurrence may
// leave no row and no value in the tables. It then gives export no reason to write its parent.
func (d *drafter) addEntry(e *element) (mayBeOmitted bool) {
	p := e.defined
	spec := &metadata.ElementSpec{
		Name: d.key(e), Required: p.isRequired(), Width: p.Width, Description: p.Description, Definitions: p.Definitions, Extensible: p.isExtensible(),
		Mixed: e.mixing.isMixed, Identity: e.identity,
	}
	e.entry, spec.Repeats = spec, repeatsKey(e)
	// A marker that only some senders write gets a column, so that the residue is not needed.
	if d.sap && idoc.IsMarker(e.local) && e.parents == e.parent.seen && e.texts.only(idoc.MarkerText) {
		spec.Fixed = formatter.Of(idoc.MarkerText)
		return true
	}
	spec.Volatile = d.sap && e.parent != nil && idoc.IsVolatile(e.parent.local, e.local) && d.needsColumn(e)
	if e.parent != nil && d.needsTable(e) {
		spec.Table = e.defaultName()
	}
	typed, _ := d.viewNeeds(e)
	childMayBeOmitted := d.addChildren(e)
	mayBeOmitted = !e.isTable() && e.mayBeAllNull() && (e.bare > 0 || childMayBeOmitted)

	switch {
	case !d.needsColumn(e):
		spaces := e.texts.any(func(text string) bool { return text != "" })
		spec.Irregular = spec.Irregular || mayBeOmitted || spaces
	case e.hasChildElements() && (typed == nil || typed.Type == formatter.Text):
		// A column holds one run of text, and does not say where among the children it stood.
		spec.Format, spec.Irregular = textFormat, spec.Irregular || !e.isRead || e.mixing.hasOwnText || mayBeOmitted
	case typed == nil && e.seen == 0 && spec.Width > 0 && idoc.IsItemNumber(e.local) && counter.allowsWidth(spec.Width):
		spec.Format = sizedStep("leading_zeros", spec.Width).String()
	default:
		fit := d.chooseFormat(e)
		spec.Irregular, spec.Guess = fit.misses > 0, d.isGuess(e)
		isUnread := fit.keepInvalid || slices.ContainsFunc(fit.nulls, isWord)
		e.unread = e.unread || isUnread
		mayBeOmitted = mayBeOmitted && len(fit.nulls) > 0 || !e.isTable() && isUnread
	}
	return mayBeOmitted
}

func (e *element) mayBeAllNull() bool { return e.allNull > 0 || e.unread }

// addChildren drafts the children of e in outbound order, and reports whether any may be omitted.
func (d *drafter) addChildren(e *element) (anyMayBeOmitted bool) {
	attributes, elements, regular := d.order(e)
	e.children = slices.Concat(attributes, elements)
	e.entry.Irregular = !regular || e.defined.content != nil && e.defined.content.Unordered && len(elements) > 1
	for _, child := range e.children {
		mayBeOmitted := d.addEntry(child)
		if d.definition != nil && !child.defined.isKnown && child.isField() && !child.isAttribute() {
			child.entry.Width = metadata.NotFlat
		}
		e.entry.Children = append(e.entry.Children, child.entry)
		anyMayBeOmitted = anyMayBeOmitted || mayBeOmitted
		e.unread = e.unread || mayBeOmitted && child.unread
	}
	return anyMayBeOmitted
}

func (d *drafter) needsTable(e *element) bool {
	switch part := e.defined; {
	case e.isAttribute():
		return false
	case e.repeats && (d.evolving == nil || !d.isOnce(e)), part.repeats, part.isLarge, e.needsRows:
		return true
	case part.content != nil:
		return false
	case d.sap:
		return e.isSegment() && !idoc.IsControl(e.local)
	}
	return e.known != nil && e.known.Repeats || mayRepeat(e.local, e.parent.local)
}

// needsColumn reports whether e is a field, and not just a wrapper of elements or attributes.
func (d *drafter) needsColumn(e *element) bool {
	switch part := e.defined; {
	case !e.texts.blank(), e.isReadField(), part.content != nil && (part.content.Value != nil || part.content.Mixed):
		return true
	case e.parent == nil:
		return false
	case part.content != nil:
		return part.isMark()
	case d.sap:
		return !e.isSegment() || idoc.IsControl(e.parent.local) && slices.Contains(idoc.KeyFields(), e.local)
	}
	return !e.hasChildElements() && e.cameEmpty()
}

func (e *element) isReadField() bool { return e.isRead && e.known != nil && e.known.Column != nil }

// cameEmpty reports whether e looked like an empty field in some sample.
func (e *element) cameEmpty() bool {
	return e.bare > 0 || slices.ContainsFunc(e.children, func(attribute *element) bool { return attribute.local == "@nil" })
}

func (d *drafter) field(e *element, isRow bool) field {
	f := namedField(e.local, cmp.Or(e.parent, &element{}).local, d.sap)
	f.texts, f.alwaysWritten, f.zone, f.declared = &e.texts, isRow || !e.mayBeAllNull(), d.zone.forField(e), e.defined.value()
	if f.senders, f.usual = d.senders.withHabits, d.senders.unknown; !d.hasChosenFormat(e) {
		f.senders = slices.Concat(f.senders, d.senders.known)
	}
	if !isRow {
		f.absent = e.parent.seen - e.parents
	}
	if e.defined.byDefault != "" && !e.isAttribute() { // so an empty element needs no format
		f = f.withExamples(slice.Filter(f.examples, func(ex *example) bool { return ex.text != "" }))
	}
	if d.sap {
		if len(f.filled()) == 0 && !f.meaning.allowsWidth(e.defined.Width) {
			f.meaning = label
		}
		if described := describedMeaning(e.defined); described != unknown && (f.meaning == unknown || f.meaning == label) {
			f.meaning, f.holdsAnything, f.namesAmount = described, len(f.filled()) == 0, false // without samples, it may be wrong
		}
	}
	if f.meaning = declaredMeaning(f); e.path == d.senders.path && e.parent != nil {
		f.meaning = label
	}
	d.applyStandard(e, &f)
	return f
}

// key returns e's name in the mapping.
func (d *drafter) key(e *element) string {
	if d.spec.Unqualified {
		return d.keyIn(d.namespaceOf(e), e)
	}
	return d.keyIn(e.namespace, e)
}

// keyIn returns e's name with the prefix of a namespace, and declares that prefix.
func (d *drafter) keyIn(namespace string, e *element) string {
	if namespace == "" {
		return e.local
	}
	prefix, known := d.prefixes[namespace]
	if !known {
		prefix = numbered(cmp.Or(e.prefix, "ns"), func(p string) bool { return d.spec.Namespaces[p] == "" })
		d.prefixes[namespace] = prefix
		d.spec.Namespaces = put(d.spec.Namespaces, prefix, namespace)
	}
	if local, ok := strings.CutPrefix(e.local, "@"); ok {
		return "@" + prefix + ":" + local
	}
	return prefix + ":" + e.local
}
