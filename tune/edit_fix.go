package tune

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/metadata"
)

// fix changes the entry of a mapped element, and those below it, as far as the
// observation shows a better one. The parent is nil for the root.
func (r *revision) fix(e, parent *element, spec *metadata.ElementSpec) {
	defined, isDefined := r.drafter.defined[e]
	if e.visits == 0 && !isDefined {
		return
	}
	if (e.repeats || defined.repeats) && !r.onlyAdds && !e.mapped.Repeats && !e.isAttribute() && !r.mustStayInRow(e.mapped) {
		spec.Table = sqlname.Default(e.local)
		r.unnamed[spec] = true
		reason := "it repeats, so it needs a table"
		if !e.repeats {
			reason = "the schema lets it repeat, so it needs a table"
		}
		r.change(spec).because(reason)
	}
	if e.mapped.Column != nil {
		r.fixFormat(e, parent, spec)
	} else if reason := r.columnNeeded(e, parent, spec); reason != "" {
		r.addColumn(e, parent, spec, reason)
	}
	if !r.onlyAdds {
		r.follow(defined, spec)
	}
	specs := map[*element]*metadata.ElementSpec{}
	for i, mapped := range e.mapped.Children {
		child := e.byName[nameOf(mapped)]
		specs[child] = spec.Children[i]
		r.fix(child, e, spec.Children[i])
	}
	r.arrange(e, spec, specs)
}

// follow gives an entry what it needs to read every document that its definition or schema allows.
func (r *revision) follow(defined part, spec *metadata.ElementSpec) {
	if defined.width > 0 && spec.Width != defined.width && !spec.Fixed.Valid {
		spec.Width = defined.width
		r.change(spec).because("the definition gives it this width")
	}
	if len(spec.Definitions) == 0 && len(defined.definitions) > 0 {
		spec.Definitions = defined.definitions
		r.change(spec).because("flat files have it under this name")
	}
	if defined.isExtensible() && !spec.Extensible {
		spec.Extensible = true
		r.change(spec).because("the schema allows other elements among its children")
	}
	if spec.Format != "" && spec.Invalid != metadata.Keep && r.formats.mayReject(spec.Format, field{declared: defined.value()}) {
		spec.Invalid = metadata.Keep
		r.change(spec).because("the schema allows values that its format cannot read")
	}
}

// mustStayInRow reports whether a derived column or a view of the enclosing row
// reads a field at or below e, which it could not do if e had its own table.
func (r *revision) mustStayInRow(e *metadata.Element) bool {
	within := func(field *metadata.Element) bool { return strings.HasPrefix(field.Path+"/", e.Path+"/") }
	for _, column := range e.Table.Columns {
		if slices.ContainsFunc(column.Parts, func(p metadata.Part) bool { return within(p.Source) }) {
			return true
		}
	}
	read := append(slices.Clone(r.mapping.Order), e.Table.Function)
	if e.Table.View != nil {
		read = append(read, e.Table.View.Qualifier)
	}
	if e.Table.Current != nil {
		read = append(read, slices.Concat(e.Table.Current.Identity...)...)
	}
	return slices.ContainsFunc(read, func(c *metadata.Column) bool { return c != nil && within(c.Element) })
}

