package tune

import (
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/record"
)

// A declaration is a document element with its schema.
type declaration struct {
	*xsd.Element
	schema *xsd.Schema
	others []*xsd.Schema  // all that were given, for what its wildcards allow
	around []*xsd.Element // the elements that it is in, the outermost first
}

// declarationOf finds a document element among the schemas. The result is zero if none declares it.
func (l *library) declarationOf(t docType) declaration {
	for _, schema := range l.Schemas {
		if e := schema.Global(xml.Name{Space: t.namespace, Local: t.rootName()}); e != nil && t.idoc == "" {
			return declaration{e, schema, l.Schemas, nil}
		}
	}
	return slice.Find(l.declarationsAt(t.document), func(d declaration) bool { return d.Name.Space == t.namespace })
}

// attach gives an observation the schemas of its versions.
func (l *library) attach(o *observation) {
	for _, version := range o.versions {
		if found := l.declarationOf(docType{idoc: o.idoc, document: o.document, namespace: version}); found.Element != nil {
			o.declared, o.schemas = found, append(o.schemas, found)
		}
	}
}

// declarationsAt follows a path of local names in each schema. For one at any depth, it takes the element that is nearest to the top.
func (l *library) declarationsAt(document string) (found []declaration) {
	steps := strings.Split(strings.TrimLeft(document, "/"), "/")
	for _, schema := range l.Schemas {
		if chain := findChain(schema, steps, strings.HasPrefix(document, "//")); chain != nil {
			found = append(found, declaration{chain[len(chain)-1], schema, l.Schemas, chain[:len(chain)-1]})
		}
	}
	return found
}

// findChain returns the elements from a global one down to the last of the steps, or nil.
func findChain(schema *xsd.Schema, steps []string, atAnyDepth bool) []*xsd.Element {
	childrenOf := func(chain []*xsd.Element) []*xsd.Element {
		if len(chain) == 0 {
			return schema.Globals()
		}
		return chain[len(chain)-1].Content().Children
	}
	follow := func(chain []*xsd.Element) []*xsd.Element {
		for _, step := range steps {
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
		if chain := follow(starts[0]); chain != nil || !atAnyDepth {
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

// rivals warns if other schemas declare the same element, as the profiles of Factur-X do.
func (d declaration) rivals() []*record.Problem {
	var files []string
	for _, schema := range d.others {
		if e := schema.Global(d.Name); e != nil && e.File != d.File {
			files = append(files, schema.File)
		}
	}
	if len(files) == 0 {
		return nil
	}
	return []*record.Problem{schemaProblem(d.schema, fmt.Sprintf(
		"the mapping follows this schema, but %s is also declared by %s; give only the one that your documents follow", d.Name.Local, listSome(files)))}
}

// attachSchemas gives each observation its declaration. Where no sample chooses a
// document element, it adds an observation for the one that the options name, or for the only one that can be the root.
func (s *sampler) attachSchemas() (warnings []*record.Problem) {
	root := s.Root
	hasSamples, lacksSchema, isUsed := s.passedOver, false, map[*xsd.Schema]bool{}
	for _, o := range s.observations {
		s.library.attach(o)
		if around := o.enclosure; around != nil {
			around.declared = s.library.declarationOf(around.docType)
		}
		hasSamples = hasSamples || o.idoc == "" || s.Evolving != nil && o.root.seen > 0
		lacksSchema = lacksSchema || o.idoc == "" && o.declared.Element == nil
		for _, declared := range o.schemas {
			isUsed[declared.schema] = true
		}
	}
	namespaces := s.namespaces()
	if !hasSamples && len(s.Documents) > 0 && len(s.library.Schemas) > 0 {
		s.observeDeclaredPaths()
		return nil
	}
	hasElements := func(schema *xsd.Schema) bool { return len(schema.Globals()) > 0 }
	isFound := root == ""
	for _, schema := range s.library.Schemas {
		candidates := rootsOf(schema, root)
		switch {
		case len(candidates) == 1 && (root != "" || !hasSamples):
			s.observeSchema("/"+candidates[0].Name.Local, declaration{candidates[0], schema, s.library.Schemas, nil})
			isFound = true
		case root != "", isUsed[schema], hasSamples && !lacksSchema:
		case hasSamples && slices.ContainsFunc(schema.Globals(), func(e *xsd.Element) bool { return namespaces[e.Name.Space] }): // of another type, or of a part
		case !hasElements(schema) && slices.ContainsFunc(s.library.Schemas, hasElements): // a spare file of types in a folder
		case hasSamples:
			warnings = append(warnings, schemaProblem(schema, "this schema is not used, since no sample has one of its elements as the root; check the samples' namespace"))
		default:
			s.problems = append(s.problems, rootProblem(schema, "", candidates))
		}
	}
	if !isFound && len(s.library.Schemas) > 0 {
		schema := s.library.Schemas[0]
		s.problems = append(s.problems, rootProblem(schema, fmt.Sprintf("it has no global element %q; ", root), rootsOf(schema, "")))
	}
	return warnings
}

// namespaces returns those that a known mapping or a sample has, at any depth.
func (s *sampler) namespaces() map[string]bool {
	all := map[string]bool{}
	for _, m := range s.Known {
		for _, uri := range slices.AppendSeq(versionsOf(m), maps.Values(m.Namespaces)) {
			all[uri] = true
		}
	}
	for _, o := range s.observations {
		for _, e := range o.root.all()[1:] {
			all[e.namespace] = all[e.namespace] || e.namespace != ""
		}
	}
	return all
}

func (s *sampler) observeDeclaredPaths() {
	for _, path := range s.Documents {
		all := s.library.declarationsAt(path)
		if all == nil {
			s.problems = append(s.problems, schemaProblem(s.library.Schemas[0], "it has no element at "+path+"; correct --document"))
		}
		for _, found := range all {
			if o := s.observeSchema(path, found); o != nil && len(found.around) > 0 {
				o.encloseAsDeclared()
			}
		}
	}
}

// observeSchema adds an observation without samples, and returns it.
// It returns nil if the element already has an observation or a mapping.
func (s *sampler) observeSchema(document string, root declaration) *observation {
	for _, o := range s.observations {
		if slices.ContainsFunc(o.schemas, func(d declaration) bool { return d.Name == root.Name }) && (o.document == document || o.root.seen > 0) {
			return nil
		}
	}
	for _, m := range s.Known {
		if m.Root.Local == root.Name.Local && (m.Namespace == root.Name.Space || m.HasNamespace(root.Name.Space)) {
			return nil
		}
	}
	o := s.observationOf(docType{document: document, namespace: root.Name.Space}.withStandard())
	o.file, o.declared, o.schemas = root.schema.File, root, append(o.schemas, root)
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
