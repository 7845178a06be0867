package reselect

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Kind is the cause of a finding. For a rejection it is the [record.Reason].
type Kind string

// The causes of a difference.
const (
	Changed  Kind = "changed"  // the format writes the value differently
	Missing  Kind = "missing"  // it is empty or stands for NULL, and is not written
	Added    Kind = "added"    // it is absent, and a fixed value or the format's text for NULL is written
	Order    Kind = "order"    // its children come in another order than the mapping's
	Unmapped Kind = "unmapped" // the mapping has no place for it
	Invalid  Kind = "invalid"  // the format cannot read it
	Cut      Kind = "cut"      // a text step removed some of it
	Lost     Kind = "lost"     // PostgreSQL gave back another value, which cannot happen with a correct formatter
	// Unexpected is a column that differs from the golden file. Inbound is what that has, and Outbound what the table has.
	Unexpected Kind = "unexpected"
)

// Finding is what goes wrong at one field for one cause, with its first example.
type Finding struct {
	Mapping  string      `json:"mapping,omitempty"`
	Path     string      `json:"path"` // as in the mapping; "." is the document element
	Kind     Kind        `json:"kind"`
	Count    int         `json:"count"`
	Inbound  string      `json:"inbound"`
	Outbound string      `json:"outbound"`
	File     string      `json:"file"`
	Line     int         `json:"line"`
	Format   string      `json:"format,omitempty"` // the field's, if it has one
	Cause    string      `json:"cause,omitempty"`  // set if it rejects the document
	Hint     record.Hint `json:"hint,omitempty"`
	// Proposal is the entry that would fix it. Package tune fills it in.
	Proposal string `json:"proposal"`
	// Exceptions are some sample texts that even the proposal does not reproduce.
	Exceptions []string `json:"exceptions,omitempty"`

	// Accepted says that the mapping cuts here, or says irregular.
	Accepted bool `json:"-"`
}

// RootPath is the Path of a finding at the document element.
const RootPath = "."

func rejection(a *record.Arrival) Finding {
	p := a.Problem
	f := Finding{Path: cmp.Or(p.Path, RootPath), Kind: Kind(p.Reason), Count: 1, Inbound: p.Value, File: p.File, Line: p.Line, Cause: p.Cause, Hint: p.Hint}
	if a.Mapping != nil {
		f.Mapping = a.Mapping.Name
		if e := a.Mapping.Find(p.Path); e != nil && e.Column != nil {
			f.Format = e.Column.FormatText
		}
	}
	return f
}

// incomparable is the finding for two texts that differ, where the parser that compares them cannot read one.
func incomparable(a *record.Arrival, err error) Finding {
	return Finding{
		Mapping: a.Mapping.Name, Path: RootPath, Kind: Changed, Count: 1, File: a.Message.Name, Line: a.FirstLine(),
		Outbound: record.Excerpt("(cannot be compared: " + err.Error() + ")"),
	}
}

// An explainer turns the differences of one document into findings.
type explainer struct {
	arrival *record.Arrival
	matcher *codec.Matcher
}

// locate returns a finding at the place of a difference, and the element there if it is mapped.
func (x explainer) locate(d diff.Difference) (Finding, *metadata.Element) {
	a := x.arrival
	f := Finding{Mapping: a.Mapping.Name, Count: 1, File: a.Message.Name, Line: d.Line}
	f.Inbound, f.Outbound = record.Excerpts(d.A, d.B)
	e := a.Mapping.Root
	nodes := append(slices.Clip(d.Ancestors), d.Node)
	rest := d.Path
	for i, parent := range d.Ancestors {
		child := x.matcher.Child(e, parent, nodes[i+1])
		if child == nil {
			f.Path = strings.TrimPrefix(e.Path+"/"+rest, "/")
			return f, nil
		}
		e = child
		_, rest, _ = strings.Cut(rest, "/")
	}
	f.Path = cmp.Or(e.Path, RootPath)
	if e.Column != nil {
		f.Format = e.Column.FormatText
	}
	return f, e
}

