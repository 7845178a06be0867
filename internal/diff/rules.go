package diff

import "example.com/idocdb/internal/tree"

// Rules say how to compare the nodes at one path.
type Rules interface {
	// Child returns the rules for a child of the node that these are for, or nil if it is left out.
	Child(parent, child *tree.Node) Rules
	// Value returns what a text means. Different texts with one value differ in their format.
	Value(text string) string
	// Row returns whether siblings like n may come in any order, and what n is then known by, such as POSEX=20.
	// Only nodes with the same row are paired.
	Row(n *tree.Node) (row string, isUnordered bool)
}

// Unreadable starts the value of a text that its format cannot read. It keeps 2026-01-31 apart from the value of 20260131.
const Unreadable = "\x00"

// noRules compares texts as they are, in their order.
type noRules struct{}

func (r noRules) Child(_, _ *tree.Node) Rules { return r }
func (noRules) Value(text string) string      { return text }
func (noRules) Row(*tree.Node) (string, bool) { return "", false }
