package tune

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/record"
)

// declarationOf finds a document element among the schemas, or returns nil.
func (l *library) declarationOf(t docType) *xsd.Element {
	for _, schema := range l.Schemas {
		if e := schema.Global(xml.Name{Space: t.namespace, Local: t.rootName()}); e != nil && t.idoc == "" {
			return e
		}
	}
	for _, schema := range l.Schemas {
		if chain := findChain(schema, t.document); chain != nil && chain[len(chain)-1].Name.Space == t.namespace {
			return chain[len(chain)-1]
		}
	}
	return nil
}

// attach gives an observation the schemas of its versions.
func (l *library) attach(o *observation) {
	for _, version := range o.versions {
		if found := l.declarationOf(docType{idoc: o.idoc, document: o.document, namespace: version}); found != nil {
			o.declared, o.schemas = found, append(o.schemas, found)
		}
	}
}

// findChain returns the elements from a global one down to the end of a path of local names, or nil.
// For a path at any depth, it takes the element that is nearest to the top.
func findChain(schema *xsd.Schema, document string) []*xsd.Element {
	childrenOf := func(chain []*xsd.Element) []*xsd.Element {
		if len(chain) == 0 {
			return schema.Globals()
		}
		return chain[len(chain)-1].Content().Children
	}
	follow := func(chain []*xsd.Element) []*xsd.Element {
		for step := range strings.SplitSeq(strings.TrimLeft(document, "/"), "/") {
			child := slice.Find(childrenOf(chain), func(c *xsd.Element) bool { return c.Name.Local == step && !c.Attribute })
			if child == nil {
				return nil
			}
			chain = append(slices.Clip(chain), child)
		}
		return chain
	}
	seen := map[*xsd.Content]bool{}
	for starts := [][]*xsd.Element{nil}; len(starts) > 0; starts = starts[1:] {
		if chain := follow(starts[0]); chain != nil || !strings.HasPrefix(document, "//") {
			return chain
		}
		for _, child := range childrenOf(starts[0]) {
			if content := child.Content(); !seen[content] {
				seen[content], starts = true, append(starts, append(slices.Clip(starts[0]), child))
			}
		}
	}
	return nil
}

// rivalsOf warns if other schemas declare the same element, as the profiles of Factur-X do.
func rivalsOf(d *xsd.Element) []*record.Problem {
	var files []string
	for _, schema := range d.Schema.Peers {
		if e := schema.Global(d.Name); e != nil && e.File != d.File {
			files = append(files, schema.File)
		}
	}
	if len(files) == 0 {
		return nil
	}
	return []*record.Problem{schemaProblem(d.Schema, fmt.Sprintf(
		"the mapping follows this schema, but %s is also declared by %s; give only the one that your documents follow", d.Name.Local, listSome(files)))}
}

// attachSchemas gives each observation its declaration, and adds observations for the document elements that no sample chooses.
func (s *sampler) attachSchemas() {
	if len(s.library.Schemas) == 0 {
		return
	}
	hasSamples := s.passedOver
	for _, o := range s.observations {
		hasSamples = hasSamples || o.idoc == "" || s.Evolving != nil && o.root.seen > 0
		if around := o.enclosure; around != nil {
			around.declared = s.library.declarationOf(around.docType)
		}
		if s.library.attach(o); o.declared == nil && o.idoc == "" && !s.passedOver { // the schemas may be meant for a known type
			o.root.warnings = append(o.root.warnings, o.problem(record.Unusable, fmt.Sprintf(
				"none of the schemas declares %s, so its mapping follows the samples alone; if one should, check the namespace", o.root.local)))
		}
	}
	if !hasSamples && len(s.Documents) > 0 {
		for _, path := range s.Documents {
			s.observeDeclaredPath(path)
		}
	} else if !hasSamples || s.Root != "" {
		s.observeRoots()
	}
}