// explainLoss is for a difference between the input and its export.
func (x explainer) explainLoss(findings []Finding, d diff.Difference) []Finding {
	f, e := x.locate(d)
	f.Kind = Lost
	if e != nil && e.Column != nil && e.Column.Format.Cuts() {
		f.Kind, f.Accepted = Cut, true
	}
	return append(findings, f)
}

// explainFormat is for a difference between the export and what the formatters write alone.
func (x explainer) explainFormat(findings []Finding, d diff.Difference) []Finding {
	f, e := x.locate(d)
	if e != nil && d.Kind == diff.Missing && !e.Irregular {
		if explained := x.explainOmitted(findings, e, d); len(explained) > len(findings) {
			if d.Node.Text == "" {
				return explained
			}
			findings, f.Inbound = explained, record.Excerpt(d.Node.Text)
		}
	}
	switch {
	case d.Kind == diff.Order:
		f.Kind = Order
	case d.Kind == diff.Added:
		f.Kind = Added
	case e == nil, e.Column == nil && !e.Fixed.Valid && d.Kind == diff.Changed:
		f.Kind = Unmapped
	case unreadable(e, d.Node.Text):
		f.Kind = Invalid
	case d.Kind == diff.Missing:
		f.Kind = Missing
	default:
		f.Kind = Changed
	}
	if e != nil && d.B != "" && strings.Trim(d.B, codec.Overflow) == "" {
		f.Outbound = record.Excerpt(cmp.Or(formatted(e, d.A), d.B))
	}
	f.Accepted = e != nil && e.Irregular
	return append(findings, f)
}

// formatted returns what the mapping writes for a field's text, whether or not it fits a flat record.
func formatted(e *metadata.Element, text string) string {
	if e.Column == nil {
		return e.Fixed.Text
	}
	value, _ := e.Column.Format.Typed().Parse(text) // NULL if it cannot be read
	written, _, _ := e.Column.Format.Format(value)
	return written
}

// explainOmitted reports the children of an element that is not written, since they gave export no reason to write it.
func (x explainer) explainOmitted(findings []Finding, e *metadata.Element, d diff.Difference) []Finding {
	for _, child := range d.Node.Children {
		mapped := x.matcher.Child(e, d.Node, child)
		if mapped == nil || mapped.Fixed.Text != child.Text || !mapped.Fixed.Valid {
			findings = x.explainFormat(findings, diff.Difference{
				Path: d.Path + "/" + child.Name, Kind: diff.Missing, A: child.Text, Line: d.Line + child.Line - d.Node.Line,
				Node: child, Ancestors: append(slices.Clip(d.Ancestors), d.Node),
			})
		}
	}
	return findings
}

func unreadable(e *metadata.Element, text string) bool {
	if e.Column == nil {
		return false
	}
	_, err := e.Column.Format.Typed().Parse(text)
	return err != nil
}

// Explanation says in a few words what the finding means.
func (f Finding) Explanation() string {
	switch {
	case f.Kind == Unexpected:
		return cmp.Or(f.Cause, "the column differs from the golden file")
	case f.Cause != "":
		return "rejected: " + f.Cause
	}
	switch f.Kind {
	case Changed:
		if f.Format == "" {
			return "the text differs"
		}
		return "the format " + f.Format + " writes this value differently"
	case Missing:
		return "it is not written"
	case Added:
		return "it is written, but was not in the input"
	case Order:
		return "its children come in another order"
	case Unmapped:
		return "the mapping has no place for it"
	case Invalid:
		return "the format " + f.Format + " cannot read it"
	case Cut:
		return "the format " + f.Format + " cuts it, and it cannot be restored"
	}
	return "PostgreSQL returns a value that differs from the one that the format " + f.Format + " made"
}
