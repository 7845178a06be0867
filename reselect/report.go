package reselect

import (
	"fmt"
	"slices"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
)

// Report sums up a run. Documents is the sum of the five grades.
type Report struct {
	Documents  int `json:"documents"`
	Identical  int `json:"identical"`
	Equivalent int `json:"equivalent"`
	Accepted   int `json:"accepted"`
	Different  int `json:"different"`
	Rejected   int `json:"rejected"`
	// Restored counts the documents that come back exactly with the residue.
	Restored int `json:"restored"`
	// Conflicts counts the documents that a load would reject, because an earlier one has the same key but different content.
	Conflicts int `json:"conflicts"`
	// Findings is what needs fixing, the most frequent first.
	Findings []finding.Finding `json:"findings"`
	// Tolerated is the differences that the mappings accept.
	Tolerated []finding.Finding `json:"tolerated"`
}

// Clean reports whether nothing needs fixing.
func (r *Report) Clean() bool { return len(r.Findings) == 0 && r.Different == 0 && r.Rejected == 0 }

type sample struct {
	content record.Digest
	file    string
	line    int
}

func (r *run) count(result *Result) {
	c := &r.counts
	c.Documents++
	counts := map[Grade]*int{Identical: &c.Identical, Equivalent: &c.Equivalent, Accepted: &c.Accepted, Different: &c.Different, Rejected: &c.Rejected}
	*counts[result.Grade]++
	if result.Restored {
		c.Restored++
	}
	if result.Conflict = r.conflict(result); result.Conflict != nil {
		c.Conflicts++
	}
	r.findings.Add(result.Findings...)
}

func (r *run) conflict(result *Result) *record.Problem {
	if result.Grade == Rejected || result.Key == nil {
		return nil
	}
	identity := result.Identity()
	first, seen := r.contents[identity]
	if !seen {
		r.contents[identity] = sample{result.Content, result.Message.Name, result.FirstLine()}
	}
	if !seen || result.MatchesContent(first.content) {
		return nil
	}
	other := fmt.Sprintf("%s:%d", first.file, first.line)
	if first.file == result.Message.Name && first.line == result.FirstLine() { // two messages share a name, or two documents a line
		other = "an earlier document with the same file name and line"
	}
	return &record.Problem{
		Reason: record.Conflict, File: result.Message.Name, Line: result.FirstLine(), Value: record.Excerpt(result.Key.String()),
		Cause: other + " has the same key but different content",
	}
}

func (r *run) report() *Report {
	all := r.findings.Findings()
	r.counts.Findings = slice.Filter(all, func(f finding.Finding) bool { return !f.Accepted })
	r.counts.Tolerated = slice.Filter(all, func(f finding.Finding) bool { return f.Accepted })
	return &r.counts
}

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
