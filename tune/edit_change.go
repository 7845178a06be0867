package tune

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

const maxExceptions = 10

// Change is all that tuning does to one entry of a mapping. It can be made
// without the others.
type Change struct {
	Path   string `json:"path"` // as in the mapping; "." is the document element
	Reason string `json:"reason"`
	Entry  string `json:"entry"`            // as proposed, on one line, with "…" for its children
	Format string `json:"format,omitempty"` // the new one, if the field's format changes
	// Exceptions are some sample texts that the entry does not reproduce.
	Exceptions []string `json:"exceptions,omitempty"`

	// The rest tells evolving how to make it.
	Moves    bool   `json:"-"` // it gives a table to an element that has columns
	Rereads  bool   `json:"-"` // it gives a column another format, so the stored values count
	WasGuess bool   `json:"-"` // that column may change its type
	Senders  string `json:"-"` // those that it gives formats of their own. It is right only with all other such changes
	IsLayout bool   `json:"-"` // it follows an IDoc definition. Flat files are read right only with all other such changes

	edits     []func(*metadata.Spec) // what it does to the top level
	spec      *metadata.ElementSpec  // the entry as tuned; nil if it changes only the top level
	parent    *metadata.ElementSpec  // as tuned; nil unless the entry is new
	at        string                 // the path of its entry before tuning, or of the parent of a new one
	place     string                 // its Path, as [placeOf] writes it
	displaced string                 // the new name of the entry that has had the name of a new one
	reordered bool
	zone      string // the one that it gives to all timestamps
}

// topChange returns a change to the top level of a mapping.
func topChange(reason, entry string, edit func(*metadata.Spec)) *Change {
	return &Change{Path: finding.RootPath, Reason: reason, Entry: entry, edits: []func(*metadata.Spec){edit}}
}

// Adds reports whether the change gives content its place, which stored documents may have in their residues.
func (c *Change) Adds() bool { return c.parent != nil || c.Format != "" || c.Senders != "" }

// AddsField reports whether the change adds an entry that has no children.
func (c *Change) AddsField() bool { return c.parent != nil && len(c.spec.Children) == 0 }

// Apply returns source, the bytes of a mapping's file, with the changes made as
// [metadata.Edit] makes them.
func Apply(file string, source []byte, options metadata.Options, changes ...*Change) ([]byte, error) {
	if len(changes) > 0 && changes[0].SetsZone() {
		source = zoneComment.ReplaceAllLiteral(source, []byte(givenZone(changes[0].zone).comment()))
	}
	return metadata.Edit(file, source, options, func(s *metadata.Spec) error {
		// All are found first, since a change may rename one.
		entries := slice.Map(changes, func(c *Change) *metadata.ElementSpec { return s.Find(c.at) })
		for i, c := range changes {
			if entries[i] == nil || !c.apply(s, entries[i]) {
				return fmt.Errorf("%s: the change to %s no longer fits the mapping; tune it again", file, c.Path)
			}
		}
		return nil
	})
}

// Follow returns source, the bytes of a mapping's file, changed to say what a later version of that mapping says.
func Follow(file string, source []byte, options metadata.Options, later *metadata.Mapping) ([]byte, error) {
	if comment := zoneComment.FindString(later.Source); comment != "" {
		source = zoneComment.ReplaceAllLiteral(source, []byte(comment))
	}
	return metadata.Edit(file, source, options, func(s *metadata.Spec) error {
		*s = *later.Spec()
		return nil
	})
}

// Changed returns the mapping that m becomes by some changes.
func Changed(m *metadata.Mapping, registry *formatter.Registry, changes ...*Change) (*metadata.Mapping, error) {
	options := metadata.Options{Registry: registry}
	source, err := Apply(m.File, []byte(m.Source), options, changes...)
	if err != nil {
		return nil, err
	}
	return metadata.Parse(m.File, source, options)
}

// add makes more changes in the Result. If the mapping cannot take them, t stays as it is.
func (t *Tuned) add(registry *formatter.Registry, changes ...*Change) error {
	m, err := Changed(t.Result, registry, changes...)
	if err == nil {
		t.Result, t.Changes = m, slices.Concat(t.Changes, changes)
	}
	return err
}

