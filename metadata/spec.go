package metadata

import (
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
)

// The values of [Spec.Unmapped] and [ElementSpec.Invalid].
const (
	Keep   = "keep"
	Reject = "reject"
)

// The values of [Spec.Widths] and [Mapping.Widths].
const (
	Characters = "characters"
	Bytes      = "bytes"
)

// Spec is a mapping as it is written, for programs that write mappings. A zero
// field is a key left out. Nothing checks a Spec until its YAML is parsed.
type Spec struct {
	Name                        string
	IDoc                        string
	Document                    string
	Namespace                   string
	Unqualified, NamespaceAware bool
	Records                     string
	OtherIDocs, OtherNamespaces []string            // follow IDoc and Namespace in a list
	When                        map[string][]string // the path of a control record's field, to its values
	Key                         []string            // paths of fields
	Current                     CurrentSpec
	Unmapped                    string            // Keep, the default, or Reject
	Widths                      string            // Characters or Bytes
	Formatters                  map[string]string // name to format
	Namespaces                  map[string]string // prefix to URI

	// Root is the document element, whose keys stand at the top level. It may have
	// Format, Column, Invalid, Extensible, Irregular, Identity, Description, Children and Derive.
	Root ElementSpec
}

// CurrentSpec is the entry current, which says how documents change the objects that have an identity.
type CurrentSpec struct {
	Order    []string // paths of fields
	Function string   // the name of a field of each segment
}

// ElementSpec is an entry under elements. Its text has a column if it has a Format or a Column.
type ElementSpec struct {
	Name        string // POSEX, cbc:ID, @SEGMENT
	Format      string
	Column      string
	Table       string
	Fixed       formatter.Value
	Invalid     string // Reject, the default, or Keep
	Extensible  bool
	Irregular   bool
	Required    bool
	Volatile    bool
	Search      bool
	Identity    []string // each "PATH" or "PATH or PATH". Only nil leaves the key out
	Width       int
	Definitions []string
	Description string
	Qualifier   string // the path of a field, from this element
	Values      []string
	Derive      []DeriveSpec
	Children    []*ElementSpec
}

// DeriveSpec is an entry under derive.
type DeriveSpec struct {
	Name  string   // of the column
	Parts []string // each "PATH" or "PATH | format"
}

func (e *ElementSpec) hasColumn() bool { return e.Format != "" || e.Column != "" }

func (s *Spec) clone() *Spec {
	c := *s
	c.OtherIDocs, c.OtherNamespaces = slices.Clone(s.OtherIDocs), slices.Clone(s.OtherNamespaces)
	c.When = maps.Clone(s.When)
	for path, values := range c.When {
		c.When[path] = slices.Clone(values)
	}
	c.Key, c.Current.Order = slices.Clone(s.Key), slices.Clone(s.Current.Order)
	c.Formatters = maps.Clone(s.Formatters)
	c.Namespaces = maps.Clone(s.Namespaces)
	c.Root = *s.Root.clone()
	return &c
}

func (e *ElementSpec) clone() *ElementSpec {
	c := *e
	c.Definitions = slices.Clone(e.Definitions)
	c.Values = slices.Clone(e.Values)
	c.Identity = slices.Clone(e.Identity)
	c.Derive = slices.Clone(e.Derive)
	for i, derived := range e.Derive {
		c.Derive[i].Parts = slices.Clone(derived.Parts)
	}
	c.Children = slices.Clone(e.Children)
	for i, child := range e.Children {
		c.Children[i] = child.clone()
	}
	return &c
}

// Find returns the element whose [Element.Path] is path, or nil.
func (s *Spec) Find(path string) *ElementSpec {
	e := &s.Root
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		i := e.Index(name)
		if i < 0 {
			return nil
		}
		e = e.Children[i]
	}
	return e
}

// Index returns the place of the child with that name, or -1.
func (e *ElementSpec) Index(name string) int {
	return slices.IndexFunc(e.Children, func(child *ElementSpec) bool { return child.Name == name })
}
