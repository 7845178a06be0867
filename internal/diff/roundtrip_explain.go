package diff

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Rejection returns the finding for a document that comes with a problem.
func Rejection(a *record.Arrival) finding.Finding {
	f := finding.Of(a.Problem)
	if f.Rejects = true; a.Mapping != nil {
		f.Mapping, f.Format = a.Mapping.Name, formatOf(a.Mapping.Find(f.Path))
	}
	return f
}

// formatOf returns the format of an element, which may be nil or have none.
func formatOf(e *metadata.Element) string {
	if e == nil || e.Column == nil {
		return ""
	}
	return e.Column.FormatText
}

// locate returns the finding for a difference, and the element there if it is mapped.
func (r *RoundTrip) locate(d Located) (finding.Finding, *metadata.Element) {
	e := d.Resolve(r.Mapping)[len(d.Trail)-1]
	d.Mapping, d.File, d.Format = r.Mapping.Name, r.Message.Name, formatOf(e)
	return d.Finding, e
}

// innermost returns the last mapped element of a trail. The root always is one.
func innermost(trail []*metadata.Element) *metadata.Element {
	if i := slices.Index(trail, nil); i >= 0 {
		return trail[i-1]
	}
	return trail[len(trail)-1]
}

// explainLoss is for a difference between the input and its export.
func (r *RoundTrip) explainLoss(d Located) {
	f, e := r.locate(d)
	f.Kind = finding.Lost
	if !d.Node().IsAttribute() { // the markup of mixed content goes with a cut of its text
		e = innermost(d.Resolve(r.Mapping))
	}
	if formatOf(e) != "" && r.sender.Format(e.Column.Format).Cuts() {
		f.Kind, f.Accepted = finding.Cut, true
	}
	r.Findings = append(r.Findings, f)
}

// explainFormat is for a difference between the export and what the formatters write alone.
func (r *RoundTrip) explainFormat(d Located) {
	f, e := r.locate(d)
	if f.Kind == finding.Namespace && d.Node().TextNamespace != "" {
		return // the prefix in an xsi:type has lost its declaration, which is markup that no mapping can give
	}
	text := d.Node().Text
	if e != nil && f.Kind == finding.Missing && !e.Irregular && r.explainOmitted(d) {
		if text == "" {
			return
		}
		f.Inbound = record.Excerpt(text)
	}
	switch {
	case f.Kind != finding.Changed && f.Kind != finding.Missing:
	case e == nil, e.Column == nil && !e.Fixed.Valid && f.Kind == finding.Changed:
		f.Kind = finding.Unmapped
	case r.isUnreadable(e, text):
		f.Kind = finding.Invalid
	}
	if e != nil && f.Outbound != "" && strings.Trim(f.Outbound, codec.Overflow+"…") == "" {
		f.Outbound = record.Excerpt(cmp.Or(r.formatted(e, text), f.Outbound))
	}
	f.Accepted = e != nil && e.Irregular || e == nil && innermost(d.Resolve(r.Mapping)).Table.Into.IsSet() // it can get no column there
	r.Findings = append(r.Findings, f)
}

// explainOmitted reports the children of an element that is not written, since they
// gave export no reason to write it. It returns whether there was one to report.
func (r *RoundTrip) explainOmitted(d Located) bool {
	before := len(r.Findings)
	for _, child := range d.Node().Children {
		below := Located{Finding: d.Finding, Trail: append(slices.Clip(d.Trail), child)}
		below.Inbound, below.Line = record.Excerpt(child.Text), child.Line
		if _, e := r.locate(below); e == nil || e.Fixed != formatter.Of(child.Text) {
			r.explainFormat(below)
		}
	}
	return len(r.Findings) > before
}

// formatted returns what the mapping writes for a field's text, whether or not it fits a flat record.
func (r *RoundTrip) formatted(e *metadata.Element, text string) string {
	if e.Column == nil {
		return e.Fixed.Text
	}
	typed := r.sender.Format(e.Column.Format).Typed()
	value, _ := typed.Parse(text) // NULL if it cannot be read
	written, _, _ := typed.Format(value)
	return written
}

func (r *RoundTrip) isUnreadable(e *metadata.Element, text string) bool {
	if e.Column == nil {
		return false
	}
	_, err := r.sender.Format(e.Column.Format).Typed().Parse(text)
	return err != nil
}
