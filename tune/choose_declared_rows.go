package tune

import (
	"cmp"
	"slices"

	"example.com/idocdb/internal/xsd"
)

// declaredRowBytes leaves room for what documents have beyond their schema, such as xsi:schemaLocation.
const declaredRowBytes = rowBytes - 10*valueBytes

// A rowPlan says which elements that do not repeat need a table, so that every row fits
// with all the columns that the schema allows. It follows from the schema alone, so no sample moves a column.
type rowPlan struct {
	isLarge      map[*xsd.Element]bool
	sizes        map[*xsd.Content]int // what each adds to a row; -1 while that is being found
	declarations int                  // of elements and attributes, in all types that it has planned
	tables       []*xsd.Content       // those that are still to be planned
}

func planRows(root *xsd.Element) *rowPlan {
	p := &rowPlan{isLarge: map[*xsd.Element]bool{}, sizes: map[*xsd.Content]int{}}
	p.add(root.Content())
	return p
}

// add plans a table and all below it.
func (p *rowPlan) add(table *xsd.Content) {
	for p.tables = []*xsd.Content{table}; len(p.tables) > 0; p.tables = p.tables[1:] {
		p.size(p.tables[0])
	}
}

func (p *rowPlan) size(c *xsd.Content) int {
	if size, isKnown := p.sizes[c]; isKnown {
		return size
	}
	p.sizes[c], p.declarations = -1, p.declarations+len(c.Children)
	size := 0
	if !c.HasElements() || c.Mixed {
		size = valueBytes
	}
	var movable []*xsd.Element
	for _, child := range c.Children {
		switch content := child.Content(); {
		case child.Repeats:
			p.tables = append(p.tables, content)
		case p.size(content) < 0: // it contains itself
			p.isLarge[child] = true
		default:
			size += p.size(content)
			movable = append(movable, child)
		}
	}
	slices.Reverse(movable) // among equals, the last one goes first
	slices.SortStableFunc(movable, func(a, b *xsd.Element) int { return cmp.Compare(p.size(b.Content()), p.size(a.Content())) })
	for _, child := range movable {
		if size > declaredRowBytes && !child.Attribute {
			p.isLarge[child] = true
			size -= p.size(child.Content())
		}
	}
	p.sizes[c] = size
	return size
}
