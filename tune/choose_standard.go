package tune

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/standard"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/metadata"
)

// This file lays a standard over an observation. Samples, a schema and a mapping all outweigh its order.

// findStandard also knows an IDoc of a custom type by its master data, and a mapping without a namespace by its samples.
func (d *drafter) findStandard() {
	if d.standard == nil && d.namespace == "" && d.mapping != nil {
		d.standard = standard.Of(d.idoc, d.rootName(), d.rootNamespace)
	}
	for _, segment := range d.root.children {
		if d.standard == nil && d.sap {
			d.standard = standard.OfMasterData(segment.local)
		}
	}
	if d.sap && d.root.child(idoc.ControlRecord) == nil && slices.ContainsFunc(d.root.children, isControl) {
		d.standard = nil // the control record of an old release has other fields
	}
	if d.standard != nil {
		d.recognize(d.root, d.standard.Mapping.Root)
	}
}

// recognize notes what the standard says of e and all below it. It adds nothing.
func (d *drafter) recognize(e *element, known *metadata.Element) {
	e.known = known
	var children []*element
	for _, k := range known.Children {
		if child := e.byName[d.knownName(e, k)]; child != nil {
			d.recognize(child, k)
			children = append(children, child)
		}
	}
	linkInOrder(children, usually)
}

// knownName is nameIn for a child that the standard has.
func (d *drafter) knownName(parent *element, k *metadata.Element) name {
	return d.matchedName(parent, metadata.Name{Prefix: k.Prefix, Local: k.Local, Namespace: k.Namespace, Attribute: k.Attribute}, d.namespace)
}

// need returns the element for one of the standard, and adds it if no sample had it.
func (d *drafter) need(known *metadata.Element) *element {
	e := d.root
	if known.Parent != nil {
		parent := d.need(known.Parent)
		n := d.knownName(parent, known)
		if e = parent.byName[n]; e == nil {
			e = parent.ensureChild(n)
			e.prefix = known.Prefix
			e.unqualified = n.namespace == "" && !n.isAttribute() && (parent.unqualified || parent == d.root && d.isUnqualified())
			if known.Repeats && cmp.Or(parent.child(idoc.SegmentMarker), parent.child(idoc.BeginMarker)) != nil {
				e.ensureChild(name{local: idoc.SegmentMarker})
			}
		}
	}
	e.known, e.isRead = known, true
	return e
}

// isUnqualified reports whether the children of the root are in no namespace.
func (d *drafter) isUnqualified() bool {
	if d.mapping == nil && d.root.visits == 0 {
		return d.standard.Mapping.Unqualified
	}
	return slices.ContainsFunc(d.root.children, func(e *element) bool { return e.unqualified })
}

// lacking returns the key, the entry current and the views of the standard, as far as the mapping has not chosen its own.
func (d *drafter) lacking() *metadata.Spec {
	s := d.standard.Mapping.Spec()
	if len(d.spec.Key) > 0 || d.sap { // all IDocs have the same key
		s.Key = nil
	}
	if !slices.ContainsFunc(d.root.children, hasIdentity) {
		s.Current = metadata.CurrentSpec{}
	}
	order := strings.ReplaceAll(strings.Join(d.spec.Current.Order, " "), idoc.ControlRecord+"/", "")
	wasInferred := order == "SERIAL DOCNUM" || order == "CREDAT CRETIM DOCNUM" // by a released version
	if order != "" && !wasInferred || slices.Equal(d.spec.Current.Order, s.Current.Order) {
		s.Current.Order = nil
	}
	if d.spec.Current.Function != "" {
		s.Current.Function = ""
	}
	if d.mapping != nil {
		maps.DeleteFunc(s.Views, func(name string, _ metadata.ViewSpec) bool { return slices.Contains(d.mapping.Relations, name) })
	}
	return s
}

// addStandard adds the elements that the standard's identities, key and views read.
func (d *drafter) addStandard() {
	for _, segment := range d.root.children {
		d.identify(segment)
	}
	if slices.ContainsFunc(d.root.children, hasIdentity) {
		d.noteIdentity(d.root)
	}
	lacking := d.translated()
	for _, view := range d.standard.Mapping.Views {
		if _, isAdded := lacking.Views[view.Name]; isAdded {
			d.need(view.Table.Element).needsRows = true
			d.views = append(d.views, view)
		}
	}
}

