package metadata

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/internal/xmlscan"
)

// addElement completes e, which has its name and table, and adds all that is below it.
func (b *builder) addElement(e *Element, depth int) {
	if depth > maxDepth {
		b.fail(e.Position, "elements nest more than %d deep; leave the deeper ones unmapped", maxDepth)
	}
	if b.err != nil {
		return
	}
	spec := e.spec
	e.ID = len(b.mapping.Elements)
	e.Fixed = spec.Fixed
	e.Default = spec.Default
	e.Mixed = spec.Mixed
	e.KeepInvalid = spec.Invalid == Keep
	e.Extensible = spec.Extensible
	e.Once = spec.Repeats == Never || spec.Repeats == "" && e.Parent != nil && e.Parent.Once
	e.Irregular = spec.Irregular
	e.Required = spec.Required
	e.Volatile = spec.Volatile
	e.Width = spec.Width
	e.Definitions = spec.Definitions
	e.Description = spec.Description
	b.mapping.Elements = append(b.mapping.Elements, e)

	b.addTarget(e)
	b.addField(e)
	b.addChildren(e, depth+1)
	b.addQualifier(e)
	b.addDerived(e)
	b.addView(e)
}

func (b *builder) addChildren(parent *Element, depth int) {
	children, origins := parent.spec.Children, map[string]entry{}
	for _, origin := range b.origins[parent.spec].field(elementsKey).value.entries() {
		origins[origin.key.Value] = origin
	}
	implied := b.origins[parent.spec].key // where a child stands that is not written: a qualifier, or the one field of a text record
	if b.mapping.Records != nil && parent.Parent == nil {
		children, implied = []*ElementSpec{{Name: recordField, Format: defaultFormat}}, b.origins[parent.spec].field("records").key
	}
	for _, spec := range children {
		b.origins[spec] = cmp.Or(origins[spec.Name], entry{implied, implied})
		e := b.newChild(parent, spec)
		b.mapping.adopt(parent, e)
		b.checkKeys(e, b.origins[spec])
		b.addVariant(e)
		b.addTable(e)
		b.addElement(e, depth)
	}
}

// newElement returns an element that has only its parent and the parts of its name. A prefix that is not declared gives no namespace.
func (b *builder) newElement(parent *Element, name string) *Element {
	e := &Element{Name: name, Parent: parent}
	if e.Local, e.Attribute = strings.CutPrefix(name, "@"); !e.Attribute {
		e.Local, _, _ = cutQualifier(name)
	}
	if prefix, local, prefixed := strings.Cut(e.Local, ":"); prefixed {
		e.Prefix, e.Local, e.Namespace = prefix, local, b.spec.Namespaces[prefix]
	}
	if e.Prefix == "xml" {
		e.Namespace = xmlscan.XMLNamespace
	}
	return e
}

// newChild returns an element that has its names, and its parent's table.
func (b *builder) newChild(parent *Element, spec *ElementSpec) *Element {
	at := b.origins[spec].key.position()
	e := b.newElement(parent, spec.Name)
	e.Path = path.Join(parent.Path, e.Name)
	e.Table, e.Position, e.spec = parent.Table, at, spec
	prefixed := e.Prefix != "" || strings.HasPrefix(strings.TrimPrefix(e.Name, "@"), ":")
	switch {
	case strings.Contains(e.Local, "["):
		b.fail(at, "%q is no key with a qualifier; write NAME[FIELD=VALUE], with a child or an attribute of NAME, and one value without quotes, / or |", e.Name)
	case !xmlscan.IsLocalName(e.Local) || prefixed && !xmlscan.IsLocalName(e.Prefix):
		b.fail(at, "%q is not an XML name; write NAME, prefix:NAME or, for an attribute, @NAME", e.Name)
	case e.Prefix == "xmlns" || e.Name == "@xmlns":
		b.fail(at, "namespace declarations are kept without being mapped; remove %s", e.Name)
	case prefixed && e.Namespace == "":
		b.fail(at, "the prefix %s is not declared; add it under namespaces:", e.Prefix)
	}
	return e
}

// checkKeys refuses keys that do not go together, and text that could not be written.
func (b *builder) checkKeys(e *Element, origin entry) {
	for _, field := range origin.value.entries() {
		key := field.key
		switch {
		case e.Attribute && slices.Contains([]string{"table", "elements", "derive", "mixed"}, key.Value):
			b.fail(key, "an attribute has no %s; remove it", key.Value)
		case e.spec.Fixed.Valid && slices.Contains([]string{"format", "column", "table", "default"}, key.Value):
			b.fail(key, "a fixed value has no %s; remove one of them", key.Value)
		case e.Attribute && e.spec.Required && key.Value == "default":
			b.fail(key, "a required attribute is never absent, so it has no default; remove one of them")
		case e.spec.Table == "" && slices.Contains([]string{"derive", "qualifier", "values", "identity", "into"}, key.Value):
			b.fail(key, "%s is allowed only on an element that has table:; move it there", key.Value)
		}
	}
	if !isXMLText(e.spec.Fixed.Text) {
		b.fail(origin.field("fixed").value, "the fixed value has a character that XML does not allow; remove it")
	}
	for i, name := range e.spec.Definitions {
		if !isWord(name) {
			b.fail(origin.field("definition").value.list()[i], "a definition is a name without blanks, such as E2EDK01005")
		}
	}
}

