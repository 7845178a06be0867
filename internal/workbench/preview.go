package workbench

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/tune"
)

const (
	maxPreviewed  = 100     // rows
	maxProbeBytes = 1 << 20 // which the page sends with each keystroke
	textOverhead  = 50      // bytes around a text in a probe, as it is sent
)

// fieldEditor is the box in which to type a field's format.
type fieldEditor struct {
	fieldName
	Format  string
	Probe   string // a probe, as JSON
	Preview preview
}

// A probe is all that a preview needs. The page sends it back with each format, so that typing does not start a run.
type probe struct {
	Named   map[string]string            `json:"named"`
	Senders map[string]map[string]string `json:"senders"` // the formatters that some have in place of those
	Texts   []tune.TextCount             `json:"texts"`
	Untried int                          `json:"untried"` // how many more texts there is no room for
}

// preview is what a format makes of a field's texts.
type preview struct {
	Mistake string // in the format
	Type    formatter.Type
	Rows    []previewRow // those that do not come back are first
	// These count distinct texts.
	Texts, Unreadable, Differing, Untried int
	Values, Cut                           int // occurrences
}

type previewRow struct {
	tune.TextCount
	Value, Outbound formatter.Value
	Error           string
	Verdict         string // same, cut, differs or unreadable
}

// openField offers a format for an element, if that has text.
func (b *bench) openField(field fieldName) {
	d := b.draftNamed(field.Mapping)
	if d == nil {
		return
	}
	e := d.mapping.Find(field.Path)
	if e == nil || e.Column == nil && !e.Fixed.Valid {
		return
	}
	texts, err := tune.FieldTexts(b.Ctx, d.mapping, field.Path, b.Documents.inputs())
	b.Check(err)
	spec := d.mapping.Spec()
	p := probe{Named: spec.Formatters, Senders: map[string]map[string]string{}}
	if i := slices.IndexFunc(texts, b.Chosen.isAbout); i > 0 {
		texts = slices.Concat(texts[i:i+1], texts[:i], texts[i+1:])
	}
	room := int(min(maxProbeBytes, b.config.MaxBody/8)) // escapes may make a text several times longer
	for _, text := range texts {
		if size := len(text.Text) + textOverhead; size <= room {
			p.Texts, p.Senders[text.Sender], room = append(p.Texts, text), spec.Senders[text.Sender].Formatters, room-size
		}
	}
	p.Untried = len(texts) - len(p.Texts)
	encoded, err := json.Marshal(p)
	b.Check(err)
	format := ""
	if e.Column != nil {
		format = e.Column.FormatText
	}
	b.Field = &fieldEditor{field, format, string(encoded), p.preview(b.options.Registry, format)}
}

// isAbout reports whether a finding, which may be nil, shows a text.
func (f *listedFinding) isAbout(text tune.TextCount) bool {
	return f != nil && !text.Absent && (text.Text == f.Inbound || record.Excerpt(text.Text) == f.Inbound)
}

func (r *request) previewFormat() preview {
	var p probe
	if err := json.Unmarshal([]byte(r.Text("probe")), &p); err != nil {
		r.Check(web.BadRequest("the field's texts did not arrive; run again"))
		return preview{}
	}
	return p.preview(r.config.Registry, r.Text("format"))
}

func (p probe) preview(registry *formatter.Registry, format string) preview {
	chain, err := registry.Compile(format, p.Named)
	if err != nil {
		return preview{Mistake: err.Error()}
	}
	if chain.DeriveOnly() {
		return preview{Mistake: "identifier cannot be written back, so it is allowed only under derive: in the mapping"}
	}
	result := preview{Type: chain.Type(), Texts: len(p.Texts), Untried: p.Untried}
	chains := map[string]*formatter.Chain{"": chain}
	rows := map[string][]previewRow{} // by verdict
	for _, text := range p.Texts {
		result.Values += text.Count
		if chains[text.Sender] == nil {
			named := map[string]string{}
			maps.Copy(named, p.Named)
			maps.Copy(named, p.Senders[text.Sender])
			if chains[text.Sender], err = registry.Compile(format, named); err != nil {
				return preview{Mistake: "for the sender " + text.Sender + ": " + err.Error()}
			}
		}
		row := tryText(chains[text.Sender], text)
		if rows[row.Verdict] = append(rows[row.Verdict], row); row.Verdict == "cut" {
			result.Cut += text.Count
		}
	}
	result.Unreadable, result.Differing = len(rows["unreadable"]), len(rows["differs"])
	result.Rows, _ = firstOf(slices.Concat(rows["unreadable"], rows["differs"], rows["cut"], rows["same"]), maxPreviewed)
	return result
}

func tryText(chain *formatter.Chain, text tune.TextCount) previewRow {
	row := previewRow{TextCount: text}
	var err error
	if !text.Absent {
		row.Value, err = chain.Parse(text.Text)
	}
	if err == nil {
		row.Outbound.Text, row.Outbound.Valid, err = chain.Format(row.Value)
	}
	isLeftOut := !row.Outbound.Valid || text.Flat && strings.TrimSpace(row.Outbound.Text) == ""
	switch {
	case err != nil:
		row.Verdict, row.Error = "unreadable", err.Error()
	case !text.Absent && chain.Cut(text.Text).Text != text.Text:
		row.Verdict = "cut"
	case text.Absent && isLeftOut, !text.Absent && row.Outbound == formatter.Of(text.Text):
		row.Verdict = "same"
	default:
		row.Verdict = "differs"
	}
	return row
}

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
	examples, err := tune.ExampleTexts(b.Ctx, mappings, b.Documents.inputs())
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
