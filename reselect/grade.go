package reselect

import (
	"slices"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/record"
)

// Grade says how well the columns and formatters reproduce a document.
type Grade string

// The grades, from best to worst.
const (
	Identical  Grade = "identical"  // the same bytes
	Equivalent Grade = "equivalent" // only markup differs
	Accepted   Grade = "accepted"   // it differs only where the mapping cuts, or says irregular
	Different  Grade = "different"
	Rejected   Grade = "rejected"
)

// Result is the round trip of one document.
type Result struct {
	*record.Arrival // with the rows that were selected
	Grade           Grade
	Outbound        string            // what the formatters alone wrote
	Restored        bool              // with the residue, it came back exactly
	Findings        []finding.Finding // each with a Count of 1
	// Conflict is set if a load would reject it, because an earlier sample has its key but different content.
	Conflict *record.Problem

	style *codec.Style
}

// Grader compares documents with what their rows give. The zero value is ready for one goroutine.
type Grader struct {
	coder  codec.Coder
	buffer []byte
}

// Grade grades a document by the rows that it has, whether or not they have been in a database.
// It rejects only a document that comes with a problem, as a load does.
// The error is for a message whose style is damaged.
func (g *Grader) Grade(a *record.Arrival) (*Result, error) {
	result := &Result{Arrival: a}
	if a.Problem == nil {
		style, err := g.coder.Style(a.Message.Style)
		if err != nil {
			return nil, err
		}
		result.style = style
		g.compare(result)
	}
	switch {
	case a.Problem != nil:
		result.Grade = Rejected
		result.Findings = []finding.Finding{rejection(a)}
	case result.Outbound == a.Input && result.Restored:
		result.Grade = Identical
	case len(result.Findings) == 0:
		result.Grade = Equivalent
	case slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return !f.Accepted }):
		result.Grade = Different
	default:
		result.Grade = Accepted
	}
	return result, nil
}

// compare takes two steps, so that a cut does not hide a wrong format of the
// same field: from the input to what export writes, and from that to what the
// formatters write alone.
func (g *Grader) compare(result *Result) {
	a := result.Arrival
	exported := g.write(result.style, &a.Document, a.Input)
	result.Restored, result.Outbound = exported == a.Input, exported
	if slices.ContainsFunc(a.Rows, func(row record.Row) bool { return row.Residue != nil }) {
		bare := record.Document{Mapping: a.Mapping, Rows: slices.Clone(a.Rows)}
		for i := range bare.Rows {
			bare.Rows[i].Residue = nil
		}
		result.Outbound = g.write(result.style, &bare, exported)
	}
	g.explain(result, a.Input, exported, result.explainLoss)
	g.explain(result, exported, result.Outbound, result.explainFormat)
}

// explain passes on each difference between two texts of a document.
func (g *Grader) explain(r *Result, from, to string, explain func(diff.Located)) {
	if from == to {
		return
	}
	version := func(text string) diff.Version {
		return diff.Version{Style: r.style, RawDocument: codec.RawDocument{Text: text, Line: r.Line, Mapping: r.Mapping}}
	}
	differences, err := diff.Versions(&g.coder, version(from), version(to))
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

// write regenerates a document. The usual result, expected, costs no copy.
func (g *Grader) write(style *codec.Style, document *record.Document, expected string) string {
	if g.buffer = g.coder.Draft(g.buffer[:0], style, document); string(g.buffer) == expected {
		return expected
	}
	return string(g.buffer)
}