// addTable gives e the table that it asks for, if any.
func (b *builder) addTable(e *Element) {
	name := e.spec.Table
	if name == "" {
		return
	}
	m := b.mapping
	at := b.origins[e.spec].field("table").value
	if len(m.Tables) == MaxTables {
		b.fail(at, "a mapping has at most %d tables; leave some elements unmapped", MaxTables)
	}
	b.reserveRelation(name, at)
	e.Table = &Table{Index: len(m.Tables), Name: name, Parent: e.Parent.Table, Element: e}
	e.Repeats = true
	m.Tables = append(m.Tables, e.Table)
}

// reserveRelation reserves the name of a table or view.
func (b *builder) reserveRelation(name string, at node) {
	if err := sqlname.Check(name); err != nil {
		b.fail(at, "%v; choose another name with table:", err)
	}
	if name == documentTable {
		b.fail(at, "the table %s holds the document's own row; choose another name", name)
	}
	if first, taken := b.relations[name]; taken {
		b.fail(at, "the table or view %s is already defined on line %d; choose another name with table:", name, first.Line)
	}
	b.relations[name] = at.position()
	b.mapping.Relations = append(b.mapping.Relations, name)
}

// addField gives e's text its column, if it has one.
func (b *builder) addField(e *Element) {
	spec, origin := e.spec, b.origins[e.spec]
	if !spec.hasColumn() {
		for _, key := range []struct {
			name  string
			isSet bool
		}{{"volatile", spec.Volatile}, {"invalid", spec.Invalid != ""}, {"default", spec.Default.Valid}, {"mixed", spec.Mixed}} {
			if key.isSet {
				b.fail(origin.field(key.name).key, "%s applies to a field with a column; add format: or remove it", key.name)
			}
		}
		return
	}
	format, in := cmp.Or(spec.Format, defaultFormat), origin.field("format").value
	chain := b.compile(format, in, max(strings.Index(in.Value, format), 0)) // it may stand in guess(…)
	if chain.DeriveOnly() {
		b.fail(in, "identifier cannot be written back, so it is allowed only under derive:; move it there")
	}
	name, at := sqlname.Default(e.Local), e.Position
	if spec.Column != "" {
		name, at = spec.Column, origin.field("column").value.position()
	}
	e.Column = &Column{Name: name, Type: chain.Type(), Element: e, Format: chain, FormatText: format, IsGuess: spec.Guess}
	if spec.Default.Valid {
		var err error
		if e.Column.Default, err = chain.Parse(spec.Default.Text); err != nil || !e.Column.Default.Valid {
			b.fail(origin.field("default").value, "the default %q is no value of the format %s: %v; change one of them",
				spec.Default.Text, format, cmp.Or(err, errors.New("it reads as NULL")))
		}
	}
	b.addColumn(e.Table, e.Column, at)
}

func (b *builder) addColumn(table *Table, column *Column, at Position) {
	advice := "choose another name"
	if column.Element != nil && column.Element.spec.Column == "" {
		advice = "add column: with another name"
	}
	if err := sqlname.Check(column.Name); err != nil {
		b.fail(at, "%v; %s", err, advice)
	}
	name := table.Name + "." + column.Name
	if first, taken := b.columns[name]; taken {
		b.fail(at, "table %s already has a column %s, from line %d; %s", table.Name, column.Name, first.Line, advice)
	}
	if len(table.Columns) == maxColumns {
		b.fail(at, "table %s has more than %d columns; give a group of its fields a table: of their own", table.Name, maxColumns)
	}
	b.columns[name] = at
	column.Index, column.Table = len(table.Columns), table
	table.Columns = append(table.Columns, column)
}

// derived returns the derived column with a name, or nil.
func (t *Table) derived(name string) *Column {
	return slice.Find(t.Columns, func(c *Column) bool { return c.Element == nil && c.Name == name })
}

// addDerived adds e's derived columns. All the fields of its table exist by now, so these come last.
func (b *builder) addDerived(e *Element) {
	for i, spec := range e.spec.Derive {
		origin := b.origins[e.spec].field("derive").value.entries()[i]
		column := &Column{Name: spec.Name, Type: formatter.Text}
		for _, text := range origin.value.list() {
			path, format := b.cutFormat(text)
			if format == nil {
				format = b.compile(defaultFormat, text, 0)
			}
			column.Parts = append(column.Parts, Part{b.findSource(e, path, text, b.findFieldInRow), format})
		}
		switch len(column.Parts) {
		case 0:
			b.fail(origin.value, "%s needs a field to read, as in PATH | format", spec.Name)
		case 1:
			column.Type = column.Parts[0].Format.Type()
		}
		b.addColumn(e.Table, column, origin.key.position())
	}
}