func (c *Change) apply(s *metadata.Spec, e *metadata.ElementSpec) (ok bool) {
	for _, edit := range c.edits {
		edit(s)
	}
	switch old := *e; {
	case c.parent != nil:
		if i := e.Index(c.spec.Name); i >= 0 && c.displaced == "" {
			return false
		} else if i >= 0 {
			e.Children[i].Name = c.displaced
		}
		insertAfter(e, c.spec, c.parent.Children[:c.parent.Index(c.spec.Name)])
	case c.spec != nil:
		*e = *c.spec
		// These are for other changes, or for the user, who may have edited the file since it was tuned.
		e.Name, e.Children = old.Name, old.Children
		e.Required, e.Volatile, e.Qualifier, e.Description = old.Required, old.Volatile, old.Qualifier, old.Description
	}
	if c.reordered {
		slices.SortStableFunc(e.Children, func(a, b *metadata.ElementSpec) int { return c.spec.Index(a.Name) - c.spec.Index(b.Name) })
	}
	return true
}

func isAttribute(e *metadata.ElementSpec) bool { return e.Name[0] == '@' }

// insertAfter puts a child after the last of its predecessors that parent has.
// Without any, an attribute comes first, and an element after the attributes.
func insertAfter(parent, child *metadata.ElementSpec, predecessors []*metadata.ElementSpec) {
	at := 0
	for !isAttribute(child) && at < len(parent.Children) && isAttribute(parent.Children[at]) {
		at++
	}
	for _, p := range slices.Backward(predecessors) {
		if i := parent.Index(p.Name); i >= 0 {
			at = i + 1
			break
		}
	}
	parent.Children = slices.Insert(parent.Children, at, child)
}

// because notes a reason to change the entry of e, unless the change already has it, and returns the change.
func (e *element) because(reason string) *Change {
	switch c := e.change; {
	case c == nil && e.mapped == nil:
		e.change = &Change{Reason: reason, spec: e.entry, parent: e.parent.entry, at: e.parent.mapped.Path}
	case c == nil:
		e.change = &Change{Reason: reason, spec: e.entry, at: e.mapped.Path}
	case !strings.Contains(c.Reason, reason):
		c.Reason += "; " + reason
	}
	return e.change
}

// holder returns the element whose change holds the entry of e: the outermost new one around it, or else e.
func (e *element) holder() *element {
	if e.mapped != nil || e.parent.mapped != nil {
		return e
	}
	return e.parent.holder()
}

func (c *Change) addException(text string) {
	if text = record.Excerpt(text); len(c.Exceptions) < maxExceptions && !slices.Contains(c.Exceptions, text) {
		c.Exceptions = append(c.Exceptions, strings.Clone(text))
	}
}

func quote(text string) string { return strconv.Quote(record.Excerpt(text)) }

// Propose fills in the Proposal and the Exceptions of each finding that a change
// fixes. The findings must be of the mappings and inputs that were tuned.
func (t *Tuning) Propose(findings []finding.Finding) {
	for i := range findings {
		f := &findings[i]
		switch c := t.ChangeFor(*f); {
		case c == nil:
		case c.place == placeOf(f.Path):
			f.Proposal, f.Exceptions = c.proposal(f.Kind), c.Exceptions
		default:
			f.Proposal = "at " + c.Path + ", " + c.proposal(f.Kind)
		}
	}
}

// placeOf writes a path so that those below it start with it. It leaves out the
// prefixes, because a finding has an unmapped name as its document does.
func placeOf(path string) string {
	if path == finding.RootPath {
		return ""
	}
	return localPath(path) + "/"
}

// ChangeFor returns the change that fixes a finding, or nil. If it is not at the finding's place,
// the finding is in an element that is not written at all, or follows from one below it.
func (t *Tuning) ChangeFor(f finding.Finding) (found *Change) {
	tuned := slice.Find(t.Mappings, func(tuned *Tuned) bool { return tuned.Mapping.Name == f.Mapping })
	if tuned == nil || f.Kind == finding.Unexpected {
		return nil
	}
	place := placeOf(f.Path)
	for _, c := range tuned.Changes {
		switch {
		case c.spec == nil:
		case c.place == place:
			return c
		case strings.HasPrefix(c.place, place), c.place != "" && c.spec.Irregular && strings.HasPrefix(place, c.place):
			found = c
		}
	}
	return found
}

func (c *Change) proposal(kind finding.Kind) string {
	switch {
	case c.parent != nil:
		return "add " + c.Entry
	case c.reordered && kind == finding.Order:
		return "reorder its children as the samples have them"
	}
	return c.spec.Value()
}
