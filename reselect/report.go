package reselect

import (
	"fmt"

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
	Findings []Finding `json:"findings"`
	// Tolerated is the differences that the mappings accept.
	Tolerated []Finding `json:"tolerated"`
}

// Clean reports whether nothing needs fixing.
func (r *Report) Clean() bool { return len(r.Findings) == 0 && r.Different == 0 && r.Rejected == 0 }

// summary sums up the results of a run.
type summary struct {
	counts   Report
	findings Tally
	contents map[record.Digest]sample // the documents that have a key, by identity
}

type sample struct {
	content record.Digest
	file    string
	line    int
}

func (s *summary) add(result *Result) {
	r := &s.counts
	r.Documents++
	switch result.Grade {
	case Identical:
		r.Identical++
	case Equivalent:
		r.Equivalent++
	case Accepted:
		r.Accepted++
	case Different:
		r.Different++
	case Rejected:
		r.Rejected++
	}
	if result.Restored {
		r.Restored++
	}
	if result.Conflict = s.conflict(result); result.Conflict != nil {
		r.Conflicts++
	}
	s.findings.Add(result.Findings...)
}

func (s *summary) conflict(r *Result) *record.Problem {
	if r.Grade == Rejected || r.Key == nil {
		return nil
	}
	if s.contents == nil {
		s.contents = map[record.Digest]sample{}
	}
	identity := r.Identity()
	first, seen := s.contents[identity]
	if !seen {
		s.contents[identity] = sample{r.Content, r.Message.Name, r.FirstLine()}
	}
	if !seen || r.MatchesContent(first.content) {
		return nil
	}
	other := fmt.Sprintf("%s:%d", first.file, first.line)
	if first.file == r.Message.Name && first.line == r.FirstLine() { // two messages share a name, or two documents a line
		other = "an earlier document with the same file name and line"
	}
	return &record.Problem{
		Reason: record.Conflict, File: r.Message.Name, Line: r.FirstLine(), Value: record.Excerpt(r.Key.String()),
		Cause: other + " has the same key but different content",
	}
}

func (s *summary) report() *Report {
	r := s.counts
	r.Findings, r.Tolerated = []Finding{}, []Finding{}
	for _, f := range s.findings.Findings() {
		if f.Accepted {
			r.Tolerated = append(r.Tolerated, f)
		} else {
			r.Findings = append(r.Findings, f)
		}
	}
	return &r
}
