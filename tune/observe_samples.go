package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/standard"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A docType is an IDoc type, or the path and namespace of a document element.
type docType struct {
	idoc, document, namespace string
	definition                *definition.IDoc   // nil if only samples show it
	standard                  *standard.Standard // may be nil
}

func (t docType) withStandard() docType {
	t.standard = standard.Of(t.idoc, t.rootName(), t.namespace)
	return t
}

func typeOfMapping(m *metadata.Mapping) docType {
	return docType{idoc: m.IDoc, document: m.Document, namespace: m.Namespace}.withStandard()
}

// observationOf returns the observation of a type, and starts one if there is none.
// The versions of a standard count as one type, unless their definitions differ.
func (s *sampler) observationOf(t docType) *observation {
	key, version := t, t.idoc+t.namespace
	if t.standard != nil {
		key.idoc, key.namespace = "", ""
	}
	o := s.observations[key]
	if o == nil {
		key.idoc, t.idoc = strings.Clone(key.idoc), strings.Clone(t.idoc)
		o = newObservation(t, s.formats, s.twins)
		s.observations = put(s.observations, key, o)
	}
	if !slices.Contains(o.versions, version) {
		o.versions = append(o.versions, strings.Clone(version))
	}
	return o
}

// rootName returns the local name of the document element.
func (t docType) rootName() string {
	return cmp.Or(t.document[strings.LastIndexByte(t.document, '/')+1:], idoc.Element)
}

// A sampler cuts inputs into documents, and observes each under its type.
type sampler struct {
	Options
	formats    *formats
	library    *library
	twins      twins
	coder      codec.Coder
	reported   int64 // the bytes of progress
	passedOver bool  // some sample belongs to a known mapping

	defined []*metadata.Mapping // from definitions alone; flat samples are read by their widths
	stubs   []*metadata.Mapping // for the other types that samples have shown; only their selectors are set
	isTried map[docType]bool    // the types that have had a stub; some have turned out to be envelopes

	pass
}

// A pass is what one reading of the inputs has found.
type pass struct {
	observations map[docType]*observation
	submit       func(int, task) error // only those tasks use the observations
	problems     []*record.Problem
	position     int64 // in the inputs, taken end to end
	// needsRestart means that the known types changed after documents were observed. The
	// rest of the pass only looks for more types.
	needsRestart bool
}

func (s *sampler) read(ctx context.Context, input record.Input) error {
	if read, ok := input.Body.(tree.Document); ok {
		// Roots of one name are one type here, so that the same formats serve all versions of a standard.
		t := docType{idoc: read.IDocType}
		if t.idoc == "" {
			t.document = "/" + read.Root.Name
		}
		s.observationOf(t).add(input.Name, read.Root) // at once, since its memory is used again. No other kind of input comes with it
		return nil
	}
	message, err := s.open(input)
	if err != nil || s.needsRestart {
		return err
	}
	if message.Problem != nil {
		s.problems = append(s.problems, message.Problem)
	}
	end := s.position + input.Size
	enclosed := map[*observation]bool{}
	for piece, err := range message.RawDocuments() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := s.observe(message, piece, enclosed); err != nil || s.needsRestart {
			return err
		}
		s.advance(min(s.position+int64(len(piece.Text)), end))
	}
	s.advance(end)
	return nil
}

// observe adds a document to the observation of its type. It adds the envelope too, once for each message and type:
// enclosed has the observations that already have it.
func (s *sampler) observe(message *codec.Message, piece codec.RawDocument, enclosed map[*observation]bool) error {
	if slices.Contains(s.Known, piece.Mapping) {
		s.passedOver = true
		return nil
	}
	root, err := s.coder.Tree(message.Style, piece)
	if problem, ok := errors.AsType[*record.Problem](err); ok {
		problem.File, problem.Line = message.Name, cmp.Or(problem.Line, piece.Line)
		s.problems = append(s.problems, problem)
		return nil
	}
	if err != nil {
		return err
	}
	t := docType{idoc: piece.Type, definition: s.library.IDocOf(piece.Type)}
	if t.definition != nil && message.Style.Form != codec.XML {
		root = asXML(root, t.definition.Root, idoc.BeginMarker)
	}
	if m := piece.Mapping; m != nil && m.IDoc == "" {
		if holdsIDoc(root) {
			s.dropEnvelope(m)
			s.needsRestart = true
			return nil
		}
		if root.Namespace != m.Namespace { // a type without a namespace matches any
			s.needsRestart = s.addType(m.Document, root.Namespace)
			return nil
		}
		t = docType{document: m.Document, namespace: m.Namespace}
	}
	add := func() error {
		o := s.observationOf(t.withStandard())
		if o.add(message.Name, root); enclosed[o] || strings.Count(t.document, "/") < 2 {
			return nil
		}
		enclosed[o] = true
		chain, err := codec.EnclosingTree(message, piece.Position)
		o.enclose(message.Name, chain)
		return err
	}
	return s.submit(max(len(piece.Text), int(message.Size)/message.Documents), func(*diff.Tester) func() error { return add })
}

func holdsIDoc(n *tree.Node) bool {
	return n.Name == idoc.Element || slices.ContainsFunc(n.Children, holdsIDoc)
}