func hasIdentity(e *element) bool { return e.identity != nil }

// identify notes the identity of a segment, if the standard has one, and then those of the segments below it.
func (d *drafter) identify(segment *element) {
	if known := segment.known; known != nil && known.Repeats && d.noteIdentity(segment) {
		for _, child := range segment.children {
			d.identify(child)
		}
	}
}

// noteIdentity reports whether a row has an identity afterwards. One that the user has chosen stays.
// One with the standard's own fields is taken for an earlier inference.
func (d *drafter) noteIdentity(row *element) bool {
	table := row.known.Table
	if !table.HasIdentity() {
		return false
	}
	identity := d.standard.Mapping.Spec().Find(row.known.Path).Identity
	if row.mapped != nil && row.entry.Identity != nil && bare(row.entry.Identity) != bare(identity) {
		row.identity = row.entry.Identity
		return true
	}
	fields := slices.Concat(table.Current.Identity...)
	if table.Function != nil && len(fields) > 0 {
		fields = append(fields, table.Function)
	}
	if !d.areInRow(row, fields) {
		return false
	}
	row.identity, d.need(row.known).needsRows = identity, true
	return true
}

// areInRow adds some fields of the standard, and reports whether they are columns of a row. A sample or the mapping may say otherwise.
func (d *drafter) areInRow(row *element, fields []*metadata.Column) bool {
	for _, column := range fields {
		for e := d.need(column.Element); e != row; e = e.parent {
			if e.repeats || e.mapped != nil && e.mapped.Repeats {
				return false
			}
		}
	}
	return true
}

// bare returns the fields of an identity without code(…).
func bare(identity []string) string {
	return strings.NewReplacer("code(", "", ")", "").Replace(strings.Join(identity, ","))
}

// viewNeeds returns the column, of the mapping or of the standard, whose type a view needs e to have. It is nil
// if no view reads e, or only in code(…), which takes text and numbers alike.
func (d *drafter) viewNeeds(e *element) (typed *metadata.Column, isCode bool) {
	if e.isInTarget() {
		return e.mapped.Column, false
	} else if d.evolving != nil && e.hasMappedColumn() && e.mapped.Column.IsGuess { // the view's column may change with it
		return nil, false
	}
	for _, view := range d.views {
		i := slices.IndexFunc(view.Fields, func(c *metadata.Column) bool {
			return c.Element != nil && (c.Element == e.mapped || c.Element == e.known)
		})
		inCode := func(c metadata.ViewColumn) bool {
			x := c.Expression
			return x.Function == metadata.Code && x.Arguments[0].Route != nil && x.Arguments[0].Route.Column == view.Fields[i]
		}
		if i >= 0 && !slices.ContainsFunc(view.Columns, inCode) {
			return view.Fields[i], false
		}
		isCode = isCode || i >= 0
	}
	return nil, isCode
}

// applyStandard lets the standard's type take the place of a field's name. A type that a view needs is more than a proposal.
func (d *drafter) applyStandard(e *element, f *field) {
	f.typed, f.isCode = d.viewNeeds(e)
	column := f.typed
	if column == nil && e.known != nil {
		column = e.known.Column
	}
	if column != nil {
		f.meaning, f.holdsAnything = cmp.Or(meaningOfType[column.Type], label), false
	}
	// The XML standards allow each spelling of a timestamp, whichever a sample has.
	if d.standard != nil && !d.sap && f.declared == nil && f.meaning == timestamp && (column != nil || f.any(isoTimestamp.MatchString)) {
		f.declared = &xsd.Value{Type: "dateTime"}
	}
}

// translated returns what the mapping lacks of the standard, with the mapping's names in its paths. It adds the elements that
// these read, and once all have entries, the derived columns. The paths are right only once those have their names.
func (d *drafter) translated() *metadata.Spec {
	s, root := d.lacking(), d.standard.Mapping.Root
	if s.Current.Order != nil && !d.areInRow(d.root, d.standard.Mapping.Order) {
		s.Current.Order = nil
	}
	fromRoot := [][]string{s.Key, s.Current.Order}
	for _, view := range s.Views {
		fromRoot = append(fromRoot, view.Latest, view.Order)
	}
	for _, paths := range fromRoot {
		for i := range paths {
			paths[i], _ = d.translate(root, paths[i])
		}
	}
	for name, view := range s.Views {
		var row *metadata.Element
		view.Rows, row = d.translate(root, view.Rows)
		view.Negative, _ = d.translate(row, view.Negative)
		view.Prefer, _ = d.translate(row, view.Prefer)
		for _, column := range view.Columns {
			column.Parts[0], _ = d.translate(row, column.Parts[0])
		}
		s.Views[name] = view
	}
	return s
}

