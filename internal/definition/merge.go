package definition

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/idocdb/record"
)

// merge makes one definition of all those of a type, such as a basic type and its extensions, whatever their order.
// Where two disagree on the layout of a segment, the one with more fields in total is used, and a problem names the other.
// The versions of a standard share a definition only if they agree.
func (r *reader) merge() {
	slices.SortStableFunc(r.found, func(a, b *IDoc) int {
		_, inA := a.Root.size()
		_, inB := b.Root.size()
		return cmp.Or(cmp.Compare(a.Type, b.Type), inB-inA, cmp.Compare(a.File, b.File))
	})
	var merged []*IDoc
	for _, d := range r.found {
		if len(merged) == 0 || merged[len(merged)-1].Type != d.Type {
			merged = append(merged, d)
		} else {
			r.Problems = append(r.Problems, merged[len(merged)-1].merge(d)...)
		}
	}
	for _, d := range merged {
		first := r.IDocOf(d.Type)
		if r.IDocs[d.Type] = d; first != nil && first.Root.Agrees(d.Root) {
			first.merge(d)
			r.IDocs[d.Type] = first
		}
	}
}

func (d *IDoc) merge(other *IDoc) []*record.Problem {
	d.Count += other.Count
	conflicts := d.Root.merge(other.Root, d.Type)
	for _, conflict := range conflicts {
		conflict.File, conflict.Line = other.File, other.Line
		conflict.Cause += fmt.Sprintf(" in %s, whose layout is used; give the definitions of one release", d.File)
	}
	return conflicts
}

// merge reuses the parts of other. What one of the two lacks is optional.
func (p *Part) merge(other *Part, path string) (conflicts []*record.Problem) {
	if conflict := p.compareLayout(other, path); conflict != nil {
		conflicts = append(conflicts, conflict)
		other.forgetLayout()
	}
	p.Description, p.Width, p.Presence = cmp.Or(p.Description, other.Description), cmp.Or(p.Width, other.Width), max(p.Presence, other.Presence)
	p.Definitions = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Definitions, other.Definitions))))
	slices.Reverse(p.Definitions)
	for _, child := range slices.Concat(p.Parts, other.Parts) {
		if p.Part(child.Name) == nil || other.Part(child.Name) == nil {
			child.Presence = Optional
		}
	}
	next := len(p.Fields()) // a new field goes last, and a new segment follows the one that it follows in other
	for _, child := range other.Parts {
		known := p.Part(child.Name)
		if known == nil {
			p.Parts, next = slices.Insert(p.Parts, next, child), next+1
			continue
		}
		conflicts = append(conflicts, known.merge(child, path+"/"+child.Name)...)
		if known.IsSegment && child.IsSegment {
			next = slices.Index(p.Parts, known) + 1
		}
	}
	return conflicts
}

// forgetLayout takes from a segment what only flat files need.
func (p *Part) forgetLayout() {
	p.Definitions = nil
	for _, field := range p.Parts {
		field.Width = 0
	}
}

// compareLayout allows one segment to be longer: a later version only appends fields.
func (p *Part) compareLayout(other *Part, path string) *record.Problem {
	ours, theirs := p.Fields(), other.Fields()
	for i := range min(len(ours), len(theirs)) {
		switch a, b := ours[i], theirs[i]; {
		case a.Name != b.Name:
			return problemAt(path, "field %d is %s here, but %s", i+1, b.Name, a.Name)
		case a.Width != b.Width && a.Width != 0 && b.Width != 0:
			return problemAt(path, "%s is %d wide here, but %d", a.Name, b.Width, a.Width)
		}
	}
	return nil
}

// Agrees reports whether the segments that two definitions share have one layout in flat files.
func (p *Part) Agrees(other *Part) bool {
	differs := func(child *Part) bool { return p.Part(child.Name) != nil && !p.Part(child.Name).Agrees(child) }
	return p.compareLayout(other, "") == nil && !slices.ContainsFunc(other.Parts, differs)
}
