package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/xsd"
)

// schemaNames answers which path of a schema has a name, without listing the paths: there may be billions.
type schemaNames struct {
	speller
	rows  *rowPlan
	words map[*xsd.Element][]string
	ways  map[*xsd.Content]int // how many paths lead to each, up to two
}

func newSchemaNames(s speller, root *xsd.Element) *schemaNames {
	n := &schemaNames{speller: s, rows: planRows(root), words: map[*xsd.Element][]string{}, ways: map[*xsd.Content]int{}}
	for pending := []*xsd.Content{root.Content()}; len(pending) > 0; pending = pending[1:] {
		if n.ways[pending[0]] < 2 {
			n.ways[pending[0]]++
			for _, child := range pending[0].Children {
				n.words[child] = wordsOf(child.Name.Local)
				pending = append(pending, child.Content())
			}
		}
	}
	return n
}

func (n *schemaNames) isTable(e *xsd.Element) bool { return e.Repeats || n.rows.isLarge[e] }

// tablesCalled counts the tables that could get a name from the end of their path. That end has at most the given number of steps.
func (n *schemaNames) tablesCalled(name string, steps int) (tables int) {
	for content, ways := range n.ways {
		n.search(name, content, steps, true, func(r route) bool {
			isCounted := false // under a shorter end
			for i := 1; i < len(r.path); i++ {
				isCounted = isCounted || n.name(r.path.tail(i)) == name
			}
			if !isCounted {
				tables += ways
			}
			return tables < 2
		})
	}
	return tables
}

// A route is a path of a schema.
type route struct {
	path     path
	elements []*xsd.Element
	content  *xsd.Content // of the last
}

// rightTo says whether a table or a field below start may have a name. Of all paths that spell it, the shortest has it, and an element before an attribute.
func (n *schemaNames) rightTo(name string, start *xsd.Content, claimed []*xsd.Element, forTable bool) right {
	var owner []*xsd.Element
	n.search(name, start, len(claimed)+1, forTable, func(r route) bool {
		last := len(r.elements) - 1
		if owner == nil || len(owner) == len(r.elements) && owner[last].Attribute && !r.elements[last].Attribute {
			owner = r.elements
		}
		return len(owner) == len(r.elements)
	})
	switch {
	case owner == nil:
		return undecided
	case slices.Equal(owner, claimed):
		return granted
	}
	return denied
}

// search visits the routes from start to the tables or fields that spell a name, the shortest first, until visit returns false.
func (n *schemaNames) search(name string, start *xsd.Content, steps int, forTable bool, visit func(route) bool) {
	const maxRoutes = 10_000 // only a schema made of a few words comes near
	routes := []route{{content: start}}
	for i := 0; i < min(len(routes), maxRoutes); i++ {
		r := routes[i]
		said := slices.Concat(append(path{n.root}, r.path...)...) // a short name leaves these words out
		isInName := func(word string) bool { return strings.Contains(name, abbreviate(word)) || slices.Contains(said, word) }
		for _, child := range r.content.Children {
			if !slices.ContainsFunc(n.words[child], isInName) || !forTable && n.isTable(child) {
				continue
			}
			next := route{append(slices.Clip(r.path), n.words[child]), append(slices.Clip(r.elements), child), child.Content()}
			isCandidate := n.isTable(child) || !forTable && (!next.content.HasElements() || next.content.Mixed)
			if isCandidate && n.name(next.path) == name && !visit(next) {
				return
			}
			if len(next.path) < steps && len(next.content.Children) > 0 && n.mayStart(next.path, name) {
				routes = append(routes, next)
			}
		}
	}
}
