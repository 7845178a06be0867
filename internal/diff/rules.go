package diff

import "example.com/idocdb/internal/tree"

// Rules say how to compare the nodes at one path.
type Rules interface {
	// Child returns the rules for a child of the node that these are for.
	Child(parent, child *tree.Node) Rules
	// Value returns what a text means. Different texts with one value differ in their Format.
	Value(text string) string
	// IsUnordered reports whether siblings of this name may come in any order.
	IsUnordered() bool
	// Row returns what an unordered node is known by, such as POSEX=20. Only nodes with the same Row are paired.
	Row(n *tree.Node) string
}

// noRules compares texts as they are, in their order.
type noRules struct{}

func (r noRules) Child(_, _ *tree.Node) Rules { return r }
func (noRules) Value(text string) string      { return text }
func (noRules) IsUnordered() bool             { return false }
func (noRules) Row(*tree.Node) string         { return "" }
