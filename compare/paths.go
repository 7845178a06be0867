package compare

import (
	"slices"

	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/tree"
)

// A meeting says that the node at some depth meets the conditions of a rule's step.
type meeting struct {
	step  *fieldpath.Step
	depth int
}

// isAt reports whether a rule's path leads to p. One from the document's element may also name that element.
func (p *place) isAt(path fieldpath.Path) bool {
	above := len(p.path) - len(path.Steps)
	if above < 0 || path.FromRoot && above > 1 {
		return false
	}
	for i, step := range path.Steps {
		if step.Name != p.path[above+i] || step.Conditions != nil && !slices.Contains(p.met, meeting{&path.Steps[i], above + i}) {
			return false
		}
	}
	return true
}

// variantFor returns the place for a node with p's path, given the conditions that it meets.
func (p *place) variantFor(n *tree.Node) *place {
	at := p
	for _, step := range p.tests {
		if !p.meets(n, step) {
			continue
		}
		if at.variants[step] == nil {
			at.variants[step] = newPlace(p.scope, p.path, p.elements, append(slices.Clip(at.met), meeting{step, len(p.path) - 1}))
		}
		at = at.variants[step]
	}
	return at
}

// meets reads texts and not values, since documents are paired before their formats are known.
func (p *place) meets(n *tree.Node, step *fieldpath.Step) bool {
	return !slices.ContainsFunc(step.Conditions, func(c fieldpath.Condition) bool {
		var texts []string
		p.find(n, c.Subject.Path.Steps, func(found *tree.Node, _ *place) bool {
			texts = append(texts, found.Text)
			return false
		})
		return !c.Holds(texts)
	})
}

// first returns the first node at a path below n, or nil.
func (p *place) first(n *tree.Node, path []fieldpath.Step) (node *tree.Node, at *place) {
	p.find(n, path, func(found *tree.Node, its *place) bool {
		node, at = found, its
		return true
	})
	return node, at
}

// find visits the nodes at a path below n, until isLast returns true.
func (p *place) find(n *tree.Node, path []fieldpath.Step, isLast func(*tree.Node, *place) bool) bool {
	switch {
	case len(path) == 0:
		return isLast(n, p)
	case path[0].Name == ".":
		return p.meets(n, &path[0]) && p.find(n, path[1:], isLast)
	}
	for _, child := range n.Children {
		if child.Name == path[0].Name {
			if at := p.childByName(n, child); at.meets(child, &path[0]) && at.find(child, path[1:], isLast) {
				return true
			}
		}
	}
	return false
}
