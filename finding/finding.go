// Package finding describes how two versions of a document differ at one field.
// The commands diff, reselect and verify all report in its terms, as does the workbench.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/record"
)

// Kind is the cause of a finding. For input that cannot be read, it is the [record.Reason].
type Kind string

// The kinds that any comparison finds.
const (
	Changed   Kind = "changed"   // the text differs
	Missing   Kind = "missing"   // it is only on the inbound side, with all below it
	Added     Kind = "added"     // it is only on the outbound side
	Order     Kind = "order"     // its children, or the parts of its text among them, come in another order
	Namespace Kind = "namespace" // it is in another namespace; Inbound and Outbound are the two namespaces
)

// The kinds that only diff finds.
const (
	Format       Kind = "format" // the value is the same, and is written differently
	NoKey        Kind = "no_key"
	DuplicateKey Kind = "duplicate_key"
)

// The kinds that only reselect finds.
const (
	Unmapped   Kind = "unmapped"   // the mapping has no place for it
	Invalid    Kind = "invalid"    // the format cannot read it
	Cut        Kind = "cut"        // a text step removed some of it
	Lost       Kind = "lost"       // PostgreSQL gave back another value, which cannot happen with a correct formatter
	Unexpected Kind = "unexpected" // Inbound is what the golden file has, and Outbound what the table has
)

// RootPath is the Path of a finding at the document element.
const RootPath = "."

// Finding is what differs at one field for one cause, with its first example.
// The inbound side is the input of reselect, A in diff, and the original in verify.
type Finding struct {
	Mapping  string      `json:"mapping,omitempty"` // that reselect has tested
	Path     string      `json:"path"`
	Kind     Kind        `json:"kind"`
	Count    int         `json:"count"`
	Inbound  string      `json:"inbound"` // an excerpt of its text, or of its children
	Outbound string      `json:"outbound"`
	File     string      `json:"file"`
	Line     int         `json:"line"`
	Format   string      `json:"format,omitempty"` // the field's, if it has one
	Cause    string      `json:"cause,omitempty"`  // set if the document could not be compared
	Hint     record.Hint `json:"hint,omitempty"`
	// Proposal is the entry that would fix it. Package tune fills it in.
	Proposal string `json:"proposal"`
	// Exceptions are some sample texts that even the proposal does not reproduce.
	Exceptions []string `json:"exceptions,omitempty"`

	Accepted bool `json:"-"` // the mapping cuts here, says irregular, or has no column in an application's table
	Rejects  bool `json:"-"` // a load would reject the document
	// Row says in which rows an edit is, such as "E1EDP01 item 50". It is empty in the document's own row.
	Row string `json:"-"`
	// Place is where an edit is in the export, such as /E1EDP01[5]/MENGE[1]. For what is missing, it is the parent.
	Place string `json:"-"`
}

// Of returns the finding for input that cannot be read.
func Of(p *record.Problem) Finding {
	return Finding{Path: cmp.Or(p.Path, RootPath), Kind: Kind(p.Reason), Count: 1, Inbound: p.Value, File: p.File, Line: p.Line, Cause: p.Cause, Hint: p.Hint}
}

// HasInbound reports whether there is a text on the inbound side, even an empty one.
func (f Finding) HasInbound() bool {
	return f.Inbound != "" || f.Cause == "" && f.Kind != Added && f.Kind != Namespace
}

// HasOutbound is HasInbound for the other side.
func (f Finding) HasOutbound() bool {
	isLeftOut := f.Kind == Missing || f.Kind == Unmapped || f.Kind == Invalid || f.Kind == Namespace
	return f.Outbound != "" || f.Cause == "" && !isLeftOut
}

// Field names the mapping and the path for people.
func (f Finding) Field() string {
	name := map[string]string{RootPath: "(document)", "..": "(root of the IDoc)"}[f.Path]
	return strings.TrimSpace(f.Mapping + " " + cmp.Or(name, f.Path))
}

// String returns the count, the field and the explanation, with the hint in the words of the command line.
func (f Finding) String() string {
	return fmt.Sprintf("%d× %s: %s", f.Count, f.Field(), f.Hint.After(f.Explanation()))
}

// Explanation says in a few words what the finding means. Unless a mapping was tested, its kind says enough.
func (f Finding) Explanation() string {
	switch {
	case f.Rejects:
		return "rejected: " + f.Cause
	case f.Cause != "", f.Mapping == "":
		return cmp.Or(f.Cause, string(f.Kind))
	case f.Kind == Changed && f.Format == "":
		return "the text differs"
	}
	return strings.Replace(explanations[f.Kind], "FORMAT", f.Format, 1)
}

var explanations = map[Kind]string{
	Changed:    "the format FORMAT writes this value differently",
	Missing:    "it is not written",
	Added:      "it is written, but was not in the input",
	Order:      "its children come in another order",
	Namespace:  "it is written in another namespace",
	Unmapped:   "the mapping has no place for it",
	Invalid:    "the format FORMAT cannot read it",
	Cut:        "the format FORMAT cuts it, and it cannot be restored",
	Lost:       "PostgreSQL returns a value that differs from the one that the format FORMAT made",
	Unexpected: "the column differs from the golden file",
}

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

// Group returns the group in which a Tally counts f.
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
