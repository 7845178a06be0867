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

// RoundTrip is what a document's rows give back, and how that differs from the document.
type RoundTrip struct {
	*record.Arrival
	Style    *codec.Style
	Outbound string            // what the formatters alone wrote
	Restored bool              // with the residue, it came back exactly
	Findings []finding.Finding // each with a Count of 1

	sender *metadata.Sender
}

// Tester compares documents with what their rows give. The zero value is ready for one goroutine.
type Tester struct {
	Coder codec.Coder
	// TrustsScanner makes it read XML with our own parser, which is much faster, and may hide a fault of its own.
	TrustsScanner bool
	buffer        []byte
}

// RoundTrip takes two steps, so that a cut does not hide a wrong format of the same field: from the input to what
// export writes, and from that to what the formatters write alone. The error is for a message whose style is damaged.
func (t *Tester) RoundTrip(a *record.Arrival) (RoundTrip, error) {
	style, err := t.Coder.Style(a.Message.Style)
	if err != nil {
		return RoundTrip{}, err
	}
	exported := t.text(t.Coder.Draft(t.buffer[:0], style, &a.Document), a.Input)
	r := RoundTrip{Arrival: a, Style: style, Outbound: exported, Restored: exported == a.Input, sender: a.Sender()}
	t.explain(&r, a.Input, exported, r.explainLoss)
	if a.HasResidue() {
		r.Outbound = t.text(t.withoutResidue(style, a), exported)
		if style.Form != codec.XML || !differOnlyInLayout(exported, r.Outbound) { // which is usual, and spares parsing both
			t.explain(&r, t.text(t.Coder.PlainDraft(t.buffer[:0], style, &a.Document), exported), r.Outbound, r.explainFormat)
		}
	}
	return r, nil
}

// NeedsResidue reports whether a document that was just decoded may have a finding other than a cut. It is much quicker than RoundTrip.
func (t *Tester) NeedsResidue(style *codec.Style, a *record.Arrival) bool {
	return a.HasResidue() && (style.Form != codec.XML || !differOnlyInLayout(a.Input, t.text(t.withoutResidue(style, a), a.Input)))
}

func (t *Tester) withoutResidue(style *codec.Style, a *record.Arrival) []byte {
	bare := record.Document{Mapping: a.Mapping, Rows: slices.Clone(a.Rows)}
	for i := range bare.Rows {
		bare.Rows[i].Residue = nil
	}
	return t.Coder.Draft(t.buffer[:0], style, &bare)
}

// explain passes on each difference between two texts of a document.
func (t *Tester) explain(r *RoundTrip, from, to string, explain func(Located)) {
	if from == to {
		return
	}
	version := func(text string) Version {
		return Version{Style: r.Style, RawDocument: codec.RawDocument{Text: text, Line: r.Line, Mapping: r.Mapping}, trustsScanner: t.TrustsScanner}
	}
	differences, err := Versions(&t.Coder, version(from), version(to))
	if err != nil {
		r.Findings = append(r.Findings, finding.Finding{
			Mapping: r.Mapping.Name, Path: finding.RootPath, Kind: finding.Changed, Count: 1, File: r.Message.Name, Line: r.FirstLine(),
			Outbound: record.Excerpt("(cannot be compared: " + err.Error() + ")"),
		})
	}
	for _, d := range differences {
		explain(d)
	}
}

// text takes a draft that was written into the buffer. The usual result, expected, costs no copy.
func (t *Tester) text(draft []byte, expected string) string {
	if t.buffer = draft; string(t.buffer) == expected {
		return expected
	}
	return string(t.buffer)
}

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

// locate returns the finding for a difference, and the element there if it is mapped. Innermost is the last mapped element on the way, or the root.
func (r *RoundTrip) locate(d Located) (_ finding.Finding, e, innermost *metadata.Element) {
	for _, e = range d.Resolve(r.Mapping) {
		innermost = cmp.Or(e, innermost)
	}
	d.Mapping, d.File, d.Format = r.Mapping.Name, r.Message.Name, formatOf(e)
	return d.Finding, e, innermost
}

// explainLoss is for a difference between the input and its export.
func (r *RoundTrip) explainLoss(d Located) {
	f, e, innermost := r.locate(d)
	f.Kind = finding.Lost
	if !d.Node().IsAttribute() { // the markup of mixed content goes with a cut of its text
		e = innermost
	}
	if formatOf(e) != "" && r.sender.Format(e.Column.Format).Cuts() {
		f.Kind, f.Accepted = finding.Cut, true
	}
	r.Findings = append(r.Findings, f)
}

// explainFormat is for a difference between the export and what the formatters write alone.
func (r *RoundTrip) explainFormat(d Located) {
	f, e, innermost := r.locate(d)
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
	written, isReadable := r.rewrite(e, text)
	switch {
	case f.Kind != finding.Changed && f.Kind != finding.Missing:
	case e == nil, e.Column == nil && !e.Fixed.Valid && f.Kind == finding.Changed:
		f.Kind = finding.Unmapped
	case !isReadable:
		f.Kind = finding.Invalid
	}
	if e != nil && f.Outbound != "" && strings.Trim(f.Outbound, codec.Overflow+"…") == "" {
		f.Outbound = record.Excerpt(cmp.Or(written, f.Outbound))
	}
	f.Accepted = e != nil && e.Irregular || e == nil && innermost.Table.Into.IsSet() // it can get no column there
	r.Findings = append(r.Findings, f)
}

// explainOmitted reports the children of an element that is not written, since they
// gave export no reason to write it. It returns whether there was one to report.
func (r *RoundTrip) explainOmitted(d Located) bool {
	before := len(r.Findings)
	for _, child := range d.Node().Children {
		below := Located{Finding: d.Finding, Trail: append(slices.Clip(d.Trail), child)}
		below.Inbound, below.Line = record.Excerpt(child.Text), child.Line
		if _, e, _ := r.locate(below); e == nil || e.Fixed != formatter.Of(child.Text) {
			r.explainFormat(below)
		}
	}
	return len(r.Findings) > before
}

// rewrite returns what the mapping writes for a field's text, whether or not it fits a flat record.
// A text that cannot be read is written as NULL. The element may be nil.
func (r *RoundTrip) rewrite(e *metadata.Element, text string) (written string, isReadable bool) {
	if e == nil {
		return "", true
	} else if e.Column == nil {
		return e.Fixed.Text, true
	}
	typed := r.sender.Format(e.Column.Format).Typed()
	value, err := typed.Parse(text)
	written, _, _ = typed.Format(value)
	return written, err == nil
}
