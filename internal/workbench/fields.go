package workbench

import (
	"cmp"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/metadata"
	"example.com/idocdb/tune"
)

const maxListedFields = 5000

// A fieldName is a field of a draft, as a form names it.
type fieldName struct{ Mapping, Path string }

func (f fieldName) String() string { return f.Mapping + " " + f.Path }

func parseFieldName(text string) (f fieldName) {
	f.Mapping, f.Path, _ = strings.Cut(text, " ")
	return f
}

// A listedField shows what its column makes of a sample's text. A wrong type can be seen there even if every byte comes back.
type listedField struct {
	fieldName
	Column  *metadata.Column
	Example *previewRow // nil if no sample has a text
	IsOpen  bool
}

func (b *bench) listFields(mappings []*metadata.Mapping) {
	examples, err := tune.ExampleTexts(b.Ctx, mappings, b.Documents.inputs)
	b.Check(err)
	var withoutExample []listedField
	for _, m := range mappings {
		for _, e := range m.Elements {
			if e.Column == nil || m.Records != nil {
				continue
			}
			field := listedField{fieldName: fieldName{m.Name, cmp.Or(e.Path, finding.RootPath)}, Column: e.Column}
			field.IsOpen = b.Field != nil && b.Field.fieldName == field.fieldName
			if text, has := examples[e]; has {
				field.Example = new(tryText(m.Sender(text.Sender).Format(e.Column.Format), text))
				b.Fields = append(b.Fields, field)
			} else {
				withoutExample = append(withoutExample, field)
			}
		}
	}
	b.Fields, b.MoreFields = firstOf(append(b.Fields, withoutExample...), maxListedFields)
}

// pickedField returns the field that the user has picked from the list, or has opened the page for.
// It stays until a finding is chosen or fixed.
func (b *bench) pickedField() (picked fieldName) {
	switch {
	case b.action == "pick":
		picked = parseFieldName(b.target)
	case b.action == "show", b.action == "accept", b.action == "accept-all":
	case b.form.Get("picked") != "":
		picked = parseFieldName(b.form.Get("picked"))
	case b.Stored != nil && b.form.Get("field") != "":
		picked = fieldName{b.Stored.Type, b.form.Get("field")}
	}
	if d := b.draftNamed(picked.Mapping); d != nil && d.mapping.Find(picked.Path) != nil {
		return fieldName{d.Name, picked.Path}
	}
	return fieldName{}
}
