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
	Accepted   Grade = "accepted"   // it differs only where the mapping cuts, says irregular, or goes into an application's table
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

// grade rejects only a document that comes with a problem, as a load does.
func grade(tester *diff.Tester, a *record.Arrival) (*Result, error) {
	if a.Problem != nil {
		return &Result{Arrival: a, Grade: Rejected, Findings: []finding.Finding{diff.Rejection(a)}}, nil
	}
	trip, err := tester.RoundTrip(a)
	result := &Result{Arrival: a, Outbound: trip.Outbound, Restored: trip.Restored, Findings: trip.Findings, style: trip.Style}
	switch {
	case result.Outbound == a.Input && result.Restored:
		result.Grade = Identical
	case len(result.Findings) == 0:
		result.Grade = Equivalent
	case slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return !f.Accepted }):
		result.Grade = Different
	default:
		result.Grade = Accepted
	}
	return result, err
}
