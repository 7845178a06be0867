package metadata

import (
	"strings"
	"unicode/utf8"

	"example.com/idocdb/formatter"
)

// addDerived adds e's derived columns. All the fields of its table exist by now, so these come last.
func (b *builder) addDerived(e *Element) error {
	for i, spec := range e.spec.Derive {
		origin := b.origins[e.spec].field("derive").value.entries()[i]
		column := &Column{Name: spec.Name, Type: formatter.Text}
		for _, text := range origin.value.list() {
			part, err := b.newPart(e, text)
			if err != nil {
				return err
			}
			column.Parts = append(column.Parts, part)
		}
		switch len(column.Parts) {
		case 0:
			return origin.value.errorf("%s needs a field to read, as in PATH | format", spec.Name)
		case 1:
			column.Type = column.Parts[0].Format.Type()
		}
		if err := b.addColumn(e.Table, column, origin.key.position()); err != nil {
			return err
		}
	}
	return nil
}

// newPart reads "PATH" or "PATH | format".
func (b *builder) newPart(e *Element, in node) (Part, error) {
	path, format, piped := strings.Cut(in.Value, "|")
	if !piped {
		format = defaultFormat
	}
	source, err := b.findSource(e, strings.TrimSpace(path), in)
	if err == nil && source.Up == 0 {
		source, err = findFieldInRow(e, strings.TrimSpace(path), in)
	}
	if err != nil {
		return Part{}, err
	}
	chain, err := b.compile(format, in, utf8.RuneCountInString(path+"|"))
	return Part{Source: source, Format: chain}, err
}
