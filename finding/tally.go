package finding

import (
	"slices"
	"strings"
)

// maxFindings bounds the memory that documents with many different names can take.
const maxFindings = 10_000

// Tally groups findings by field and cause, and keeps the first of each as its example. The zero value is empty.
type Tally struct {
	findings []Finding
	index    map[Group]int
}

// A Group is what the findings have in common that a Tally counts as one.
type Group struct {
	mapping, path, detail string
	kind                  Kind
	rejects               bool
}

// Group returns that of f.
func (f Finding) Group() Group {
	g := Group{mapping: f.Mapping, path: f.Path, kind: f.Kind, rejects: f.Rejects}
	if f.Kind == Namespace || f.Cause != "" && f.Mapping == "" { // no field tells these apart
		g.detail = f.Inbound + " " + f.Outbound + f.Cause
	}
	return g
}

// Add adds the counts of findings.
func (t *Tally) Add(findings ...Finding) {
	if t.index == nil {
		t.index = map[Group]int{}
	}
	for _, f := range findings {
		if i, ok := t.index[f.Group()]; ok {
			t.findings[i].Count += f.Count
		} else if len(t.findings) < maxFindings {
			// So that the message's memory can be freed.
			f.Path, f.Inbound, f.Outbound = strings.Clone(f.Path), strings.Clone(f.Inbound), strings.Clone(f.Outbound)
			t.index[f.Group()] = len(t.findings)
			t.findings = append(t.findings, f)
		}
	}
}

// Findings returns the groups, the most frequent first. It is never nil.
func (t *Tally) Findings() []Finding {
	sorted := append([]Finding{}, t.findings...)
	slices.SortStableFunc(sorted, func(a, b Finding) int { return b.Count - a.Count })
	return sorted
}
