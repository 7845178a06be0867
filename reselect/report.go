package reselect

import (
	"fmt"
	"strings"

	"example.com/idocdb/finding"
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
		Reason: record.Conflict, File: result.Message.Name, Line: result.FirstLine(), Value: record.Excerpt(strings.Join(result.Key, "/")),
		Cause: other + " has the same key but different content",
	}
}

func (r *run) report() *Report {
	c := &r.counts
	c.Findings, c.Tolerated = []finding.Finding{}, []finding.Finding{}
	for _, f := range r.findings.Findings() {
		if f.Accepted {
			c.Tolerated = append(c.Tolerated, f)
		} else {
			c.Findings = append(c.Findings, f)
		}
	}
	return c
}
