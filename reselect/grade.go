package reselect

import (
	"slices"

	"example.com/idocdb/internal/codec"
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
	Outbound        string    // what the formatters alone wrote
	Restored        bool      // with the residue, it came back exactly
	Findings        []Finding // each with a Count of 1

	style *codec.Style
}

// Grader compares documents with what their rows give. The zero value is ready for one goroutine.
type Grader struct {
	coder  codec.Coder
	buffer []byte
}

// Grade grades a document by the rows that it has, whether or not they have been in a database.
func (g *Grader) Grade(a *record.Arrival, style *codec.Style) *Result {
	result := &Result{Arrival: a, style: style}
	var err error
	if a.Problem == nil {
		if err = g.compare(result); err != nil {
			a.Problem = &record.Problem{Reason: record.Invalid, File: a.Message.Name, Line: a.FirstLine(), Cause: err.Error()}
		}
	}
	switch {
	case a.Problem != nil:
		result.Grade, result.Restored, result.Findings = Rejected, false, []Finding{rejection(a)}
	case result.Outbound == a.Input && result.Restored:
		result.Grade = Identical
	case len(result.Findings) == 0:
		result.Grade = Equivalent
	case slices.ContainsFunc(result.Findings, func(f Finding) bool { return !f.Accepted }):
		result.Grade = Different
	default:
		result.Grade = Accepted
	}
	return result
}

// compare takes two steps, so that a cut does not excuse a wrong format of the
// same field: from the input to what export writes, and from that to what the
// formatters write alone.
func (g *Grader) compare(result *Result) error {
	a := result.Arrival
	exported, err := g.write(result.style, &a.Document, a.Input)
	if err != nil {
		return err
	}
	result.Restored, result.Outbound = exported == a.Input, exported
	if slices.ContainsFunc(a.Rows, func(row record.Row) bool { return row.Residue != nil }) {
		bare := record.Document{Mapping: a.Mapping, Rows: slices.Clone(a.Rows)}
		for i := range bare.Rows {
			bare.Rows[i].Residue = nil
		}
		if result.Outbound, err = g.write(result.style, &bare, exported); err != nil {
			return err
		}
	}
	for _, step := range []struct {
		from, to string
		explain  explainer
	}{{a.Input, exported, explainLoss}, {exported, result.Outbound, explainFormat}} {
		if step.from == step.to {
			continue
		}
		differences, err := g.coder.Compare(result.style, codec.Piece{Text: step.from, Line: a.Line, Mapping: a.Mapping}, step.to)
		if err != nil {
			return err
		}
		for _, d := range differences {
			result.Findings = step.explain(result.Findings, a, d)
		}
	}
	return nil
}

// write regenerates a document. The usual result, expected, costs no copy.
func (g *Grader) write(style *codec.Style, document *record.Document, expected string) (_ string, err error) {
	if g.buffer, err = g.coder.Encode(g.buffer[:0], style, document); string(g.buffer) == expected {
		return expected, err
	}
	return string(g.buffer), err
}