// translate takes an expression of the standard, which may be empty or end in "| format". It also returns where its path ends.
func (d *drafter) translate(from *metadata.Element, text string) (string, *metadata.Element) {
	paths, _, _ := strings.Cut(text, "|")
	x, _ := fieldpath.ParseExpression(paths) // the standard has been parsed
	if text == "" {
		return "", from
	}
	t := &translation{drafter: d, rest: text}
	end := t.expression(from, x)
	return t.done + t.rest, end
}

// A translation goes through a text and its parsed form together, so that all but the names stays as it is written.
type translation struct {
	*drafter
	done, rest string
}

func (t *translation) replace(old, with string) {
	before, after, _ := strings.Cut(t.rest, old)
	t.done, t.rest = t.done+before+with, after
}

func (t *translation) expression(known *metadata.Element, x fieldpath.Expression) *metadata.Element {
	for _, argument := range x.Arguments {
		t.expression(known, argument)
	}
	if x.Path.FromRoot {
		known = t.standard.Mapping.Root
	}
	for _, step := range x.Path.Steps {
		known = t.step(known, step.Name)
		for _, c := range step.Conditions {
			t.expression(known, c.Subject)
			for _, value := range c.Values {
				t.replace(value, value)
			}
			if c.Other != nil {
				t.expression(known, fieldpath.Expression{Path: *c.Other})
			}
		}
	}
	return known
}

func (t *translation) step(known *metadata.Element, name string) *metadata.Element {
	derived := slices.IndexFunc(known.Table.Columns, func(c *metadata.Column) bool { return c.Element == nil && c.Name == name })
	switch {
	case name == "..":
		known = known.Parent
	case derived >= 0:
		t.replace(name, t.derive(t.need(known), known.Table.Columns[derived]))
	case name != ".":
		known = t.standard.Mapping.Find(pathBelow(known.Path, name))
		t.replace(name, cmp.Or(t.need(known).entry, new(metadata.ElementSpec)).Name)
	}
	return known
}

// derive gives a derived column of the standard to the row that has its source, and returns the path from an element to it.
func (d *drafter) derive(from *element, column *metadata.Column) string {
	sources := slice.Map(column.Parts, func(part metadata.Part) *element { return d.need(part.Source) })
	if !d.hasEntries {
		return ""
	}
	row := sources[len(sources)-1].row()
	var parts []string
	for i, part := range column.Parts {
		// Only a document that breaks the standard puts them in different rows.
		if source := sources[i]; source.row() == row {
			parts = append(parts, cmp.Or(source.pathFrom(row), ".")+" | "+part.Format.String())
			if source.texts.any(func(text string) bool { return !accepts(part.Format, text) }) {
				source.entry.Invalid = metadata.Keep
			}
		}
	}
	i := slices.IndexFunc(row.entry.Derive, func(old metadata.DeriveSpec) bool { return slices.Equal(old.Parts, parts) })
	if i < 0 {
		i, row.entry.Derive = len(row.entry.Derive), append(row.entry.Derive, metadata.DeriveSpec{Name: column.Name, Parts: parts})
		if row.mapped != nil {
			row.because("a view needs the derived column " + column.Name)
		}
	}
	return pathBelow(row.pathFrom(from), row.entry.Derive[i].Name)
}

// pathFrom returns the path of e's entry below that of an ancestor. It is empty for any other element.
func (e *element) pathFrom(ancestor *element) string {
	if below, isBelow := strings.CutPrefix("/"+e.entryPath(), strings.TrimSuffix("/"+ancestor.entryPath(), "/")+"/"); isBelow {
		return below
	}
	return ""
}

// addDerived is called once all elements have entries. It adds the standard's derived columns, and takes the names of its views.
func (d *drafter) addDerived(relations nameSet) {
	d.hasEntries = true
	for view := range d.translated().Views {
		relations[view] = true
	}
}