func (r *revision) fixFormat(e, parent *element, spec *metadata.ElementSpec) {
	column := e.mapped.Column
	if column.Format.Verbatim() || e.visits == 0 || r.onlyAdds {
		return
	}
	field := r.drafter.field(e, parent, parent == nil || isTable(spec))
	field.lenient = e.mapped.KeepInvalid
	field.alwaysWritten = field.alwaysWritten || e.bare == 0 // if this is unclear, nothing changes here and the trial decides
	cuts, typed := r.formats.split(column.FormatText)
	_, readsAll := r.formats.measure(typed, field)
	if readsAll && spec.Irregular {
		return
	}
	field.current = typed
	if field.meaning == unknown {
		field.meaning = meaningOfColumn(r.formats.compile(typed), field)
	}
	invalid := spec.Invalid
	field.declared, field.holdsAnything = nil, false // the mapping has chosen its type
	best := r.drafter.fit(spec, field).format
	if best == typed && readsAll {
		spec.Invalid = invalid
		return
	}
	c := r.change(spec)
	if best != typed {
		spec.Format = strings.Join(append(cuts, best), " | ")
		c.Format = spec.Format
	}
	reason := r.formats.describeFailure(typed, field)
	if wider := r.formats.compile(best).Type(); wider != column.Type {
		reason += fmt.Sprintf(", so the column becomes %s (or say `invalid: keep`: it stays %s, and is NULL for such values)", wider, column.Type)
	} else if spec.Invalid != invalid {
		reason += "; few values are like this, so with `invalid: keep` they are NULL, and the column keeps its type"
	}
	c.because(reason)
}

// meaningOfColumn lets a date become a timestamp, and an integer a decimal, where a field's name says nothing.
func meaningOfColumn(current *formatter.Chain, field field) meaning {
	isOdd := func(text string) bool { return isFilled(text) && !reads(current, text) && !fraction.MatchString(text) }
	switch {
	case current.Type() == formatter.Date:
		return date
	case current.Type() == formatter.Bigint && field.any(fraction.MatchString) && !field.any(isOdd) && !field.outline.merges():
		return amount
	}
	return unknown
}

// columnNeeded says why a wrapper or a fixed value needs a column, or returns "".
func (r *revision) columnNeeded(e, parent *element, spec *metadata.ElementSpec) string {
	tolerant := spec.Irregular && !r.mapping.RejectUnmapped
	switch fixed := spec.Fixed; {
	case !fixed.Valid && !e.texts.blank() && (!tolerant || e.bare > 0):
		return "it has text, and no column for it"
	case !fixed.Valid:
		return ""
	case isTable(spec):
		return "an element with a table cannot have a fixed value"
	case !e.texts.only(fixed.Text) && !tolerant:
		return fmt.Sprintf("it is not always %s, so it needs a column", quote(fixed.Text))
	case e.parents < parent.seen && !spec.Irregular:
		return "it is sometimes absent, so it needs a column that shows whether it was there"
	}
	return ""
}

func (r *revision) addColumn(e, parent *element, spec *metadata.ElementSpec, reason string) {
	spec.Fixed, spec.Format = formatter.Value{}, textFormat
	if !e.hasChildElements() {
		spec.Format = r.drafter.fit(spec, r.drafter.field(e, parent, parent == nil || isTable(spec))).format
	}
	c := r.change(spec)
	c.Format = spec.Format
	c.because(reason)
}

// draft returns the entry for an element that the mapping lacks, as inference would write it.
func (r *revision) draft(e, parent *element) *metadata.ElementSpec {
	if r.drafter.sap && parent.mapped.Repeats && parent.mapped.Table.HasIdentity() {
		r.drafter.identify(e)
	}
	spec, _ := r.drafter.element(e, parent)
	c := r.change(spec)
	c.isNew, c.namespaces = true, map[string]string{}
	c.because("the mapping has no place for it")
	hasWidths := r.observation.definition != nil || slices.ContainsFunc(r.mapping.Elements, func(e *metadata.Element) bool { return e.Width > 0 })
	walk(spec, nil, "", func(added, _ *metadata.ElementSpec, _ string) {
		r.unnamed[added] = true
		if prefix := prefixOf(added.Name); prefix != "" && prefix != "xml" {
			c.namespaces[prefix] = r.spec.Namespaces[prefix]
		}
		if hasWidths && added.Width == 0 && added.Format != "" && !isAttribute(added) {
			added.Width = metadata.NotFlat
			c.because("if flat files have a new field too, give it its `width`")
		}
	})
	return spec
}