// advance reports progress, except for input that an earlier pass has read.
func (s *sampler) advance(position int64) {
	s.position = position
	if position > s.reported {
		s.Progress(position - s.reported)
		s.reported = position
	}
}

// asXML returns a segment of a flat sample as SAP would have sent it in XML, so
// that its markers do not count as absent. What p does not define is
// left out: without a width, it could not be read into a column.
func asXML(n *tree.Node, p *definition.Part, marker string) *tree.Node {
	marked := &tree.Node{Name: n.Name, Line: n.Line, Children: []*tree.Node{{Name: marker, Text: idoc.MarkerText}}}
	for _, child := range n.Children {
		if defined := p.Part(child.Name); defined != nil && defined.IsSegment {
			marked.Children = append(marked.Children, asXML(child, defined, idoc.SegmentMarker))
		} else if defined != nil {
			marked.Children = append(marked.Children, child)
		}
	}
	return marked
}

// open opens an input, and adds types until one matches its documents, or none can.
func (s *sampler) open(input record.Input) (*codec.Message, error) {
	for {
		message, err := codec.NewContentSet(slices.Concat(s.Known, s.defined, s.stubs)...).Open(input)
		if err != nil {
			return nil, err
		}
		if changed, err := s.learnFrom(message); err != nil || !changed {
			return message, err
		}
		s.needsRestart = s.needsRestart || s.position > 0
	}
}

// learnFrom makes a message's root a new type if no known type matches anything in it, and divides a type whose document is too large.
func (s *sampler) learnFrom(message *codec.Message) (changed bool, _ error) {
	switch root := message.Root; {
	case message.Problem == nil:
	case len(s.Documents) > 0 && root != nil:
		message.Problem.Cause, message.Problem.Hint = "it has no element at "+strings.Join(s.Documents, " or ")+"; correct --document", ""
	case message.IsNewType && s.addType("/"+root.Name, root.Namespace):
		return true, nil
	case message.IsNewType:
		message.Problem.Cause, message.Problem.Hint = "it is an envelope with no document in it", ""
	case len(s.Documents) == 0 && slices.Contains(s.stubs, message.Oversized):
		entries, err := message.EntryPaths()
		if changed = s.divide(message.Oversized, entries); !changed {
			message.Problem.Cause, message.Problem.Hint = message.Problem.Cause+", and no repeating element makes up most of it; split it at its source", ""
		}
		return changed, err
	}
	return false, nil
}

// addType adds the type of the documents at a path, unless it is an envelope. It reports whether the known types changed.
func (s *sampler) addType(document, namespace string) bool {
	t := docType{document: strings.Clone(document), namespace: strings.Clone(namespace)}
	if s.isTried[t] {
		return false
	}
	s.isTried[t] = true
	s.stubs = append(s.stubs, &metadata.Mapping{Document: t.document, Namespace: t.namespace})
	return true
}

// dropEnvelope removes a type whose element holds documents, such as one that came from the empty packet <ORDERS05/>.
// Otherwise each full packet would be read as one document.
func (s *sampler) dropEnvelope(stub *metadata.Mapping) {
	s.stubs = slices.DeleteFunc(s.stubs, func(other *metadata.Mapping) bool { return other == stub })
}

// divide replaces a type whose documents are too large with the entries in them. It reports whether the known types changed.
func (s *sampler) divide(stub *metadata.Mapping, entries []string) (changed bool) {
	for _, entry := range entries {
		// What stands before the type's own path is a transport wrapper.
		if _, below, isBelow := strings.Cut(entry, stub.Document+"/"); isBelow {
			s.addType(stub.Document+"/"+below, "")
			s.dropEnvelope(stub)
			changed = true
		}
	}
	return changed
}

// A library is the schemas and IDoc definitions among the inputs.
type library struct {
	*definition.Library
	sampled      map[string]bool // the versions of the samples, as far as tuning has read them
	hasUnclaimed bool            // tuning has read a sample that no mapping matches
}

// noteVersion notes the IDoc type or the namespace of a sample. A namespace that a mapping lists counts as its first.
func (l *library) noteVersion(s sample) {
	version := s.Type
	l.hasUnclaimed = l.hasUnclaimed || s.Mapping == nil
	if root := s.message.Root; root != nil {
		version = root.Namespace
	} else if s.Mapping != nil {
		version += s.Mapping.Namespace
	}
	if !l.sampled[version] && len(l.sampled) < maxProblems {
		l.sampled[strings.Clone(version)] = true
	}
}

// startPass leaves one observation for each definition, with no samples yet.
func (s *sampler) startPass() {
	s.pass = pass{}
	for _, idocType := range slices.Sorted(maps.Keys(s.library.IDocs)) {
		defined := s.library.IDocs[idocType]
		o := s.observationOf(docType{idoc: idocType, definition: defined}.withStandard())
		o.file, o.line = defined.File, defined.Line
	}
}

// draftDefinitions makes the mappings that the definitions give without samples. A type that
// can have no mapping is left out here, and reported when it is drafted again.
func (s *sampler) draftDefinitions() {
	s.startPass()
	for _, o := range s.observations {
		d := draft(fmt.Sprintf("defined_%d", len(s.defined)), o, Options{})
		if m, err := metadata.Parse(o.file, []byte(d.spec.YAML()), metadata.Options{Registry: s.Registry}); err == nil {
			s.defined = append(s.defined, m)
		}
	}
}
