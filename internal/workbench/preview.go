package workbench

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/tune"
)

const (
	maxPreviewed      = 100  // rows
	maxPreviewedBytes = 2000 // of one text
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
	Long    int                          `json:"long"` // how many more texts were too long to send
}

// preview is what a format makes of a field's texts.
type preview struct {
	Mistake      string // in the format
	Type         formatter.Type
	Rows         []previewRow // those that do not come back are first
	Texts, Wrong int          // distinct ones
	Values, Cut  int          // occurrences
	Long         int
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
	texts, err := tune.FieldTexts(b.Ctx, d.mapping, field.Path, b.Documents.inputs)
	b.Check(err)
	spec := d.mapping.Spec()
	p := probe{Named: spec.Formatters, Senders: map[string]map[string]string{}}
	for _, text := range texts {
		p.Senders[text.Sender] = spec.Senders[text.Sender].Formatters
	}
	p.Texts = slices.DeleteFunc(texts, func(t tune.TextCount) bool { return len(t.Text) > maxPreviewedBytes })
	p.Long = len(texts) - len(p.Texts)
	encoded, err := json.Marshal(p)
	b.Check(err)
	format := ""
	if e.Column != nil {
		format = e.Column.FormatText
	}
	if b.Change != nil && b.Change.Path == field.Path {
		format = cmp.Or(b.Change.Format, format)
	}
	if b.action == "format" && b.Refusal != nil {
		format = b.form.Get("format")
	}
	b.Field = &fieldEditor{field, format, string(encoded), p.preview(b.options.Registry, format)}
}

func (r *request) previewFormat() preview {
	var p probe
	if err := json.Unmarshal([]byte(r.Text("probe")), &p); err != nil || len(p.Texts) > tune.MaxTexts {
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
	result := preview{Type: chain.Type(), Texts: len(p.Texts), Long: p.Long}
	chains := map[string]*formatter.Chain{"": chain}
	var wrong, cut, right []previewRow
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
		switch row := tryText(chains[text.Sender], text); row.Verdict {
		case "same":
			right = append(right, row)
		case "cut":
			cut, result.Cut = append(cut, row), result.Cut+text.Count
		default:
			wrong = append(wrong, row)
		}
	}
	result.Rows, result.Wrong = slices.Concat(wrong, cut, right)[:min(len(p.Texts), maxPreviewed)], len(wrong)
	return result
}

func tryText(chain *formatter.Chain, text tune.TextCount) previewRow {
	row := previewRow{TextCount: text}
	var err error
	if row.Value, err = chain.Parse(text.Text); err == nil {
		row.Outbound.Text, row.Outbound.Valid, err = chain.Format(row.Value)
	}
	switch {
	case err != nil:
		row.Verdict, row.Error = "unreadable", err.Error()
	case chain.Cut(text.Text).Text != text.Text:
		row.Verdict = "cut"
	case row.Outbound == formatter.Of(text.Text):
		row.Verdict = "same"
	default:
		row.Verdict = "differs"
	}
	return row
}