// observeRoots adds an observation for the element that the options name, or else for the only one of each schema that can be the root.
func (s *sampler) observeRoots() {
	hasElements := func(schema *xsd.Schema) bool { return len(schema.Globals()) > 0 }
	isFound := s.Root == ""
	for _, schema := range s.library.Schemas {
		switch candidates := rootsOf(schema, s.Root); {
		case len(candidates) == 1:
			s.observeSchema("/"+candidates[0].Name.Local, candidates[0])
			isFound = true
		case s.Root != "":
		case !hasElements(schema) && slices.ContainsFunc(s.library.Schemas, hasElements): // a spare file of types in a folder
		default:
			s.problems = append(s.problems, rootProblem(schema, "", candidates))
		}
	}
	if schema := s.library.Schemas[0]; !isFound {
		s.problems = append(s.problems, rootProblem(schema, fmt.Sprintf("it has no global element %q; ", s.Root), rootsOf(schema, "")))
	}
}

func (s *sampler) observeDeclaredPath(path string) {
	isFound := false
	for _, schema := range s.library.Schemas {
		if chain := findChain(schema, path); chain != nil {
			if o := s.observeSchema(path, chain[len(chain)-1]); o != nil && len(chain) > 1 {
				o.encloseAsDeclared(chain[:len(chain)-1])
			}
			isFound = true
		}
	}
	if !isFound {
		s.problems = append(s.problems, schemaProblem(s.library.Schemas[0], "it has no element at "+path+"; correct --document"))
	}
}

// observeSchema adds an observation without samples, and returns it.
// It returns nil if the element already has an observation or a mapping.
func (s *sampler) observeSchema(document string, root *xsd.Element) *observation {
	for _, o := range s.observations {
		if slices.ContainsFunc(o.schemas, func(d *xsd.Element) bool { return d.Name == root.Name }) && (o.document == document || o.root.seen > 0) {
			return nil
		}
	}
	for _, m := range s.Known {
		if m.Root.Local == root.Name.Local && (m.Namespace == root.Name.Space || m.HasNamespace(root.Name.Space)) {
			return nil
		}
	}
	o := s.observationOf(docType{document: document, namespace: root.Name.Space}.withStandard())
	o.file, o.declared, o.schemas = root.Schema.File, root, append(o.schemas, root)
	return o
}

// rootsOf returns the global elements of a name. Without a name, it returns those that hold something and are no part of another.
func rootsOf(schema *xsd.Schema, name string) []*xsd.Element {
	globals := schema.Globals()
	if name != "" {
		return slices.DeleteFunc(globals, func(e *xsd.Element) bool { return e.Name.Local != name[strings.IndexByte(name, ':')+1:] })
	}
	isPart, seen := map[xml.Name]bool{}, map[*xsd.Content]bool{}
	for _, global := range globals {
		for pending := []*xsd.Element{global}; len(pending) > 0; pending = pending[1:] {
			if content := pending[0].Content(); !seen[content] {
				seen[content] = true
				pending = append(pending, content.Children...)
			}
			isPart[pending[0].Name] = isPart[pending[0].Name] || pending[0].Name != global.Name && !pending[0].Attribute
		}
	}
	roots := slices.DeleteFunc(slices.Clone(globals), func(e *xsd.Element) bool {
		return isPart[e.Name] || e.Content().Value != nil && len(e.Content().Children) == 0
	})
	if len(roots) == 0 {
		return globals
	}
	return roots
}

// rootProblem says, after some opening words, how to settle which element is the document.
func rootProblem(schema *xsd.Schema, opening string, candidates []*xsd.Element) *record.Problem {
	if len(candidates) == 0 {
		return schemaProblem(schema, opening+"it declares no element that could be a document; give the main file of the schema")
	}
	names := slice.Map(candidates, func(e *xsd.Element) string { return e.Name.Local })
	problem := schemaProblem(schema, opening+"give samples, to show which of these is the document element: "+listSome(names))
	problem.Hint = record.HintRoot
	return problem
}

func listSome(names []string) string {
	const listed = 10
	if len(names) > listed {
		names = append(names[:listed:listed], "…")
	}
	return strings.Join(names, ", ")
}

func schemaProblem(schema *xsd.Schema, cause string) *record.Problem {
	return &record.Problem{Reason: record.Unusable, File: schema.File, Cause: cause}
}
