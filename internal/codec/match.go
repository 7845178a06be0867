package codec

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
)

// needsNamespace reports whether pickElement looks at the namespace of a child with this local name.
func (n *node) needsNamespace(local string) bool {
	return n.Extensible || len(n.content.byLocal[local]) > 1
}

// pickElement chooses among the mapped children that have an element's local name. Where the namespace counts, the one in the element's
// namespace wins, or else the one that the mapping gives no namespace. In an extensible parent, that one stands only for the document's own.
func (p *plan) pickElement(parent *node, local, namespace string) *node {
	candidates := parent.content.byLocal[local]
	if len(candidates) == 1 && !parent.Extensible {
		return candidates[0]
	}
	in := func(wanted string) int {
		return slices.IndexFunc(candidates, func(n *node) bool { return n.Namespace == wanted })
	}
	i := in(namespace)
	if i < 0 && (!parent.Extensible || p.HasNamespace(namespace)) {
		i = in("")
	}
	if i < 0 {
		return nil
	}
	return candidates[i]
}

// isForeign reports whether an element or attribute has only its local name in common with n. A prefix that is not
// declared tells nothing. The versions that the mapping lists count as one namespace.
func (p *plan) isForeign(n *node, prefix, namespace, rootNamespace string) bool {
	switch {
	case !p.NamespaceAware, namespace == n.Namespace, prefix != "" && namespace == "":
		return false
	case n.Namespace != "":
		return !p.HasNamespace(n.Namespace) || !p.HasNamespace(namespace)
	}
	return namespace != rootNamespace && !p.HasNamespace(namespace) && (prefix != "" || !isOfWrapper(namespace))
}

// isOfWrapper reports whether a namespace is a transport wrapper's. As the default,
// it spreads to the elements in no namespace of a document that was pasted into the wrapper.
func isOfWrapper(namespace string) bool {
	return isSOAP(namespace) || namespace == "http://www.unece.org/cefact/namespaces/StandardBusinessDocumentHeader"
}

// DropWrapperNamespace puts the elements below a document's root back in no namespace, if they have only inherited a wrapper's.
func DropWrapperNamespace(root *tree.Node) {
	if root.Prefix == "" || isOfWrapper(root.Namespace) {
		return
	}
	var drop func(*tree.Node)
	drop = func(parent *tree.Node) {
		for _, n := range parent.Children {
			if roleOf(n.Name, n.Namespace, wrapper, header) != counted { // the document has one of its own
				continue
			}
			if n.Prefix == "" && isOfWrapper(n.Namespace) {
				n.Namespace = ""
			}
			drop(n)
		}
	}
	drop(root)
}

// pickAttribute chooses among the mapped attributes that have an attribute's local name, and
// that no earlier attribute has taken. It distinguishes lang from xml:lang, since one element may have
// both. Among those with a prefix, the one in the attribute's namespace wins, or else the first.
func (p *plan) pickAttribute(candidates []*node, prefix, namespace string, isTaken func(*node) bool) *node {
	var found *node
	for _, n := range candidates {
		if isTaken(n) || (n.Prefix == "") != (prefix == "") || prefix != "" && p.isForeign(n, prefix, namespace, "") {
			continue
		}
		if found == nil || n.Namespace == namespace {
			found = n
		}
	}
	return found
}

// A Matcher finds the mapped elements for the nodes of a document's tree, exactly as decoding does.
// It takes one document at a time, from the root down.
type Matcher struct {
	plan          *plan
	rootNamespace *string
}

// Matcher returns the Matcher of a mapping.
func (c *Coder) Matcher(m *metadata.Mapping) Matcher { return Matcher{c.plan(m), new(string)} }

// Child returns the element that a child of parent is decoded as, or nil if it is
// unmapped. The element e is that of parent, or nil if that is unmapped.
func (m Matcher) Child(e *metadata.Element, parent, child *tree.Node) *metadata.Element {
	if e == nil {
		return nil
	}
	if e.Parent == nil {
		*m.rootNamespace = parent.Namespace
	}
	var found *node
	n := m.plan.nodes[e.ID]
	if local, isAttribute := strings.CutPrefix(child.Name, "@"); isAttribute {
		found = m.plan.pickTreeAttribute(n.attributes.byLocal[local], parent, child)
	} else {
		found = m.plan.pickElement(n, local, child.Namespace)
	}
	if found == nil || m.plan.isForeign(found, child.Prefix, child.Namespace, *m.rootNamespace) {
		return nil
	}
	return found.Element
}

// pickTreeAttribute lets the earlier attributes with the same local name choose first.
func (p *plan) pickTreeAttribute(candidates []*node, parent, attribute *tree.Node) *node {
	if len(candidates) == 0 {
		return nil
	}
	var taken []*node
	isTaken := func(n *node) bool { return slices.Contains(taken, n) }
	for _, earlier := range parent.Children {
		if earlier == attribute {
			break
		}
		if earlier.Name == attribute.Name {
			taken = append(taken, p.pickAttribute(candidates, earlier.Prefix, earlier.Namespace, isTaken))
		}
	}
	return p.pickAttribute(candidates, attribute.Prefix, attribute.Namespace, isTaken)
}
