package tune

import (
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/slice"
)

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
