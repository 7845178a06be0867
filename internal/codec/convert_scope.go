package codec

import (
	"slices"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
)

// Scope says which stored documents a change of their mapping may affect.
type Scope int

// Each scope includes those before it.
const (
	NoDocument Scope = iota
	WithResidue
	EveryDocument
)

// Scope returns which documents need Convert. The others are written the same, and have the same rows.
func (c *Converter) Scope() Scope {
	change := c.change
	removed := func(e *metadata.Element) bool { return change.Elements.New(e) == nil }
	if change.Rekeys() || change.ChangesWidths() || c.shiftsFields || slices.ContainsFunc(change.Old.Elements, removed) || !c.sameDocuments() ||
		change.Old.NamespaceAware != change.New.NamespaceAware ||
		change.New.NamespaceAware && !slices.Equal(change.Old.DocumentNamespaces(), change.New.DocumentNamespaces()) {
		return EveryDocument
	}
	for _, t := range change.New.Tables {
		derivesAgain := func(column *metadata.Column) bool { return column.Element == nil && !change.Keeps(column) }
		if old := change.Tables.Old(t); slices.ContainsFunc(t.Columns, derivesAgain) || t.NoData && old != nil && !old.NoData {
			return EveryDocument
		}
	}
	return slices.Max(slice.Map(c.plan.nodes, c.scopeOf))
}

func (c *Converter) scopeOf(n *node) Scope {
	old := c.change.Elements.Old(n.Element)
	if old == nil {
		writesNull := func(s *metadata.Sender) bool {
			_, isPresent, _ := s.Format(n.Column.Format).Format(formatter.Value{})
			return isPresent
		}
		isImplied := n.implied() || n.Column != nil && !n.Repeats && slices.ContainsFunc(c.change.New.Senders, writesNull)
		if parent := c.change.Elements.Old(n.Parent); n.Volatile || parent != nil && (isImplied || n.Default.Valid || parent.Mixed || c.displaces(n, parent)) {
			return EveryDocument
		}
		return WithResidue
	}
	sameText := old.Fixed == n.Fixed && (old.Column == nil) == (n.Column == nil) && (n.Column == nil || c.change.Keeps(n.Column))
	samePlace := old.Repeats == n.Repeats && old.Table.Into == n.Table.Into && old.Extensible == n.Extensible && old.Name == n.Name && old.Namespace == n.Namespace &&
		old.Width == n.Width && slices.Equal(old.Definitions, n.Definitions)
	switch {
	case !sameText || !samePlace || old.Volatile != n.Volatile || c.change.Reorders(n.Element):
		return EveryDocument
	case old.KeepInvalid && !n.KeepInvalid:
		return WithResidue
	}
	return NoDocument
}

// displaces reports whether a new node may match content that another element has matched so far.
func (c *Converter) displaces(n *node, oldParent *metadata.Element) bool {
	wasKnown := func(name string) bool { return c.plan.before.flat().typeOf(name) != "" }
	sized := func(e *metadata.Element) bool { return e.Width > 0 }
	return len(oldParent.Namesakes(n.Local, n.Attribute)) > 0 ||
		isSegment(n) && slices.ContainsFunc(c.change.Old.Elements, sized) && slices.ContainsFunc(recordNames(n), wasKnown)
}
