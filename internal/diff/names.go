package diff

import (
	"slices"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xmlscan"
)

// Namespace returns the namespace of a name in the document with that root, or "" if it comes from the transport:
// it is SAP's namespace for SOAP on an IDoc, or the default namespace of a wrapper around the document.
func Namespace(root *tree.Node, prefix, namespace string) string {
	if namespace == idoc.SOAPNamespace && root.Name == idoc.Element || prefix == "" && xmlscan.IsWrapper(namespace) {
		return ""
	}
	return namespace
}

// typeName splits the text of an attribute xsi:type, which is a name.
func typeName(n *tree.Node) (prefix, local string, isType bool) {
	if isType = n.Name == "@type" && n.Namespace == xmlscan.XSINamespace; isType {
		prefix, local = xmlscan.SplitName(strings.TrimSpace(n.Text))
	}
	return prefix, local, isType
}

// FullName tells the last node of a trail from its namesakes: by its prefix, or as {namespace}name if it declares a default one.
func FullName(trail []*tree.Node) string {
	parent, n := trail[len(trail)-2], trail[len(trail)-1]
	switch {
	case n.Prefix != "" && n.IsAttribute():
		return "@" + n.Prefix + ":" + n.Name[1:]
	case n.Prefix != "":
		return n.Prefix + ":" + n.Name
	case n.Namespace != parent.Namespace && Namespace(trail[0], "", n.Namespace) != "":
		return "{" + n.Namespace + "}" + n.Name
	}
	return n.Name
}

// compareNamespaces reports a change of namespace at the outermost element that has it. If the old namespace is
// gone from the whole document, as in a new version of a standard, it reports only the first such element.
func (c *Comparer) compareNamespaces(a, b string) {
	if to, isRenamed := c.renamed[a]; a == b || isRenamed && to == b {
		return
	}
	if parent := len(c.inA) - 2; parent >= 0 && c.inA[parent].namespace == a && c.inB[parent].namespace == b {
		return
	}
	c.report(finding.Namespace, a, b)
	if c.renamed == nil {
		c.renamed, c.usedInB = map[string]string{}, map[string]bool{}
		c.noteUsed(c.b)
	}
	if !c.usedInB[a] {
		c.renamed[a] = b
	}
}

func (c *Comparer) noteUsed(s *subtree) {
	if s.Prefix != "" || !s.IsAttribute() {
		c.usedInB[s.namespace] = true
	}
	for _, child := range s.children() {
		c.noteUsed(child)
	}
}

// separateNamesakes lets siblings of one local name pair only within their namespace, where a side has them in several.
// Any other node is paired by its local name, so that its content is still compared when its namespace has changed.
func (c *Comparer) separateNamesakes(g group) {
	isShared := map[uint64]bool{}
	for _, siblings := range [...][]*subtree{g.a, g.b} {
		if !slices.ContainsFunc(siblings, func(s *subtree) bool { return s.namespace != siblings[0].namespace }) {
			continue
		}
		namespaces := map[uint64]string{}
		for _, s := range siblings {
			if other, isSeen := namespaces[s.name]; isSeen && other != s.namespace {
				isShared[s.name] = true
			}
			namespaces[s.name] = s.namespace
		}
	}
	for side, siblings := range [...][]*subtree{g.a, g.b} {
		for _, s := range siblings {
			if s.hasNamesakes = isShared[s.name]; !s.hasNamesakes {
				continue
			}
			namespace, isRenamed := c.renamed[s.namespace]
			if !isRenamed || side == 1 || s.IsAttribute() {
				namespace = s.namespace
			}
			s.name, s.digest = c.mix(s.name, namespace), c.mix(s.digest, namespace)
		}
	}
}
